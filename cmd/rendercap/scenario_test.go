package main

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rendercap/capture"
)

// redQuad is a header and a delta that fill the middle of the picture.
const redQuad = `{"scenario": 1, "size": [8, 8], "fps": 10, "background": [0, 0, 1, 1], "tonemap": "none"}
{"frame": 0, "ops": [
  {"op": "mesh", "asset": 1, "shape": "quad"},
  {"op": "material", "asset": 2, "color": [1, 0, 0, 1], "unlit": true},
  {"op": "spawn", "id": 7, "mesh": 1, "material": 2}]}
`

// textLayer makes bank 100 in slot 3, and binds tile scene 200, which uses it.
const textLayer = `{"frame": 0, "ops": [
  {"op": "tile_scene", "asset": 200, "layers": [{"glyphs": 100, "text": "Hi", "front": true}]},
  {"op": "bind_scene", "asset": 200},
  {"op": "font", "asset": 100, "slot": 3, "size": 16, "runes": "Hi"}]}
`

func scenarioFile(t *testing.T, parts ...string) string {
	return writeFile(t, "level.json", strings.Join(parts, "\n"))
}

func (f folder) frameRecord(t *testing.T, frame int) capture.Record {
	t.Helper()
	return readJSON[capture.Record](t, f.path(frame, "json"))
}

func TestAScenarioRunsAsItsHeaderSaysUnderTheFlags(t *testing.T) {
	out := newFolder(t)
	p := out.capture(t, scenarioFile(t, redQuad, `{"frame": 2, "ops": [{"op": "remove", "id": 7}]}`), "--determinism")
	mustContain(t, p.exits(0).stdout.String(), "3 of 3 frames", "deterministic")
	if s := out.run(t).Settings; s.Size != [2]int{96, 64} || s.FPS != 10 || s.Input != "level.json" || s.InputSHA256 == "" {
		t.Errorf("got %+v", s)
	}
	red, blue := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}
	for frame, want := range []color.NRGBA{red, red, blue} {
		if got := color.NRGBAModel.Convert(out.color(t, frame).At(48, 32)); got != want {
			t.Errorf("frame %d has %v in the middle, want %v", frame, got, want)
		}
	}
}

func TestDeltasThatAreRejected(t *testing.T) {
	const move, fault = `{"op": "update", "id": 7, "position": [1, 0, 0]}`, `{"op": "remove", "id": 8}`
	const bank = `{"op": "glyph_evict", "asset": 100}`
	for name, c := range map[string]struct {
		expect string
		code   int
	}{
		"undeclared":   {"", exitVerdict},
		"declared":     {`"expect": "unknown_object",`, 0},
		"another code": {`"expect": "stale_base",`, exitVerdict},
	} {
		t.Run(name, func(t *testing.T) {
			out := newFolder(t)
			p := out.capture(t, scenarioFile(t, redQuad, textLayer, fmt.Sprintf(`{"frame": 1, %s "ops": [%s, %s, %s]}`, c.expect, move, bank, fault)))
			if c.code == 0 {
				p.exits(0)
			} else {
				p.fails(c.code, "1 rejected delta", "frame 1", "delta 2", "op 2", "unknown_object")
			}
			before, after := out.frameRecord(t, 0), out.frameRecord(t, 1)
			if after.SceneHash != before.SceneHash || after.SceneVersion != 2 || after.PixelArtifact.SHA256 != before.PixelArtifact.SHA256 {
				t.Error("the rejected delta changed the scene or the picture")
			}
			if r := after.RejectedDeltas; len(r) != 1 || r[0].Delta != 2 || r[0].Op != 2 || r[0].Code != "unknown_object" || r[0].Expected != (c.code == 0) {
				t.Errorf("the record has %+v", r)
			}
			if !out.run(t).Complete {
				t.Error("the run did not reach its end")
			}
		})
	}
	newFolder(t).capture(t, scenarioFile(t, redQuad, `{"expect": "any", "ops": [`+move+`]}`)).fails(exitVerdict, "delta 1 applied")
}

