//go:build shareddata

package main

import (
	"image"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// publicModels returns the absolute paths of the models in these sets of public test files.
func publicModels(t *testing.T, sets ...string) (paths []string) {
	t.Helper()
	for _, set := range sets {
		root, err := filepath.Abs(testkit.Data(t, set))
		testkit.Must(t, err)
		testkit.Must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if ext := filepath.Ext(path); ext == ".gltf" || ext == ".glb" {
				paths = append(paths, path)
			}
			return err
		}))
	}
	if len(paths) == 0 {
		t.Fatalf("%q hold no model", sets)
	}
	return paths
}

func modelLabel(path string) string {
	return filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}

func mustLoadModel(t *testing.T, path string) {
	t.Helper()
	capturedBy(t, "null", path)
}

func TestEveryModelWithExtensionsLoads(t *testing.T) {
	for _, path := range publicModels(t, "gltf-extensions") {
		t.Run(modelLabel(path), func(t *testing.T) {
			t.Parallel()
			mustLoadModel(t, path)
		})
	}
}

func TestOptimisedModelsLoadAndLookAlike(t *testing.T) {
	// Skinned, morphed, instanced, textured and coloured by vertex.
	drawn := []string{"Fox.glb", "AnimatedMorphCube.glb", "SimpleInstancing.gltf", "Duck.glb", "BoxVertexColors.gltf"}
	models, out := publicModels(t, "gltf", "gltf-extensions"), t.TempDir()
	testkit.Node(t, "testdata/optimise.mjs", append([]string{out}, models...)...)
	for i, model := range models {
		t.Run(modelLabel(model), func(t *testing.T) {
			t.Parallel()
			forms, err := filepath.Glob(filepath.Join(out, strconv.Itoa(i), "*.glb"))
			if err != nil || len(forms) == 0 {
				t.Fatalf("no optimised form was made: %v", err)
			}
			if slices.Contains(drawn, filepath.Base(model)) && !strings.Contains(model, "Meshopt") {
				mustShowOneModel(t, model, forms)
				return
			}
			for _, form := range forms {
				mustLoadModel(t, form)
			}
		})
	}
}

// mustShowOneModel allows for what quantising does to edges: of the pixels that the
// plain model covers, 3% may be off by more than 16 in 255.
func mustShowOneModel(t *testing.T, plain string, forms []string) {
	t.Helper()
	camera := map[string][]string{
		"Fox.glb":               {"--eye", "150,70,60", "--target", "0,35,0"},
		"SimpleInstancing.gltf": {"--eye", "20,15,25", "--target", "5,5,5"},
		"Duck.glb":              {"--eye", "2,1.5,2", "--target", "0,0.9,0"},
	}[filepath.Base(plain)]
	if camera == nil {
		camera = []string{"--eye", "2.5,2,3", "--target", "0,0,0"}
	}
	// The camera is fixed, since one framed from the bounds would hide a wrong scale.
	draw := func(path string) image.Image {
		return captured(t, append([]string{path, "--size", "192x128", "--time", "1"}, camera...)...).color(t, 0)
	}
	want := draw(plain)
	for _, form := range forms {
		got := draw(form)
		var covered, off int
		for y := range want.Bounds().Dy() {
			for x := range want.Bounds().Dx() {
				if want.At(x, y) != want.At(0, 0) {
					covered++
				}
				r, g, b, _ := got.At(x, y).RGBA()
				wr, wg, wb, _ := want.At(x, y).RGBA()
				if max(max(r, wr)-min(r, wr), max(g, wg)-min(g, wg), max(b, wb)-min(b, wb)) > 16*257 {
					off++
				}
			}
		}
		t.Logf("%s: %d of %d pixels are off", filepath.Base(form), off, covered)
		if covered < 500 || 100*off > 3*covered {
			t.Errorf("%s: want at most 3%% off, of 500 or more", filepath.Base(form))
		}
	}
}
