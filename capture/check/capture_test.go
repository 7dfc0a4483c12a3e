package check

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	published "rendercap/docs/schema"
	"rendercap/scene"
)

// recording is a run about to be written.
type recording struct {
	run      capture.Run
	delta    scene.Delta
	rejected *adapter.Rejected
	frames   []*adapter.Result
	end      store.End
}

// grey is linear 0.5 in sRGB.
var grey = []byte{188, 188, 188, 255}

// sound returns two 4x4 frames in which object 7 covers the first pixel.
func sound() *recording {
	r := &recording{
		run: capture.Run{
			Settings:     capture.Settings{Frames: 2, Kinds: must(layout.ParseKinds("all"))},
			ModuleHashes: map[string]string{"rendercap": strings.Repeat("a", 64)},
			Device:       adapter.Device{Validating: true},
		},
		delta: scene.Delta{Ops: []scene.Op{&scene.UpdateLayer{Text: new("/usr/bin is only text")}}},
	}
	for frame := range 2 {
		p := &adapter.Plan{
			Frame:   frame,
			Output:  adapter.Output{Width: 4, Height: 4, Buffers: 1<<adapter.BufferCount - 1, Background: mgl32.Vec4{0.5, 0.5, 0.5, 1}},
			Draws:   []adapter.Draw{{Phase: adapter.PhaseOpaque, Object: 7, Count: 3}},
			Effects: []adapter.Effect{{Object: 8, Instance: 1, Alive: 2}},
		}
		f := new(adapter.Frame)
		for b := range p.Buffers.All() {
			f.Pixels[b] = make([]byte, 16*b.PixelBytes())
		}
		f.Pixels[adapter.Color] = bytes.Repeat(grey, 16)
		f.Pixels[adapter.Color][0], f.Pixels[adapter.ID][0] = 190, 7
		r.frames = append(r.frames, &adapter.Result{Plan: p, Frame: f, SceneVersion: 1, Deltas: 1 - frame, Poses: []scene.Pose{{Rotation: mgl32.Vec4{3: 1}}, {Node: 1, Rotation: mgl32.Vec4{1}}}})
	}
	return r
}

func (r *recording) write(t testing.TB) string {
	dir := t.TempDir()
	w := must(store.Create(dir, store.Options{Run: r.run}))
	succeed(t, w.Delta(0, &r.delta, 1, r.rejected))
	for _, f := range r.frames {
		succeed(t, w.Frame(f))
	}
	must(w.Close(r.end))
	return dir
}

func (r *recording) keep(buffers ...adapter.Buffer) {
	for _, f := range r.frames {
		f.Plan.Buffers = adapter.Buffers(buffers...)
	}
}

func (r *recording) draw(key adapter.PipelineKey) {
	p := r.frames[1].Plan
	p.Draws = append(p.Draws, adapter.Draw{Object: 8, Key: key, Count: 3})
}

func (r *recording) reject(expect scene.Code) {
	r.delta.Expect, r.rejected = expect, &adapter.Rejected{Rejection: scene.Rejection{Code: scene.CodeUnknownAsset}}
}

// poison sets the top of a buffer's last sample, in pixel 3,3.
func poison(b adapter.Buffer, fromEnd int, bits uint16) func(*recording) {
	return func(r *recording) {
		pixels := r.frames[1].Frame.Pixels[b]
		binary.LittleEndian.PutUint16(pixels[len(pixels)-fromEnd:], bits)
	}
}

func blank(frames ...int) func(*recording) {
	return func(r *recording) {
		for _, i := range frames {
			r.frames[i].Frame.Pixels[adapter.Color][0] = grey[0] + 1
		}
	}
}

type damage func(t *testing.T, dir string)

func replace(name, old, with string) damage {
	return func(t *testing.T, dir string) {
		path := filepath.Join(dir, name)
		data := must(os.ReadFile(path))
		if !bytes.Contains(data, []byte(old)) {
			t.Fatalf("%s lacks %s", name, old)
		}
		succeed(t, os.WriteFile(path, bytes.Replace(data, []byte(old), []byte(with), 1), 0o666))
	}
}

