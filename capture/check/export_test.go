package check

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/internal/codec/exr"
)

const side = 64

// wall is an analytic export. An orthographic camera, 64 units wide, pans over a
// patterned wall, and a square slides before it. Speeds are in pixels a frame.
type wall struct {
	pan, slide float64
	// The motion written is the true one times sign, plus the jitter times leak.
	// History is fetched at the true motion times fetch.
	sign, leak, fetch float64
	encoding          string
	poke              map[string]float32 // a value for every sample of a buffer
	edit              []string           // pairs of old and new text in the manifest and metadata
}

func (w wall) see(x, y, age float64) (grey, depth, motion float64) {
	if left := 20 - age*(w.slide-w.pan); w.slide != 0 && x > left && x < left+20 && y > 10 && y < 50 {
		return 1, 0.2, w.pan - w.slide
	}
	x -= age * w.pan
	return 0.5 + 0.4*math.Copysign(1, math.Sin(x/2.3+y/7)*math.Sin(y/3.1)), 0.6, w.pan
}

func (w wall) write(t testing.TB) string {
	t.Helper()
	const jx, jy, px, py = 0.25, -0.375, -0.25, 0.125
	dir, planes := t.TempDir(), map[string][][]float32{}
	put := func(name string, values ...float64) {
		pixel := make([]float32, len(values))
		for i, v := range values {
			if pixel[i] = float32(v); hasKey(w.poke, name) {
				pixel[i] = w.poke[name]
			}
		}
		planes[name] = append(planes[name], pixel)
	}
	for i := range side * side {
		x, y := float64(i%side)+0.5, float64(i/side)+0.5
		grey, depth, m := w.see(x-jx, y-jy, 0)
		old, _, _ := w.see(x+m*w.fetch, y, 1)
		_, oldDepth, _ := w.see(x+m*w.fetch-px, y-py, 1)
		put("current_color", grey, grey, grey)
		put("history_color", old, old, old)
		put("motion_vectors", m*w.sign+w.leak*(px-jx), w.leak*(py-jy))
		put("current_depth", depth)
		put("history_depth", oldDepth)
		put("current_normals", 0, 0, 1)
		put("history_normals", 0, 0, 1)
	}
	save := func(name, text string) {
		succeed(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	entries := `"metadata": {"path": "meta.json", "format": "json_metadata", "semantic": ""}`
	for name, pixels := range planes {
		encoding := w.encoding
		if encoding == "png" && !strings.HasSuffix(name, "color") {
			encoding = "raw"
		}
		format, data := encodePlane(t, encoding, name, pixels)
		save(name+"."+encoding, string(data))
		entries += `, "` + name + `": {"path": "` + name + "." + encoding + `", "format": "` + format + `", "semantic": ""}`
	}
	text := func(v any) string { return string(must(json.Marshal(v))) }
	camera := func(x float64) string {
		return `{"view": [1,0,0,` + text(x) + `, 0,1,0,0, 0,0,1,0, 0,0,0,1], "projection": [0.03125,0,0,0, 0,0.03125,0,0, 0,0,0.1,1, 0,0,0,1]}`
	}
	edit := strings.NewReplacer(w.edit...).Replace
	save("meta.json", edit(`{"frame_index": 1, "history_frame_index": 0, "width": 64, "height": 64, "source_kind": "x",
		"externally_validated": false, "notes": ["m"], "jitter_x": 0.25, "jitter_y": -0.375, "previous_jitter_x": -0.25,
		"previous_jitter_y": 0.125, "near": 1, "far": 11, "depth_encoding": "normalized", "moving_objects": `+text(w.slide != 0)+`,
		"camera": `+camera(0)+`, "previous_camera": `+camera(w.pan)+`}`))
	save("export.json", edit(`{"format_version": "dsfb_external_capture_v1", "description": "", "notes": [],
		"source": {"kind": "engine_native", "engine_type": "custom"},
		"normalization": {"color": "linear RGB", "motion_vectors": "", "depth": "", "normals": "unit"},
		"captures": [{"label": "one", "buffers": {`+entries+`}}]}`))
	return filepath.Join(dir, "export.json")
}

func hasKey(m map[string]float32, key string) bool { _, ok := m[key]; return ok }

func encodePlane(t testing.TB, encoding, name string, pixels [][]float32) (format string, data []byte) {
	t.Helper()
	n, flat := len(pixels[0]), slices.Concat(pixels...)
	raw := must(binary.Append(nil, binary.LittleEndian, flat))
	var file bytes.Buffer
	switch encoding {
	case "json":
		format, items := []string{"json_scalar_f32", "json_vec2_f32", "json_vec3_f32"}[n-1], must(json.Marshal(pixels))
		if n == 1 {
			items = must(json.Marshal(flat))
		} else if strings.HasSuffix(name, "color") {
			format = "json_rgb_f32"
		}
		return format, []byte(`{"width": 64, "height": 64, "data": ` + string(items) + "}")
	case "png":
		img := image.NewGray(image.Rect(0, 0, side, side))
		for i, p := range pixels {
			img.Pix[i] = uint8(p[0] * 255)
		}
		succeed(t, png.Encode(&file, img))
		return "png_rgb8", file.Bytes()
	case "exr":
		var channels []exr.Channel
		for c, letter := range []string{"R", "G", "B"} {
			channels = append(channels, exr.Channel{Name: letter, Type: exr.Float, Offset: 4 * min(c, n-1)})
		}
		succeed(t, new(exr.Encoder).Encode(&file, side, side, 4*n, raw, channels))
		raw = file.Bytes()
	}
	return encoding + "_" + "rgb"[:n] + "32f", raw
}

func TestExportRules(t *testing.T) {
	edit := func(pairs ...string) func(*wall) { return func(w *wall) { w.edit = pairs } }
	poke := func(name string, v float64) func(*wall) {
		return func(w *wall) { w.poke = map[string]float32{name: float32(v)} }
	}
	cases := []struct {
		name        string
		change      func(*wall)
		fail, words string
	}{
		{"raw", func(*wall) {}, "", "pass  history"},
		{"json", func(w *wall) { w.encoding = "json" }, "", "pass  motion-cameras"},
		{"png", func(w *wall) { w.encoding = "png" }, "", "pass  history"},
		{"exr", func(w *wall) { w.encoding = "exr" }, "", "pass  motion-cameras"},
		{"still", func(w *wall) { w.pan = 0 }, "", "pass  motion-cameras"},
		{"a mover", func(w *wall) { w.pan, w.slide = 0, 3 }, "", "pass  motion-trails"},
		{"a mover that looks flipped", func(w *wall) { w.slide = 6 }, "", "pass  motion-cameras"},
		{"flipped", func(w *wall) { w.sign = -1 }, "motion-cameras", "flipped"},
		{"flipped with a mover", func(w *wall) { w.sign, w.slide = -1, 5 }, "motion-cameras history", "flipped"},
		{"flipped with a still camera", func(w *wall) { w.sign, w.pan, w.slide = -1, 0, 3 }, "motion-trails", "flipped"},
		{"too long", func(w *wall) { w.sign = 1.5 }, "motion-cameras", "no object moved"},
		{"leak", func(w *wall) { w.leak = 1 }, "motion-cameras", "jitter"},
		{"leak with a still camera", func(w *wall) { w.leak, w.pan, w.slide = -1, 0, 3 }, "motion-cameras", "jitter"},
		{"unreprojected", func(w *wall) { w.fetch = 0 }, "history", "not reprojected"},
		{"unreprojected mover", func(w *wall) { w.fetch, w.pan, w.slide = 0, 0, 3 }, "history", "not reprojected"},
		{"reprojected backwards", func(w *wall) { w.fetch, w.pan = -1, 2 }, "history", "history_color"},
		{"no cameras", edit(`"camera"`, `"lens"`), "", "the metadata lacks camera"},
		{"foreign camera", edit(`"near": 1`, `"near": "close"`), "", "skip  motion-cameras"},
		{"alias", edit(`"history_depth":`, `"reprojected_depth":`), "", "pass  buffers"},
		{"version", edit("external_capture", "engine_native"), "manifest", "format_version"},
		{"null notes", edit(`"notes": []`, `"notes": null`), "manifest", "notes is missing"},
		{"null captures", edit(`"captures":`, `"captures": null, "x":`), "manifest", "null"},
		{"pending", edit("custom", "pending"), "engine", "pending"},
		{"future history", edit(`"history_frame_index": 0`, `"history_frame_index": 2`), "metadata", "past"},
		{"negative index", edit(`"history_frame_index": 0`, `"history_frame_index": -1`), "metadata", "history_frame_index"},
		{"no entry", edit(`"history_depth":`, `"x":`), "buffers", "history_depth: the buffer is missing"},
		{"no file", edit("history_depth.raw", "gone.raw"), "buffers", "gone.raw"},
		{"format", edit("raw_rg32f", "raw_r32f"), "buffers", "raw_rg32f"},
		{"size", edit(`"width": 64`, `"width": 63`), "buffers", "bytes"},
		{"outside", edit("history_depth.raw", "../x.raw"), "buffers", "--allow-outside"},
		{"bright", poke("current_color", 2), "color-range", "[2 2 2]"},
		{"hdr", func(w *wall) { poke("current_color", 2)(w); edit("linear RGB", "HDR")(w) }, "", "skip  color-range"},
		{"NaN", poke("history_color", math.NaN()), "color-finite", "history_color"},
		{"infinite depth", poke("history_depth", math.Inf(1)), "depth-finite", "history_depth"},
		{"long motion", poke("motion_vectors", 257), "motion-range motion-cameras", "257"},
		{"zero normal", poke("current_normals", 0), "normals", "[0 0 0]"},
		{"mixed regime", func(w *wall) { w.pan, w.slide = 0, 3 }, "", "gradient"},
		{"no regime", poke("current_color", 0.5), "", "the ratios do not hold"},
	}
	outcomes := []outcome{{fail: "mixed-regime"}} // it never fails
	for _, c := range cases {
		outcomes = append(outcomes, outcome{fail: c.fail})
		t.Run(c.name, func(t *testing.T) {
			w := wall{pan: 3, sign: 1, fetch: 1, encoding: "raw"}
			c.change(&w)
			r := must(Path(w.write(t), Options{}))
			want := outcome{fail: c.fail, words: c.words}
			for _, res := range r.Results {
				if res.Status == Skip {
					want.skip = strings.TrimSpace(want.skip + " " + res.Rule)
				}
			}
			want.of(t, r)
		})
	}
	eachFails(t, exportRules, outcomes)
}

func TestExportOutsideItsFolder(t *testing.T) {
	w := wall{sign: 1, fetch: 1, encoding: "raw"}
	other := filepath.Join(filepath.Dir(w.write(t)), "current_depth.raw")
	w.edit = []string{"current_depth.raw", other}
	absolute := w.write(t)
	w.edit = []string{"current_depth.raw", "link.raw"}
	linked := w.write(t)
	succeed(t, os.Symlink(other, filepath.Join(filepath.Dir(linked), "link.raw")))
	for _, path := range []string{absolute, linked} {
		for _, allow := range []bool{false, true} {
			if r := must(judgeExport(path, allow)); r.OK(true) != allow || strings.Contains(r.text(Format{}), "--allow-outside") == allow {
				t.Errorf("allowOutside %v:\n%s", allow, r.text(Format{}))
			}
		}
	}
}
