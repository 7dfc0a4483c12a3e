// Package shaders holds the Vulkan engine's GLSL and the SPIR-V made from it.
// After editing GLSL, run "make shaders" and commit spirv/ too.
package shaders

//go:generate go run rendercap/tools/shadergen

import (
	"crypto/sha256"
	"embed"
	"fmt"
)

//go:embed spirv
var compiled embed.FS

// sums lists the SHA-256 of each source and each output as last compiled.
//
//go:embed spirv/SHA256SUMS
var sums []byte

//go:embed *.glsl mesh.vert mesh.frag user
var sources embed.FS

// Source returns the GLSL of a shader that can host a user's, or of a file that one includes.
func Source(name string) ([]byte, error) { return sources.ReadFile(name) }

// Hash returns a SHA-256, in hex, that changes with any shader.
func Hash() string { return fmt.Sprintf("%x", sha256.Sum256(sums)) }

// Load returns the SPIR-V of one of this package's source files, such as "mesh.vert".
func Load(name string) []byte {
	code, err := compiled.ReadFile("spirv/" + name + ".spv")
	if err != nil {
		panic(err)
	}
	return code
}
