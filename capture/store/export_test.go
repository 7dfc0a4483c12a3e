package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/internal/codec/exr"
	"rendercap/internal/codec/half"
	"rendercap/internal/jsonx"
	"rendercap/internal/testkit"
)

var exportRun = capture.Run{Settings: capture.Settings{Input: "duck.glb", Export: enginenative.Name}}

// exportResult returns a frame of noise with a Temporal and a Reference, and the
// R, G and B that each file must hold. The values print exactly in decimal.
func exportResult(frame, width, height int) (*adapter.Result, map[string][][3]float32) {
	res, noise := result(frame), rand.New(rand.NewPCG(1, uint64(frame)))
	res.Plan.Width, res.Plan.Height, res.Plan.Buffers, res.Plan.Draws = width, height, 0, nil
	want := map[string][][3]float32{}
	fill := func(name string, count int) []float32 {
		var pixel [3]float32
		for i := range count {
			pixel[i] = float32(noise.IntN(2048)-1024) / 16
		}
		want[name] = append(want[name], pixel)
		return pixel[:count]
	}
	t, ref := new(adapter.Temporal), &adapter.Reference{Samples: 4}
	halves := func(to *[]byte, name string) {
		for _, v := range append(fill(name, 3), 1) {
			*to = binary.LittleEndian.AppendUint16(*to, half.FromFloat32(v))
		}
	}
	for range width * height {
		halves(&t.Color, "current_color")
		halves(&t.HistoryColor, "history_color")
		halves(&t.Normal, "current_normals")
		halves(&t.HistoryNormal, "history_normals")
		geometry := append(fill("motion_vectors", 2), fill("current_depth", 1)[0], fill("history_depth", 1)[0])
		t.Geometry = must(binary.Append(t.Geometry, binary.LittleEndian, geometry))
		ref.Mean, ref.Variance = append(ref.Mean, fill("reference", 3)...), append(ref.Variance, fill("variance", 1)...)
	}
	res.Frame.Temporal, res.Reference = t, ref
	return res, want
}

func smallExport(frame int) *adapter.Result {
	res, _ := exportResult(frame, 7, 3)
	return res
}

func exportLabels(t *testing.T, dir string) (labels []string) {
	var m enginenative.Manifest
	testkit.Must(t, jsonx.Strict(contents(dir, layout.ManifestPath), &m))
	for _, c := range m.Captures {
		labels = append(labels, c.Label)
	}
	return labels
}

func TestOtherToolsReadTheExport(t *testing.T) {
	res, want := exportResult(3, 37, 21)
	dir := filepath.Join(record(t, exportRun, res), "engine_native")
	var m struct {
		Captures []struct {
			Buffers map[string]enginenative.Entry `json:"buffers"`
		} `json:"captures"`
	}
	testkit.Must(t, jsonx.Unmarshal(contents(dir, "manifest.json"), &m))
	var keys []string
	args := []string{"--dumpdata"}
	for key, c := range map[string]struct{ format, bits string }{
		"current_color": {"exr_rgb32f", "16"}, "history_color": {"exr_rgb32f", "16"}, "motion_vectors": {"exr_rg32f", "32"},
		"current_depth": {"exr_r32f", "32"}, "history_depth": {"exr_r32f", "32"},
		"current_normals": {"exr_rgb32f", "16"}, "history_normals": {"exr_rgb32f", "16"},
		"optional_reference": {"exr_rgb32f", "32"}, "optional_variance": {"exr_r32f", "32"},
	} {
		entry := m.Captures[0].Buffers[key]
		equal(t, key+" format", entry.Format, c.format)
		file := filepath.Join(dir, entry.Path)
		header := string(must(exec.Command("exrheader", file).Output()))
		for _, letter := range strings.TrimSuffix(strings.TrimPrefix(c.format, "exr_"), "32f") {
			name := strings.ToUpper(string(letter))
			if !strings.Contains(header, name+", "+c.bits+"-bit floating-point") {
				t.Errorf("%s lacks a %s-bit %s:\n%s", key, c.bits, name, header)
			}
		}
		keys, args = append(keys, key), append(args, file)
	}
	var got [][3]float32 // of all the files, since oiiotool is slow to start
	for line := range strings.Lines(string(must(exec.Command("oiiotool", args...).Output()))) {
		if _, values, ok := strings.Cut(line, "): "); ok {
			var p [3]float32
			must(fmt.Sscan(values, &p[0], &p[1], &p[2]))
			got = append(got, p)
		}
	}
	const pixels = 37 * 21
	if len(got) != len(keys)*pixels {
		t.Fatalf("oiiotool printed %d pixels, want %d", len(got), len(keys)*pixels)
	}
	for i, key := range keys {
		equal(t, key, got[i*pixels:][:pixels], want[strings.TrimPrefix(key, "optional_")])
	}
}

func TestExportOfManyWritesDecodes(t *testing.T) {
	res, want := exportResult(1, 300, 400)
	file := must(exr.Decode(contents(record(t, exportRun, res), "engine_native/000001/reference.exr")))
	for i, pixel := range want["reference"] {
		if got := math.Float32frombits(binary.LittleEndian.Uint32(file.Plane("G").Data[4*i:])); got != pixel[1] {
			t.Fatalf("pixel %d: got %v, want %v", i, got, pixel[1])
		}
	}
}

