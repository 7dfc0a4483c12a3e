package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
)

// withBead is a scene in which object 2 covers about 0.1% of the frame, unless ops change it.
func withBead(t *testing.T, ops string) string {
	return writeFile(t, "scene.json", `{"scenario": 1}
	{"ops": [{"op": "mesh", "asset": 1, "shape": "sphere"}, {"op": "spawn", "id": 1, "mesh": 1},
	  {"op": "material", "asset": 2, "color": [1, 0, 1, 1]}, {"op": "camera", "eye": [0, 0, 4], "target": [0, 0, 0]},
	  {"op": "spawn", "id": 2, "mesh": 1, "position": [1.5, 0, 0], "scale": [0.15, 0.15, 0.15]}`+ops+`]}`)
}

// showing returns a copy of f with the images of other, as if a faulty driver had drawn them for f's commands.
func (f folder) showing(t *testing.T, other folder) folder {
	t.Helper()
	to := other.copied(t)
	for _, name := range []string{"run.json", "deltas.jsonl"} {
		testkit.Must(t, os.WriteFile(filepath.Join(string(to), name), readFile(t, filepath.Join(string(f), name)), 0o600))
	}
	keys, images := readJSON[map[string]jsontext.Value](t, f.path(0, "json")), readJSON[map[string]jsontext.Value](t, other.path(0, "json"))
	keys["pixel_artifact"], keys["buffers"] = images["pixel_artifact"], images["buffers"]
	data, err := json.Marshal(keys)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(to.path(0, "json"), data, 0o600))
	return to
}

func TestCrossDriverPresetCatchesASmallObject(t *testing.T) {
	whole := withBead(t, "")
	for buffers, want := range map[string]string{"color,id": "object 2 changed in color", "color": "a patch of"} {
		t.Run(buffers, func(t *testing.T) {
			t.Parallel()
			flags := []string{"--frames", "1", "--buffers", buffers}
			a, sound := capturedOn(t, testkit.Lavapipe, append(flags, whole)...), capturedOn(t, testkit.SwiftShader, append(flags, whole)...)
			acrossDrivers(t, string(a), string(sound), 0)
			for _, op := range []string{`{"op": "remove", "id": 2}`, `{"op": "update", "id": 2, "material": 2}`} {
				b := sound.showing(t, capturedOn(t, testkit.SwiftShader, append(flags, withBead(t, ","+op))...))
				// The preset's thresholds and ratio alone let it through.
				rendercap(t, "diff", string(a), string(b), "--tolerance", "color=8,ratio=0.01", "--numeric", "1e-5").exits(0)

				r := acrossDrivers(t, string(a), string(b), 1)
				mustContain(t, r.Summary, want)
				if r.Layer != diff.LayerPixels || buffers != "color" && r.Objects[0].ID != 2 {
					t.Errorf("%s: want the pixels of object 2 first, got %s of %+v", op, r.Layer, r.Objects)
				}
				mustContain(t, acrossDrivers(t, a.path(0, "json"), b.path(0, "json"), 1).Summary, want)
				mustContain(t, acrossDrivers(t, a.path(0, "color.png"), b.path(0, "color.png"), 1).Summary, "a patch of")

				suite := writeBeside(t, whole, buffers+".json", fmt.Sprintf(`{"suite": 1, "cases": [{"name": %q, "input": "scene.json",
					"flags": ["--size", "256x144", "--frames", "1", "--buffers", %q], "tolerance": {"preset": "cross-driver"}}]}`, filepath.Base(string(b)), buffers))
				run := rendercap(t, "test", suite, "-o", t.TempDir(), "--baselines", filepath.Dir(string(b)))
				mustContain(t, run.with(testkit.Lavapipe).exits(1).stdout.String(), want)
			}
		})
	}
}
