package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"syscall"
	"testing"

	"rendercap/capture"
	"rendercap/internal/testkit"
)

const captureRequest = `{"type": "frame", "capture": true}`

func TestServeRecordingReplaysIdentically(t *testing.T) {
	t.Parallel()
	live, file := newFolder(t), filepath.Join(t.TempDir(), "run.jsonl")
	c := piped(t, "-o", string(live), "--record", file, "--aa", "taa", "--validation", "on", "--asset-root", "../../examples")
	c.greet(`{"type": "hello", "protocol": 1, "header": {"scenario": 1, "fps": 24, "exposure": 1, "buffers": ["color", "motion"]}}`)
	c.applies(`{` + redQuadOps + `}`)
	c.draws(captureRequest)
	c.rejects(`{"ops": [{"op": "texture", "asset": 3, "image": "absent.png"}]}`)
	c.rejects(`{"base": 0, "ops": []}`)
	c.applies(`{"ops": [{"op": "update", "id": 7, "position": [0.3, 0, 0]}]}`)
	c.draws(captureRequest)
	c.applies(`{"type": "snapshot", ` + redQuadOps + `}`)
	c.applies(`{"base": 3, "ops": [{"op": "glyph_bank", "asset": 100, "image": "tiles.png", "tile": [8, 8]},
		{"op": "tile_scene", "asset": 200, "layers": [{"glyphs": 100, "columns": 2, "tiles": [0, 1]}]},
		{"op": "bind_scene", "asset": 200}]}`)
	for range 3 {
		c.draws(captureRequest)
	}
	c.leaves()
	replay := newFolder(t)
	rendercap(t, "capture", file, "-o", string(replay), "--validation", "on").exits(0)
	mustMatchFrames(t, live, replay)
	rendercap(t, "check", string(live)).exits(0)
}

func TestServeRecordsWhatFlagsDo(t *testing.T) {
	t.Parallel()
	live, file := newFolder(t), filepath.Join(t.TempDir(), "run.jsonl")
	c := piped(t, "--adapter", "debug", "-o", string(live), "--record", file, "--orbit", "--frames", "3", "--environment", "none")
	c.greet(plainHello)
	for frame := range 3 {
		c.applies(fmt.Sprintf(`{"type": "snapshot", "base": %d, %s}`, frame, redQuadOps))
		c.draws(captureRequest)
	}
	c.exits(0)
	replay := newFolder(t)
	rendercap(t, "capture", file, "-o", string(replay), "--adapter", "debug").exits(0)
	for frame := range 3 {
		a, b := readJSON[capture.Record](t, live.path(frame, "json")), readJSON[capture.Record](t, replay.path(frame, "json"))
		if a.SceneHash != b.SceneHash || *a.PixelArtifact != *b.PixelArtifact {
			t.Errorf("frame %d differs", frame)
		}
	}
	if bytes.Equal(readFile(t, live.path(0, "color.png")), readFile(t, live.path(1, "color.png"))) {
		t.Error("the camera did not orbit")
	}
}

func TestServeRecordingOutlivesAKill(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.jsonl")
	c := piped(t, "--adapter", "null", "--record", file)
	c.greet(plainHello)
	c.draws(`{"type": "frame"}`)
	c.applies(`{` + redQuadOps + `}`)
	want := c.status().SceneHash
	testkit.Must(t, c.Process.Signal(syscall.SIGKILL))
	c.exits(-1)
	replay := newFolder(t)
	rendercap(t, "capture", file, "-o", string(replay), "--adapter", "debug").exits(0)
	if r := readJSON[capture.Record](t, replay.path(1, "json")); fmt.Sprint(r.SceneHash) != want || r.PixelArtifact == nil {
		t.Errorf("the replay has the hash %v and the pixels %v; want %s", r.SceneHash, r.PixelArtifact, want)
	}
}

func TestServeGlyphMissIsFatalAndReplays(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.jsonl")
	p := fed(t, plainHello+`{"type": "frame"} {"ops": [
		{"op": "tile_scene", "asset": 200, "layers": [{"glyphs": 100, "columns": 1, "tiles": [0]}]},
		{"op": "bind_scene", "asset": 200}]}`, "--adapter", "null", "--record", file).exits(exitGlyphMiss)
	mustContain(t, p.stdout.String(), `"code":"glyph_miss"`, `"fatal":true`)
	newFolder(t).capture(t, file, "--adapter", "null", "--validation", "off").exits(exitGlyphMiss)
}

func TestServePlaysAScenarioAsCaptureDoes(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"demo.json", "rejected-delta.json", "fountain.json"} {
		path, live, want := filepath.Join("../../examples", name), newFolder(t), newFolder(t)
		flags := []string{
			"--adapter", "debug", "--validation", "off", "--aa", "none", "--frames", "5",
			"--mission", "m", "--fov", "60", "--asset-root", "../../examples",
		}
		fed(t, string(readFile(t, path)), append(flags, "-o", string(live))...).exits(0)
		want.capture(t, append(flags, path)...).exits(0)
		mustMatchFrames(t, live, want)
	}
}

func TestServeInterrupted(t *testing.T) {
	t.Parallel()
	out := newFolder(t)
	c := piped(t, "--adapter", "null", "-o", string(out))
	c.greet(plainHello)
	c.draws(captureRequest)
	testkit.Must(t, c.Process.Signal(syscall.SIGINT))
	c.fails(exitInterrupted, "interrupted")
	if run := out.run(t); run.Complete || len(run.Frames) != 1 {
		t.Errorf("got %+v", run)
	}
}
