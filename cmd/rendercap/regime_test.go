package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"rendercap/capture/enginenative"
	"rendercap/internal/codec/exr"
	"rendercap/internal/testkit"
)

func TestMixedRegimeExample(t *testing.T) {
	f := captured(t, filepath.Join(testkit.Root(t), "examples", "mixed-regime.json"),
		"--size", "320x180", "--frames", "3", "--export", "engine-native", "--reference", "8", "--buffers", "color,hdr")
	mustContain(t, rendercap(t, "check", string(f)).exits(0).stdout.String(), "confirmed in 2 of 2 frames", "pass  pixel-hashes")
	f.mustCatchDamage(t, 2, "motion-trails")
}

// At these heights, aliasing moves the whole length of the shutter's edge in the history.
func TestAnAliasedEdgeIsNoFaultOfHistory(t *testing.T) {
	for _, size := range []string{"64x48", "96x64"} {
		f := captured(t, filepath.Join(testkit.Root(t), "examples", "mixed-regime.json"), "--size", size, "--export", "engine-native")
		rendercap(t, "check", string(f)).exits(0)
	}
}

// mustCatchDamage spoils an exported frame in three ways, one at a time. The
// frame before must have an hdr buffer. signRule is to catch the flipped sign.
func (f folder) mustCatchDamage(t *testing.T, frame int, signRule string) {
	t.Helper()
	root := filepath.Join(string(f), "engine_native")
	dir := filepath.Join(root, fmt.Sprintf("%06d", frame))
	try := func(name string, spoilt []byte, words ...string) {
		path := filepath.Join(dir, name)
		sound := readFile(t, path)
		testkit.Must(t, os.WriteFile(path, spoilt, 0o600))
		run := rendercap(t, "check", "-q", filepath.Join(root, "manifest.json"))
		mustContain(t, run.exits(1).stdout.String(), words...)
		testkit.Must(t, os.WriteFile(path, sound, 0o600))
	}
	motion, err := exr.Decode(readFile(t, filepath.Join(dir, "motion_vectors.exr")))
	testkit.Must(t, err)
	remap := func(scale, dx, dy float32) []byte {
		var values []float32
		ys := motion.Plane("G").Float32s()
		for i, x := range motion.Plane("R").Float32s() {
			values = append(values, scale*x+dx, scale*ys[i]+dy)
		}
		pixels, err := binary.Append(nil, binary.LittleEndian, values)
		testkit.Must(t, err)
		var file bytes.Buffer
		testkit.Must(t, new(exr.Encoder).Encode(&file, motion.Width, motion.Height, 8, pixels, []exr.Channel{
			{Name: "R", Type: exr.Float}, {Name: "G", Type: exr.Float, Offset: 4}, {Name: "B", Type: exr.Float, Offset: exr.Zero},
		}))
		return file.Bytes()
	}
	m := readJSON[enginenative.Metadata](t, filepath.Join(dir, "metadata.json"))
	try("motion_vectors.exr", remap(1, *m.PreviousJitterX-*m.JitterX, *m.PreviousJitterY-*m.JitterY), "motion-cameras", "jitter has leaked")
	try("history_color.exr", readFile(t, f.path(frame-1, "hdr.exr")), "history_color is not reprojected")
	try("motion_vectors.exr", remap(-1, 0, 0), signRule, "flipped")
}
