package main

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
)

func capturedOn(t *testing.T, driver string, args ...string) folder {
	t.Helper()
	f := newFolder(t)
	common := []string{"--size", "256x144", "--frames", "2", "--buffers", "color,hdr,depth,normal,motion,id"}
	f.capture(t, append(common, args...)...).with(driver).exits(0)
	return f
}

func acrossDrivers(t *testing.T, a, b string, exit int) (report diff.Report) {
	t.Helper()
	out := rendercap(t, "diff", a, b, "--preset", "cross-driver", "--json").exits(exit).stdout.String()
	testkit.Must(t, json.Unmarshal([]byte(out), &report))
	return report
}

func TestDriversAgree(t *testing.T) {
	for name, args := range map[string][]string{
		"demo":      {"--aa", "taa"},
		"particles": {"../../examples/fountain.json"},
		"layers":    {"../../examples/tiles-and-text.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, b := capturedOn(t, testkit.Lavapipe, args...), capturedOn(t, testkit.SwiftShader, args...)
			report := acrossDrivers(t, string(a), string(b), 0)
			mustContain(t, strings.Join(report.Context, "\n"), "llvmpipe", "SwiftShader")
			for _, f := range report.Frames {
				if f.Layer != diff.LayerPixels {
					t.Errorf("frame %d differs in its %s", f.Frame, f.Layer)
				}
			}
		})
	}
}

func TestCrossDriverPresetCatchesARemovedObject(t *testing.T) {
	whole := `{"scenario": 1}
	{"ops": [{"op": "mesh", "asset": 1, "shape": "sphere"}, {"op": "spawn", "id": 1, "mesh": 1},
	  {"op": "spawn", "id": 2, "mesh": 1, "position": [1.5, 0, 0]}, {"op": "camera", "eye": [0, 0, 4], "target": [0, 0, 0]}]}`
	a := capturedOn(t, testkit.Lavapipe, writeFile(t, "scene.json", whole))
	b := capturedOn(t, testkit.SwiftShader, writeFile(t, "scene.json", whole+`{"frame": 1, "ops": [{"op": "remove", "id": 2}]}`))

	report := acrossDrivers(t, string(a), string(b), 1)
	if *report.FirstDivergentFrame != 1 || report.Objects[0].ID != 2 {
		t.Errorf("want object 2 at frame 1, got: %s", report.Summary)
	}
	// The images alone must tell as well, without the records' help.
	acrossDrivers(t, a.path(0, "color.png"), b.path(0, "color.png"), 0)
	acrossDrivers(t, a.path(1, "color.png"), b.path(1, "color.png"), 1)
}
