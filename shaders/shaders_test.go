package shaders

import (
	"crypto/sha256"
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
	for _, pattern := range []string{"*.glsl", "*.vert", "*.frag", "spirv/*.spv"} {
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
