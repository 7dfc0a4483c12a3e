package main

import (
	"bytes"
	"math"
	"path/filepath"
	"slices"
	"testing"
)

func TestExportWithAScaledReference(t *testing.T) {
	path := scenarioFile(t, redQuad, textLayer, slidingQuad)
	plain := captured(t, path, "--export", "engine-native")
	full := captured(t, path, "--export", "engine-native", "--reference", "8", "--reference-scale", "2")
	for frame := range 4 {
		if !slices.Equal(readFile(t, plain.path(frame, "color.png")), readFile(t, full.path(frame, "color.png"))) {
			t.Errorf("the reference changed frame %d", frame)
		}
	}
	mean := full.exportedRed(t, 1, "reference")
	if want := 4 * len(full.exportedRed(t, 1, "current_color")); len(mean) != want || len(full.exportedRed(t, 1, "variance")) != want {
		t.Fatalf("the reference has %d pixels; want %d, as for its variance", len(mean), want)
	}
	// The quad spans 84.5 to 116.5 in frame 1.
	for x, cover := range map[int]float64{83: 0, 84: 0.5, 100: 1, 116: 0.5, 117: 0} {
		if m := float64(mean[64*192+x]); math.Abs(m-cover) > 1e-3 {
			t.Errorf("pixel %d has mean %g; want %g", x, m, cover)
		}
	}
	manifest := readFile(t, filepath.Join(string(full), "engine_native", "manifest.json"))
	if bytes.Contains(manifest, []byte("optional_reference")) || !bytes.Contains(manifest, []byte("scaled_reference")) {
		t.Errorf("the consumer would read a reference of another size:\n%s", manifest)
	}
}
