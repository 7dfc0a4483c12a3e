//go:build shareddata

package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"rendercap/internal/codec/imagefile"
	"rendercap/internal/testkit"
)

// BenchmarkKTX2FirstFrame captures one frame of StainedGlassLamp, and of a copy
// whose images hold their first level as PNG. Both ratios should stay under 1.5.
func BenchmarkKTX2FirstFrame(b *testing.B) {
	original := filepath.Join(testkit.Data(b, "gltf-extensions"), "StainedGlassLamp", "glTF-KTX-BasisU")
	plain, out := b.TempDir(), b.TempDir()
	entries, err := os.ReadDir(original)
	testkit.Must(b, err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(original, entry.Name()))
		testkit.Must(b, err)
		if filepath.Ext(entry.Name()) == ".ktx2" { // the loader goes by content, so the name may stay
			m, err := imagefile.Decode(data)
			testkit.Must(b, err)
			var saved bytes.Buffer
			testkit.Must(b, png.Encode(&saved, &image.NRGBA{Pix: m.Pixels, Stride: 4 * m.Width, Rect: image.Rect(0, 0, m.Width, m.Height)}))
			data = saved.Bytes()
		}
		testkit.Must(b, os.WriteFile(filepath.Join(plain, entry.Name()), data, 0o666))
	}
	type cost struct{ wall, cpu time.Duration }
	capture := func(folder string, sum *cost) {
		cmd := exec.CommandContext(b.Context(), executable, "capture", filepath.Join(folder, "StainedGlassLamp.gltf"), "-o", out, "--overwrite")
		start := time.Now()
		if said, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, said)
		}
		sum.wall += time.Since(start)
		sum.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	capture(plain, new(cost)) // so that neither has to compile shaders
	var asKTX2, asPNG cost
	for b.Loop() {
		capture(original, &asKTX2)
		capture(plain, &asPNG)
	}
	b.ReportMetric(asKTX2.wall.Seconds()/asPNG.wall.Seconds(), "wall/png")
	b.ReportMetric(asKTX2.cpu.Seconds()/asPNG.cpu.Seconds(), "cpu/png")
	b.ReportMetric(asKTX2.cpu.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(0, "ns/op")
}
