// Shadergen compiles the GLSL in the current folder into spirv/ with glslc, and
// records the SHA-256 of every input and output in spirv/SHA256SUMS.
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

func run() error {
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