func remove(name string) damage {
	return func(t *testing.T, dir string) { succeed(t, os.Remove(filepath.Join(dir, name))) }
}

func TestCaptureRules(t *testing.T) {
	const (
		record  = "frames/000001.json"
		trace   = "frames/000001.frame-trace.json"
		poses   = "frames/000001.animation-pose.jsonl"
		effects = "frames/000001.fx-lifecycle.jsonl"
	)
	message := []adapter.Message{{Severity: adapter.SeverityWarning, ID: "VUID-x", Text: "misuse"}}
	cases := map[string]struct {
		before func(*recording)
		after  damage
		outcome
	}{
		"sound":       {},
		"added key":   {after: replace(record, `"tick"`, `"later":[{}],"tick"`)},
		"missing key": {nil, replace(record, `"tick"`, `"tock"`), outcome{"schema kinds", "", `000001.json: lacks the key "tick"`}},
		"bad run":     {nil, replace("run.json", `"fps"`, `"f"`), outcome{"schema", "", `run.json: /settings: lacks the key "fps"`}},
		"bad log":     {nil, replace("deltas.jsonl", `"applied"`, `"done"`), outcome{"schema", "", `deltas.jsonl:1: /status: is "done"`}},
		"no log":      {nil, remove("deltas.jsonl"), outcome{"schema", "host-paths deltas", "deltas.jsonl"}},
		"a broken record hides no other fault": {
			poison(adapter.Depth, 2, 0x7fc0), replace("frames/000000.json", "{", "["),
			outcome{"schema finite", "complete frame-ids kinds pixel-hashes host-paths validation background objects-seen acceptance", "000000.json:1:"},
		},

		"no glyph": {
			func(r *recording) { r.end.Warnings = []string{"glyph bank 1 has no glyph for U+4E16"} }, nil, outcome{"characters", "", "U+4E16"},
		},

		"ended early": {func(r *recording) { r.end.Err = errors.New("disk full") }, nil, outcome{"complete", "", "disk full"}},
		"killed":      {nil, replace("run.json", `"complete": true`, `"complete": false`), outcome{"complete", "", "killed"}},
		"lost record": {nil, remove(record), outcome{"complete", "", record + " is missing"}},
		"short":       {func(r *recording) { r.run.Settings.Frames = 3 }, nil, outcome{"complete", "", "2 of the 3"}},
		"lost image":  {nil, remove("frames/000001.depth.exr"), outcome{"complete pixel-hashes", "finite", "000001.depth.exr"}},
		"lost buffer": {
			func(r *recording) { r.run.Settings.Buffers = []string{"hdr"}; r.keep(adapter.Color, adapter.ID) }, nil,
			outcome{"complete", "finite", "frame 0 has no hdr buffer"},
		},
		"no frames": {
			func(r *recording) { r.frames = nil }, nil,
			outcome{"complete", "frame-ids kinds pixel-hashes finite background objects-seen", "no frames"},
		},

		"record id":     {nil, replace(record, `"frame_id":1`, `"frame_id":0`), outcome{"frame-ids", "", "has frame_id 0"}},
		"image id":      {nil, replace(record, `{"frame_id":1`, `{"frame_id":5`), outcome{"frame-ids", "", "color image has frame_id 5"}},
		"swapped image": {blank(0), replace("frames/000000.json", "000000.color", "000001.color"), outcome{"pixel-hashes", "", "hashes to"}},
		"damaged image": {nil, replace("frames/000001.color.png", "IDAT", "IDAX"), outcome{"pixel-hashes", "background", "000001.color.png"}},

		"no kinds":     {func(r *recording) { r.run.Settings.Kinds = nil }, nil, outcome{"", "kinds", ""}},
		"no poses":     {before: func(r *recording) { r.frames[1].Poses = nil }},
		"lost poses":   {nil, remove(poses), outcome{"schema complete", "frame-ids kinds host-paths acceptance", poses + " is missing"}},
		"wrong kind":   {nil, replace(trace, "frame-trace", "fx-lifecycle"), outcome{"schema", "frame-ids kinds host-paths acceptance", "/capture_kind"}},
		"trace key":    {nil, replace(trace, `"emitted_fx"`, `"e"`), outcome{"schema", "", `lacks the key "emitted_fx"`}},
		"pose key":     {nil, replace(poses, `"node_index":1`, `"n":1`), outcome{"schema", "", `.jsonl:2: lacks the key "node_index"`}},
		"effect key":   {nil, replace(effects, `"rng_calls"`, `"r"`), outcome{"schema", "", `lacks the key "rng_calls"`}},
		"effect id":    {nil, replace(effects, `"frame_id":1`, `"frame_id":4`), outcome{"frame-ids", "", effects + ":1 has frame_id 4"}},
		"pose modules": {nil, replace(poses, `"rendercap":"a`, `"rendercap":"b`), outcome{"acceptance", "", poses}},
		"trace path":   {nil, replace(trace, `"end_frame"`, `"/opt/game/end"`), outcome{"host-paths", "", "/symbol"}},
		"other tick":   {nil, replace(poses, `"tick":1`, `"tick":2`), outcome{"kinds", "", "tick differs"}},
		"out of order": {nil, replace(trace, `"sequence":2`, `"sequence":1`), outcome{"kinds", "", "/events/2: sequence 1"}},
		"other draws":  {nil, replace(trace, `"object_id":7`, `"object_id":6`), outcome{"kinds", "", "draw events"}},
		"miscount":     {nil, replace(trace, `"visible_objects":1`, `"visible_objects":3`), outcome{"kinds", "", "visible_objects is 3"}},
		"no rotation":  {nil, replace(poses, `[0,0,0,1]`, `[0,0,0,0]`), outcome{"kinds", "", "rotation_quat is zero"}},
		"dead particles": {
			func(r *recording) { r.draw(adapter.KeyBlend); r.frames[1].Plan.Draws[1].Particles = 3 }, nil,
			outcome{"kinds", "", "2 particles are alive, but 3"},
		},

		"hdr":          {poison(adapter.HDR, 2, 0x7c00), nil, outcome{"finite", "", "frame 1: hdr: first at pixel 3,3; 1 in all"}},
		"normal":       {poison(adapter.Normal, 4, 0x7e00), nil, outcome{"finite", "", "normal: first at pixel 3,3"}},
		"motion":       {poison(adapter.Motion, 2, 0xff80), nil, outcome{"finite", "", "motion: first at pixel 3,3"}},
		"largest half": {before: poison(adapter.HDR, 2, 0x7bff)},
		"large float":  {before: poison(adapter.Depth, 2, 0x7f7f)},

		"unix path":    {nil, replace(record, `"notes":[]`, `"notes":["see /home/me/a.glb"]`), outcome{"host-paths", "", "/notes/0"}},
		"windows path": {nil, replace("run.json", `"mission": ""`, `"mission": "C:\\games\\a"`), outcome{"host-paths", "", "run.json: /mission"}},
		"logged path":  {nil, replace("deltas.jsonl", `"text"`, `"file"`), outcome{"host-paths", "", "/ops/0/file"}},

		"start-up":    {func(r *recording) { r.run.Device.Startup = message }, nil, outcome{"validation", "", "start-up: warning VUID-x: misuse"}},
		"in a frame":  {func(r *recording) { r.frames[1].Frame.Messages = message }, nil, outcome{"validation", "", "frame 1: warning"}},
		"shutdown":    {func(r *recording) { r.end.Shutdown = message }, nil, outcome{"validation", "", "shutdown: warning"}},
		"count alone": {nil, replace(record, `"error_count":0`, `"error_count":2`), outcome{"validation", "", "error_count is 2"}},
		"no layer":    {func(r *recording) { r.run.Device.Validating = false }, nil, outcome{"", "validation", ""}},

		"rejected":     {func(r *recording) { r.reject("") }, nil, outcome{"deltas", "", "unknown_asset"}},
		"as declared":  {before: func(r *recording) { r.reject(scene.CodeAny) }},
		"not rejected": {func(r *recording) { r.delta.Expect = scene.CodeAny }, nil, outcome{"deltas", "", "but is applied"}},

		"all blank": {blank(0, 1), nil, outcome{"background", "", "FAIL  background"}},
		"one blank": {blank(1), nil, outcome{"background", "", "background (advisory)\n        frame 1:"}},
		"no ids": {
			func(r *recording) { r.keep(adapter.ID); clear(r.frames[1].Frame.Pixels[adapter.ID]) }, nil,
			outcome{"background", "finite", "frame 1: no draw changes a pixel"},
		},
		"no images": {func(r *recording) { r.keep() }, nil, outcome{"", "pixel-hashes finite background objects-seen", ""}},

		"unseen":       {func(r *recording) { r.draw(0) }, nil, outcome{"objects-seen", "", "object 8, first drawn in frame 1"}},
		"unseen layer": {func(r *recording) { r.draw(adapter.KeyBlend | adapter.KeyLayer) }, nil, outcome{"objects-seen", "", "object 8"}},
		"blended":      {before: func(r *recording) { r.draw(adapter.KeyBlend) }},
		"behind a blended one": {before: func(r *recording) {
			r.frames[1].Plan.Draws = slices.Clone(r.frames[1].Plan.Draws)
			r.frames[1].Plan.Draws[0].Key |= adapter.KeyBlend
			r.draw(0)
		}},
		"seen late": {before: func(r *recording) { clear(r.frames[0].Frame.Pixels[adapter.ID]) }},

		"no modules":    {func(r *recording) { r.run.ModuleHashes = nil }, nil, outcome{"acceptance", "", "which code drew the frames (advisory)"}},
		"other modules": {nil, replace(record, `"rendercap":"a`, `"rendercap":"b`), outcome{"acceptance", "", "differs"}},
	}
	var outcomes []outcome
	for name, c := range cases {
		outcomes = append(outcomes, c.outcome)
		t.Run(name, func(t *testing.T) {
			r := sound()
			if c.before != nil {
				c.before(r)
			}
			dir := r.write(t)
			if c.after != nil {
				c.after(t, dir)
			}
			report := must(Path(dir, Options{}))
			report.Results = slices.DeleteFunc(report.Results, func(r Result) bool { return slices.Contains(integrityRules, r.Rule) })
			c.of(t, report)
		})
	}
	eachFails(t, captureRules, append(outcomes, outcome{fail: strings.Join(integrityRules, " ")}))
}

