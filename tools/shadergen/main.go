// Shadergen runs in the folder of the shaders. It writes layout.glsl and the C
// header's key bits from the Go declarations, compiles the GLSL into spirv/ with
// glslc, and records the SHA-256 of every input and output in spirv/SHA256SUMS.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// generated returns the files that follow from Go declarations, by their paths.
func generated(root string) (map[string]string, error) {
	glsl, err := layout(root)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(root, "adapter/native/rendercap_adapter.h")
	header, err := withKeyBits(path, filepath.Join(root, "adapter/key.go"))
	return map[string]string{filepath.Join(root, "shaders/layout.glsl"): glsl, path: header}, err
}

func run() error {
	texts, err := generated("..")
	if err != nil {
		return err
	}
	for path, text := range texts {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return compile()
}

func compile() error {
	entries, err := os.ReadDir(".")
	if err != nil {
		return err
	}
	var files []string
	for _, entry := range entries {
		switch name := entry.Name(); filepath.Ext(name) {
		case ".glsl":
			files = append(files, name)
		case ".vert", ".frag":
			// Vulkan 1.1's SPIR-V lists only inputs and outputs at an entry
			// point, which the engine's pruning relies on.
			out := "spirv/" + name + ".spv"
			if log, err := exec.Command("glslc", "-O", "-Werror", "--target-env=vulkan1.1", "-o", out, name).CombinedOutput(); err != nil {
				return fmt.Errorf("glslc: %w\n%s", err, log)
			}
			files = append(files, name, out)
		}
	}
	hosts, err := filepath.Glob("user/*") // compiled with each user's shader
	if err != nil {
		return err
	}
	files = append(files, hosts...)
	var sums []byte
	for _, name := range files {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile("spirv/SHA256SUMS", sums, 0o666)
}
