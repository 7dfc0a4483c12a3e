// Package testkit holds what tests in several packages share.
package testkit

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"rendercap/internal/limit"
)

// Data returns the path of a public test file, under the folder that
// RENDERCAP_DATA names or else ../shared/data beside the checkout. Only tests
// built with the shareddata tag call it.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("RENDERCAP_DATA")
	if root == "" {
		root = filepath.Join(Root(t), "..", "shared", "data")
	}
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("public test data is missing; set RENDERCAP_DATA: %v", err)
	}
	return path
}

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside the module")
	return ""
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Lower sets a limit until the test ends, so that small input reaches it. The
// test must not run in parallel with others.
func Lower(t testing.TB, l *limit.Limit, to int64) {
	old := l.Max
	l.Max = to
	t.Cleanup(func() { l.Max = old })
}

// SwiftShader, in a process's environment, makes Debian's SwiftShader (package
// chromium-common) its only Vulkan driver, and Lavapipe does so for Mesa's.
var (
	SwiftShader = "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json"
	Lavapipe    = "VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd." + map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + ".json"
)