// Each key of a record is renamed in turn, and each plain value replaced.
func TestSchemaRuleAgreesWithAFullValidator(t *testing.T) {
	const name = "render-frame.schema.json"
	compiler := jsonschema.NewCompiler()
	succeed(t, compiler.AddResource(name, must(jsonschema.UnmarshalJSON(bytes.NewReader(must(published.Files.ReadFile(name)))))))
	full := compiler.MustCompile(name)
	r := sound()
	r.keep(adapter.Color, adapter.ID)
	record := must(os.ReadFile(filepath.Join(r.write(t), layout.RecordPath(0))))
	verdicts := map[bool]int{}
	for pattern, edits := range map[string][]string{
		`("\w+"):`:                {`"other"`},
		`":("[^"]*"|[\d.]+|\[\])`: {`null`, `-1`, `0.5`, `4294967296`, `"x"`, `[1]`, `{}`},
		`(\[)\d`:                  {`[0,`},
	} {
		for _, at := range regexp.MustCompile(pattern).FindAllSubmatchIndex(record, -1) {
			for _, edit := range edits {
				data := slices.Concat(record[:at[2]], []byte(edit), record[at[3]:])
				valid := true
				recordSchema().validate(data, func(jsontext.Pointer, string) { valid = false })
				verdicts[valid]++
				if err := full.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(data)))); valid != (err == nil) {
					t.Errorf("%s at byte %d: valid is %v, but the full validator says %v", edit, at[2], valid, err)
				}
			}
		}
	}
	if verdicts[true] == 0 || verdicts[false] == 0 {
		t.Errorf("the edits are one-sided: %v", verdicts)
	}
}