func TestAGlyphMissIsFatal(t *testing.T) {
	for phase, c := range map[string]struct {
		ops  string
		want capture.GlyphMiss
	}{
		"bind": {
			`{"op": "tile_scene", "asset": 201, "layers": [{"glyphs": 100, "text": "H"}, {"glyphs": 101, "text": "i"}]}, {"op": "bind_scene", "asset": 201}`,
			capture.GlyphMiss{Scene: 201, Layer: 1, Missing: 101, Resident: []capture.Slot{{Slot: 3, Asset: 100}}},
		},
		"draw": {
			`{"op": "font", "asset": 102, "slot": 3, "size": 8, "runes": "H"}`,
			capture.GlyphMiss{Scene: 200, Layer: 0, Missing: 100, Resident: []capture.Slot{{Slot: 3, Asset: 102}}},
		},
	} {
		t.Run(phase, func(t *testing.T) {
			out, want := newFolder(t), c.want
			want.Phase, want.Frame = phase, 4
			p := out.capture(t, scenarioFile(t, redQuad, textLayer, `{"frame": 4, "ops": [`+c.ops+`]}`), "--frames", "9")
			p.fails(exitGlyphMiss, fmt.Sprintf("glyph bank %d is not resident at %s: frame 4, scene %d, layer %d; resident: %d in slot 3",
				want.Missing, phase, want.Scene, want.Layer, want.Resident[0].Asset))
			run := out.run(t)
			if run.Complete || run.Cause == "" || !reflect.DeepEqual(run.GlyphMiss, &want) || !reflect.DeepEqual(run.Frames, []int{0, 1, 2, 3}) {
				t.Errorf("run.json has complete %v, cause %q, miss %+v and frames %v", run.Complete, run.Cause, run.GlyphMiss, run.Frames)
			}
			if got := len(out.files(t)); got != 3*4+2 || !run.Validation.Shutdown.Clean() {
				t.Errorf("the capture has %d files, and %+v at shutdown", got, run.Validation.Shutdown)
			}
			mustShowSomething(t, out.color(t, 3))
		})
	}
}

func TestMovingABankChangesNothingCanonical(t *testing.T) {
	var outs [2]folder
	for i, slot := range []int{3, 19} {
		move := fmt.Sprintf(`{"frame": 1, "ops": [{"op": "glyph_move", "asset": 100, "slot": %d}]}`, slot)
		outs[i] = captured(t, scenarioFile(t, redQuad, textLayer, move), "--glyph-slots", "20")
		if got := outs[i].frameRecord(t, 1).Diagnostics.Slots; len(got) != 1 || got[0] != (capture.Slot{Slot: slot, Asset: 100}) {
			t.Errorf("the slots are %v, want bank 100 in %d", got, slot)
		}
	}
	mustMatchFrames(t, outs[0], outs[1])
	corner := outs[1].color(t, 1).(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(image.Rect(0, 0, 20, 20))
	mustShowSomething(t, corner)
}

func TestAPlacedModelIsLoggedAsOneOp(t *testing.T) {
	model := writeFile(t, "model.gltf", triangleModel(t, false, plainMaterial, `"extensionsUsed": ["EXT_unheard_of"],`))
	path, err := filepath.Rel(filepath.Dir(filepath.Dir(model)), model)
	if err != nil {
		t.Fatal(err)
	}
	out := captured(t, scenarioFile(t, redQuad, `{"frame": 1, "ops": [{"op": "model", "id": 9, "file": "../`+path+`"}]}`),
		"--asset-root", filepath.Dir(filepath.Dir(model)))
	mustContain(t, string(out.files(t)["deltas.jsonl"]), `"op_count":1,"ops":[{"op":"model","id":9,"file":"../`+path+`","ops":[`)
	mustContain(t, strings.Join(out.run(t).Warnings, "\n"), "EXT_unheard_of")
}
