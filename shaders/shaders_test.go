package shaders

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// Comparing recorded sums, rather than compiling again, holds with any glslc.
func TestSPIRVIsFresh(t *testing.T) {
	files := 0
	for _, pattern := range []string{"*.glsl", "*.vert", "*.frag", "spirv/*.spv", "user/*"} {
		names, err := filepath.Glob(pattern)
		testkit.Must(t, err)
		for _, name := range names {
			data, err := os.ReadFile(name)
			testkit.Must(t, err)
			if !strings.Contains(string(sums), fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)) {
				t.Errorf("%s changed since the shaders were compiled; run make shaders", name)
			}
			files++
		}
	}
	if listed := strings.Count(string(sums), "\n"); listed != files {
		t.Errorf("%d files were compiled but %d exist; run make shaders", listed, files)
	}
}

// A compiler that fuses one side of a motion vector's subtraction leaves a still
// scene with motion. No software driver does, so this reads the SPIR-V.
func TestMotionCannotBeContracted(t *testing.T) {
	const opDecorate, opFSub, opFDiv, opMatrixTimesVector, noContraction = 71, 131, 136, 145, 42
	for _, name := range []string{"mesh.vert", "particle.vert", "mesh.frag", "particle.frag"} {
		code := Load(name)
		words := make([]uint32, len(code)/4)
		_, err := binary.Decode(code, binary.LittleEndian, words)
		testkit.Must(t, err)
		exact, quotient, found := map[uint32]bool{}, map[uint32]bool{}, 0
		for in := words[5:]; len(in) > 0; in = in[in[0]>>16:] {
			switch op := in[0] & 0xffff; {
			case op == opDecorate && in[2] == noContraction:
				exact[in[1]] = true
			case op == opFDiv:
				quotient[in[2]] = true
			case op == opFSub && quotient[in[3]] && quotient[in[4]], op == opMatrixTimesVector && strings.HasSuffix(name, ".vert"):
				if found++; !exact[in[2]] {
					t.Errorf("%s: result %d is not precise", name, in[2])
				}
			}
		}
		if found == 0 {
			t.Errorf("%s computes no motion", name)
		}
	}
}