func TestExportDocumentsSuitTheConsumer(t *testing.T) {
	reset, next := smallExport(4), smallExport(5)
	reset.Plan.History.Reset, next.Plan.History.Length, next.Reference = adapter.ResetCut, 1, nil
	next.Plan.Camera.Jitter = mgl32.Vec2{0.25, -0.125}
	dir := record(t, exportRun, next, result(0), reset)
	equal(t, "labels", exportLabels(t, dir), []string{"000004", "000005"})
	equal(t, "warnings", len(open(t, dir).Run.Warnings), 0)
	equal(t, "history", must(open(t, dir).Record(4)).History, capture.History{Reset: adapter.ResetCut})
	equal(t, "references", strings.Count(string(contents(dir, layout.ManifestPath)), "optional_reference"), 1)
	for name, words := range map[string][]string{
		"manifest.json":        {`"dsfb_external_capture_v1"`, `"kind": "engine_native"`, `"notes": [`},
		"000004/metadata.json": {`"history_frame_index": 4`, `"history_reset": true`, `"reference_samples": 4`},
		"000005/metadata.json": {`"history_frame_index": 4`, `"notes": []`, `"externally_validated": false`, `"jitter_y": -0.125`},
	} {
		text := string(contents(dir, "engine_native/"+name))
		for _, word := range words {
			equal(t, name+" has "+word, strings.Contains(text, word), true)
		}
		for _, word := range []string{"null", "linear RGB", "[0,1]"} {
			equal(t, name+" has "+word, strings.Contains(text, word), false)
		}
	}
}

func TestManifestListsWholeFramesOfAnInterruptedRun(t *testing.T) {
	dir := t.TempDir()
	w := must(Create(dir, Options{Run: exportRun}))
	testkit.Must(t, w.Frame(smallExport(1)))
	equal(t, "while running", exportLabels(t, dir), []string{"000001"})

	nan, infinite, short, unrecordable := smallExport(2), smallExport(2), smallExport(2), smallExport(2)
	binary.LittleEndian.PutUint16(nan.Frame.Temporal.Color[9*8+2:], 0x7e00)
	refused(t, w.Frame(nan), "pixel (2, 1) of its colour is not finite", false)
	infinite.Reference.Variance[20] = float32(math.Inf(-1))
	refused(t, w.Frame(infinite), "pixel (6, 2) of its variance", false)
	short.Frame.Temporal.Geometry = nil
	refused(t, w.Frame(short), "0 bytes of motion and depth", true)
	unrecordable.Plan.Time = math.NaN()
	refused(t, w.Frame(unrecordable), "cannot be recorded", false)

	equal(t, "exported", must(w.Close(End{Err: errors.New("interrupted")})).Exported, 1)
	equal(t, "at the end", exportLabels(t, dir), []string{"000001"})
	equal(t, "entries", len(must(os.ReadDir(filepath.Join(dir, "engine_native")))), 2)
}

func TestOverwriteRemovesOnlyTheExport(t *testing.T) {
	dir := record(t, exportRun, smallExport(1), smallExport(2))
	plant(t, dir, "engine_native/000001/current_color.exr.partial", nil)
	plant(t, dir, "engine_native/000002/mine.txt", nil)
	w := must(Create(dir, Options{Run: exportRun, Overwrite: true}))
	testkit.Must(t, w.Frame(result(0)))
	must(w.Close(End{}))
	export := filepath.Join(dir, "engine_native")
	equal(t, "folders", must(filepath.Glob(export+"/*")), []string{filepath.Join(export, "000002")})
	equal(t, "files", must(filepath.Glob(export+"/*/*")), []string{filepath.Join(export, "000002/mine.txt")})
	equal(t, "warnings", open(t, dir).Run.Warnings, []string{nothingExported})
}

func TestMovingObjects(t *testing.T) {
	a, b := mgl32.Ident4(), mgl32.Translate3D(1, 0, 0)
	skins := []adapter.Draw{{Key: adapter.KeySkinned, Joints: 4}, {Key: adapter.KeySkinned}}
	morph, layer := []adapter.Draw{{Key: adapter.KeyMorphed}}, []adapter.Draw{{Key: adapter.KeyLayer, Transform: b}}
	for name, p := range map[string]*adapter.Plan{
		"still rigid":      {Draws: []adapter.Draw{{Transform: b, Previous: b}}},
		"moving rigid":     {Draws: []adapter.Draw{{Transform: a, Previous: b}}},
		"still skins":      {Draws: skins, Joints: []mgl32.Mat4{a, b, a, b, b, b}},
		"moving skins":     {Draws: skins, Joints: []mgl32.Mat4{a, b, a, a, b, b}},
		"still morph":      {Draws: morph, Weights: []float32{0, 1, 0, 1}},
		"moving morph":     {Draws: morph, Weights: []float32{0, 1, 1, 0}},
		"still layer":      {Draws: layer, Layers: []adapter.Layer{{}}},
		"moving layer":     {Draws: layer, Layers: []adapter.Layer{{MotionOffset: mgl32.Vec2{1, 0}}}},
		"moving particles": {Draws: []adapter.Draw{{Key: adapter.KeyParticles, Particles: 1}}},
	} {
		equal(t, name, movingObjects(p), strings.HasPrefix(name, "moving"))
	}
}
