package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"rendercap/internal/codec/exr"
	"rendercap/internal/testkit"
)

// slidingQuad follows redQuad. The quad moves right at frame 1, and again
// across a cut at frame 2. A pixel is 1/16 m.
const slidingQuad = `{"frame": 0, "ops": [{"op": "camera", "height": 4}]}
{"frame": 1, "ops": [{"op": "update", "id": 7, "position": [0.140625, 0, 0]}]}
{"frame": 2, "ops": [{"op": "cut"}, {"op": "update", "id": 7, "position": [0.25, 0, 0]}]}
{"frame": 3, "ops": []}
`

// exported lists the labels of the frames that the manifest has.
func (f folder) exported(t *testing.T) (labels []string) {
	t.Helper()
	manifest := readJSON[struct {
		Captures []struct {
			Label string `json:"label"`
		} `json:"captures"`
	}](t, filepath.Join(string(f), "engine_native", "manifest.json"))
	for _, c := range manifest.Captures {
		labels = append(labels, c.Label)
	}
	return labels
}

// exportedRed returns the R channel of an exported image.
func (f folder) exportedRed(t *testing.T, frame int, name string) []float32 {
	t.Helper()
	img, err := exr.Decode(readFile(t, filepath.Join(string(f), "engine_native", fmt.Sprintf("%06d", frame), name+".exr")))
	testkit.Must(t, err)
	return img.Plane("R").Float32s()
}

func TestExportWithAReference(t *testing.T) {
	path := scenarioFile(t, redQuad, textLayer, slidingQuad)
	plain := captured(t, path, "--aa", "taa")
	full := captured(t, path, "--export", "engine-native", "--reference", "8")
	if got := full.exported(t); !slices.Equal(got, []string{"000001", "000003"}) {
		t.Errorf("exported frames %v; want those that have history", got)
	}
	for frame := range 4 {
		if !slices.Equal(readFile(t, plain.path(frame, "color.png")), readFile(t, full.path(frame, "color.png"))) {
			t.Errorf("the export changed frame %d", frame)
		}
	}

	// The quad spans 42.25 to 58.25 in frame 1.
	const row = 32 * 96
	mean, variance := full.exportedRed(t, 1, "reference"), full.exportedRed(t, 1, "variance")
	for x, cover := range map[int]float64{41: 0, 42: 0.75, 50: 1, 58: 0.25, 59: 0} {
		// Red and blue vary, and green does not.
		spread := 2 * cover * (1 - cover) / 3
		if m, v := float64(mean[row+x]), float64(variance[row+x]); math.Abs(m-cover) > 1e-3 || math.Abs(v-spread) > 1e-3 {
			t.Errorf("pixel %d has mean %g and variance %g; want %g and %g", x, m, v, cover, spread)
		}
	}
	if got := full.exportedRed(t, 1, "motion_vectors")[row+50]; math.Abs(float64(got)+2.25) > 1e-2 {
		t.Errorf("the quad's motion is %g; want -2.25", got)
	}
	if slices.Max(full.exportedRed(t, 3, "reference")[:20*96]) > 0 {
		t.Error("the reference shows the front layer")
	}
}

func TestExportFramesCanNameACut(t *testing.T) {
	f := captured(t, scenarioFile(t, redQuad, slidingQuad), "--export", "engine-native", "--export-frames", "2-3")
	if got := f.exported(t); !slices.Equal(got, []string{"000002", "000003"}) {
		t.Errorf("exported frames %v", got)
	}
	if motion := f.exportedRed(t, 2, "motion_vectors"); slices.Min(motion) < -1e-3 || slices.Max(motion) > 1e-3 {
		t.Error("the frame after a cut shows motion")
	}
	if !slices.Equal(f.exportedRed(t, 2, "current_color"), f.exportedRed(t, 2, "history_color")) {
		t.Error("the frame after a cut has history")
	}
	if s := f.run(t).Settings; s.AA != "taa" || s.Export != "engine-native" || s.ExportFrames != "2-3" {
		t.Errorf("run.json has %+v", s)
	}
}
