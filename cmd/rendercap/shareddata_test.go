//go:build shareddata

package main

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
)

// depthCase is a row of depth/cases.json.
type depthCase struct {
	Depth  string     `json:"depth"`
	Model  string     `json:"model"`
	Time   float64    `json:"time"` // null, and so 0, for a model with no animation
	Size   [2]int     `json:"size"`
	Eye    [3]float64 `json:"eye"`
	Target [3]float64 `json:"target"`
	FOV    float64    `json:"fov"`
}

func (c depthCase) args(t *testing.T) []string {
	point := func(p [3]float64) string { return fmt.Sprintf("%g,%g,%g", p[0], p[1], p[2]) }
	return []string{
		testkit.Data(t, "gltf/"+c.Model), "--buffers", "depth", "--size", fmt.Sprintf("%dx%d", c.Size[0], c.Size[1]),
		"--eye", point(c.Eye), "--target", point(c.Target), "--fov", fmt.Sprint(c.FOV), "--time", fmt.Sprint(c.Time),
	}
}

// The references are where three.js and Cycles agree, and -1 elsewhere. Of the
// other pixels that either side covers, 99% must be within 0.5%.
func TestDepthMatchesOtherRenderers(t *testing.T) {
	for _, c := range readJSON[[]depthCase](t, testkit.Data(t, "depth/cases.json")) {
		t.Run(strings.TrimSuffix(c.Depth, ".depth.f32"), func(t *testing.T) {
			t.Parallel()
			got, want := floats(t, depthPixels(t, captured(t, c.args(t)...))), floats(t, readFile(t, testkit.Data(t, "depth/"+c.Depth)))
			if len(got) != len(want) {
				t.Fatalf("got %d pixels, want %d", len(got), len(want))
			}
			var judged, right int
			for i, w := range want {
				if w < 0 || w == 0 && got[i] == 0 {
					continue
				}
				judged++
				if math.Abs(float64(got[i]-w)) <= 0.005*float64(w) {
					right++
				}
			}
			t.Logf("%d of %d pixels are right", right, judged)
			if judged == 0 || 100*right < 99*judged {
				t.Error("want 99%")
			}
		})
	}
}

func depthPixels(t *testing.T, f folder) []byte {
	t.Helper()
	_, pixels := frameOf(t, f, 0, adapter.Depth)
	return pixels[adapter.Depth]
}

func floats(t *testing.T, data []byte) []float32 {
	t.Helper()
	values := make([]float32, len(data)/4)
	_, err := binary.Decode(data, binary.LittleEndian, values)
	testkit.Must(t, err)
	return values
}

func TestEveryModelRendersWithNoValidationMessage(t *testing.T) {
	forEachSharedModel(t, func(t *testing.T, path string) {
		t.Helper()
		mustShowSomething(t, captured(t, path, "--buffers", staticBuffers).color(t, 0))
	})
}

// forEachSharedModel runs a parallel subtest for each public glTF file.
func forEachSharedModel(t *testing.T, test func(t *testing.T, path string)) {
	t.Helper()
	root := testkit.Data(t, "gltf")
	var models []string
	testkit.Must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(name); ext == ".gltf" || ext == ".glb" {
			models = append(models, name)
		}
		return err
	}))
	if len(models) == 0 {
		t.Fatalf("%s holds no model", root)
	}
	for _, name := range models {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, filepath.Join(root, name))
		})
	}
}
