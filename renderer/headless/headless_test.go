package headless_test

import (
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/adapter/null"
	rules "rendercap/capture/check"
	"rendercap/capture/layout"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/renderer/headless"
	"rendercap/renderer/vulkan"
	"rendercap/scene"
)

func TestAProgramsCaptureAndExportPassTheChecks(t *testing.T) {
	cube, err := scene.Shape("cube")
	testkit.Must(t, err)
	src := headless.Script(map[int][]scene.Op{
		0: {&scene.SetMesh{Asset: 1, Mesh: cube}, &scene.Spawn{ID: 7, Props: scene.Props{Mesh: new(scene.AssetID(1))}}},
	})
	o := renderer.Options{Output: adapter.Output{Width: 48, Height: 32, AA: adapter.AATAA, Export: true}, Validation: adapter.ValidationOn}
	dir := t.TempDir()
	testkit.Must(t, headless.Capture(t.Context(), dir, vulkan.New(), o, src, 3))

	report, err := rules.Path(dir, rules.Options{})
	testkit.Must(t, err)
	if !report.OK(false) {
		t.Error(report.Objection(false))
	}
	report, err = rules.Path(filepath.Join(dir, layout.ManifestPath), rules.Options{})
	testkit.Must(t, err)
	if !report.OK(false) {
		t.Error(report.Objection(false))
	}
}

func TestFaultsAreErrors(t *testing.T) {
	o := renderer.Options{Output: adapter.Output{Width: 8, Height: 8}}
	src := headless.Script(map[int][]scene.Op{0: {&scene.Spawn{ID: 7}}, 2: {&scene.Remove{ID: 8}}})
	dir := t.TempDir()
	for _, c := range []struct {
		src    scene.Source
		frames int
		want   string
	}{{nil, 0, "0 frames"}, {src, 3, "at frame 2, delta 1"}, {nil, 1, "not empty"}} {
		if err := headless.Capture(t.Context(), dir, null.New(), o, c.src, c.frames); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
