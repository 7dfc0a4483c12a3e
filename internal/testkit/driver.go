package testkit

import "runtime"

// SwiftShader, in a process's environment, makes Debian's SwiftShader (package
// chromium-common) its only Vulkan driver, and Lavapipe does so for Mesa's.
var (
	SwiftShader = "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json"
	Lavapipe    = "VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd." + map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + ".json"
)
