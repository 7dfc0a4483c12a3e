package main

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
)

// stage is a scenario with a lit cube that moves for three frames, before a wall.
const stage = `{"scenario": 1, "size": [160, 120], "fps": 200}
{"frame": 0, "ops": [
  {"op": "camera", "eye": [1, 1, 4], "target": [0, 0, 0]},
  {"op": "mesh", "asset": 1, "shape": "cube"},
  {"op": "material", "asset": 2, "name": "brick", "color": [0.8, 0.2, 0.1, 1]},
  {"op": "spawn", "id": 7, "name": "crate", "mesh": 1, "material": 2},
  {"op": "spawn", "id": 8, "mesh": 1, "position": [0, 0, -2], "scale": [3, 2, 0.1]}]}
{"frame": 1, "base": 1, "ops": [{"op": "update", "id": 7, "position": [0.1, 0, 0]}]}
{"frame": 2, "base": 2, "ops": [{"op": "update", "id": 8}, {"op": "update", "id": 7, "position": [0.2, 0, 0]}]}
{"frame": 3, "base": 3, "ops": [{"op": "update", "id": 7, "position": [0.3, 0, 0]}]}
`

// visitor is a person at the window of a validated `rendercap view`.
type visitor struct {
	*xtest.Window
	t            *testing.T
	run          *process
	input, shots string
	taken        int
}

func viewing(t *testing.T, args ...string) *visitor {
	display := xtest.Start(t)
	v := &visitor{t: t, input: writeFile(t, "stage.json", stage), shots: t.TempDir()}
	v.run = rendercap(t, append([]string{"view", v.input, "-o", v.shots, "--validation", "on"}, args...)...).with(display.Env())
	testkit.Must(t, v.run.Start())
	v.Window = display.Window()
	xtest.Eventually(t, "a picture", func() bool { return v.Pixels().NRGBAAt(80, 100).R > 0 })
	return v
}

// shoot presses the capture key, and returns the capture and the visit's frame, which is the capture's frame 0.
func (v *visitor) shoot() (folder, int) {
	v.Key("c")
	v.taken++
	var scenarios []string
	xtest.Eventually(v.t, "a capture", func() bool {
		scenarios, _ = filepath.Glob(filepath.Join(v.shots, "*.json"))
		return len(scenarios) == v.taken
	})
	f := folder(strings.TrimSuffix(scenarios[v.taken-1], ".json"))
	var frame int
	_, err := fmt.Sscanf(filepath.Base(string(f)), "frame-%d", &frame)
	testkit.Must(v.t, err)
	return f, frame
}

// onScreen returns the picture that lies beside a shot.
func onScreen(t *testing.T, shot folder) image.Image {
	img, err := png.Decode(bytes.NewReader(readFile(t, string(shot)+".png")))
	testkit.Must(t, err)
	return img
}

// sees waits until the window shows exactly a picture.
func (v *visitor) sees(what string, want image.Image) {
	v.t.Helper()
	xtest.Eventually(v.t, what, func() bool { return samePicture(v.Pixels(), want) })
}

// leaves checks a clean end, and returns the standard output.
func (v *visitor) leaves() string {
	v.t.Helper()
	out := v.run.exits(0).stdout.String()
	mustContain(v.t, out, "validation clean")
	return out
}

func samePicture(a, b image.Image) bool {
	pixels := func(img image.Image) []byte {
		out := image.NewNRGBA(img.Bounds())
		draw.Draw(out, out.Rect, img, image.Point{}, draw.Src)
		return out.Pix
	}
	return a.Bounds() == b.Bounds() && bytes.Equal(pixels(a), pixels(b))
}

// headless captures an input at its own size.
func headless(t *testing.T, args ...string) folder {
	f := newFolder(t)
	rendercap(t, append([]string{"capture", "-o", string(f), "--validation", "off"}, args...)...).exits(0)
	return f
}

func TestViewShowsWhatCaptureWrites(t *testing.T) {
	v := viewing(t, "--paused", "--aa", "msaa", "--hud=false")
	want := headless(t, v.input, "--aa", "msaa")
	v.sees("frame 0", want.color(t, 0))
	v.Key("period", "period")
	v.sees("frame 2", want.color(t, 2))

	// Each view differs from the others, and none changes the frame.
	views := []image.Image{v.Pixels()}
	for _, key := range []string{"2", "3", "4", "5"} {
		v.Key(key)
		xtest.Eventually(t, "view "+key, func() bool {
			now := v.Pixels()
			return !slices.ContainsFunc(views, func(old image.Image) bool { return samePicture(old, now) })
		})
		views = append(views, v.Pixels())
	}
	v.Key("1", "Tab")
	xtest.Eventually(t, "the display", func() bool {
		now := v.Pixels()
		return !slices.ContainsFunc(views, func(old image.Image) bool { return samePicture(old, now) })
	})

	// With the display on, the shots still hold the frame alone.
	v.Key("p")
	shot, _ := v.shoot()
	v.Click(xtest.Left, image.Pt(85, 60))
	v.Key("Escape")
	mustContain(t, v.leaves(), `object 7 "crate"; material 2 "brick"; pipeline key 10`, "last changed by delta 2, op 1",
		"rendercap capture "+string(shot)+".json")
	for name, got := range map[string]image.Image{
		"screenshot": onScreen(t, folder(strings.TrimSuffix(string(shot), "-2"))), "picture": onScreen(t, shot),
		"capture": shot.color(t, 0), "scenario": headless(t, string(shot)+".json").color(t, 0),
	} {
		if !samePicture(got, want.color(t, 2)) {
			t.Errorf("the %s differs from the headless frame", name)
		}
	}
	if _, err := os.Stat(shot.path(0, "depth.exr")); err == nil {
		t.Error("a view's buffer reached the capture")
	}
	rendercap(t, "check", string(shot), "--strict").exits(0)
}

func TestViewsCaptureEqualsItsReplayUnderTAAWithParticles(t *testing.T) {
	v := viewing(t, "--at", "3", "--hud=false")
	writeBeside(t, v.input, "stage.json", strings.Replace(stage, `{"op": "mesh",`, `{"op": "fx_create", "id": 1, "rate": 900, "size": 3}, {"op": "mesh",`, 1))
	want := headless(t, v.input, "--aa", "taa").color(t, 3)
	v.sees("frame 3", want)
	shot, _ := v.shoot()
	v.Key("Escape")
	v.leaves()
	if !samePicture(onScreen(t, shot), want) {
		t.Error("the picture beside the capture is not the window's")
	}
	rendercap(t, "diff", string(shot), string(headless(t, string(shot)+".json"))).exits(0)
}

func TestViewRecordingReplays(t *testing.T) {
	record := filepath.Join(t.TempDir(), "visit.jsonl")
	v := viewing(t, "--record", record, "--hud=false", "--paused")
	shots := map[int]folder{}
	var last image.Image
	after := func(what string, act func()) {
		t.Helper()
		act()
		f, frame := v.shoot()
		now := onScreen(t, f)
		if last != nil && samePicture(last, now) {
			t.Errorf("%s changed nothing", what)
		}
		shots[frame], last = f, now
	}
	recorded := func(text string) {
		xtest.Eventually(t, text, func() bool { return bytes.Contains(readFile(t, record), []byte(text)) })
	}
	after("a step", func() { v.Key("period") })
	after("orbiting", func() { v.Drag(xtest.Left, image.Pt(80, 60), image.Pt(95, 70)) })
	after("resizing", func() { v.Resize(131, 97); recorded("[131,97]") })
	after("no anti-aliasing", func() { v.Key("t") })
	after("panning", func() { v.Drag(xtest.Right, image.Pt(80, 60), image.Pt(70, 55)) })
	after("zooming", func() { v.Click(xtest.WheelDown, image.Pt(80, 60)) })
	after("flying", func() { v.Key("a") })
	after("msaa", func() { v.Key("t") })
	after("framing", func() { v.Key("f") })
	after("a restart", func() { v.Key("r") })
	after("a reload", func() {
		writeBeside(t, v.input, "stage.json", strings.Replace(stage, "0.8, 0.2", "0.125, 0.9", 1))
		recorded("0.125")
	})
	after("taa", func() { v.Key("t", "space") })
	after("minimising", func() {
		v.Minimize()
		writeBeside(t, v.input, "stage.json", strings.Replace(stage, "0.8, 0.2", "0.0625, 0.1", 1))
		recorded("0.0625")
		v.Restore()
		recorded(`"op":"cut"`)
	})
	after("a pause", func() { v.Key("space", "w") })
	after("a step under taa", func() { v.Key("period") })
	v.sees("the last frame", last)
	testkit.Must(t, v.run.Process.Signal(os.Interrupt))
	v.leaves()

	replay := headless(t, record)
	for frame, shot := range shots {
		if !samePicture(onScreen(t, shot), replay.color(t, frame)) {
			t.Errorf("frame %d of the replay differs", frame)
		}
	}
	if frames := replay.run(t).Frames; !samePicture(last, replay.color(t, len(frames)-1)) {
		t.Error("the replay does not end on the window's last picture")
	}
}

func TestViewSurvivesResizingAndMinimising(t *testing.T) {
	record := filepath.Join(t.TempDir(), "visit.jsonl")
	v := viewing(t, "--record", record, "--loop", "--vsync=false")
	recorded := func(text string, times int) {
		t.Helper()
		xtest.Eventually(t, text, func() bool { return bytes.Count(readFile(t, record), []byte(text)) >= times })
	}
	for i := range 100 {
		width, height := 1+i, 1+i*37%100
		v.Resize(width, height)
		recorded(fmt.Sprintf(`"size":[%d,%d]`, width, height), 1)
		if i%10 == 0 {
			v.Key(strconv.Itoa(1+i/10%6), "t")
		}
	}
	v.Minimize()
	recorded(`"op":"clear"`, bytes.Count(readFile(t, record), []byte(`"op":"clear"`))+5) // deltas still apply
	cuts := bytes.Count(readFile(t, record), []byte(`"op":"cut"`))
	v.Restore()
	recorded(`"op":"cut"`, cuts+1)
	recorded(`"frame":300,`, 1)
	v.Close()
	v.leaves()
}

func TestViewKeepsTheSceneOfABrokenFile(t *testing.T) {
	v := viewing(t, "--aa", "none", "--hud=false", "--paused", "--size", "480x360")
	good := headless(t, v.input, "--size", "480x360", "--frames", "1").color(t, 0)
	v.sees("the scene", good)
	writeBeside(t, v.input, "stage.json", strings.Replace(stage, `"cube"`, `"cub"`, 1))
	xtest.Eventually(t, "the error", func() bool { return !samePicture(v.Pixels(), good) })
	if shot, _ := v.shoot(); !samePicture(shot.color(t, 0), good) {
		t.Error("the scene under the error has changed")
	}
	writeBeside(t, v.input, "stage.json", stage)
	v.sees("the error to go", good)
	v.Close()
	v.leaves()
	mustContain(t, v.run.stderr.String(), "stage.json:4:")
}

func TestViewEndsAfterItsFrames(t *testing.T) {
	run := rendercap(t, "view", "--size", "64x48", "--frames", "3", "--validation", "on").with(xtest.Start(t).Env())
	mustContain(t, run.exits(0).stdout.String(), "3 frames on", "validation clean")
}

func TestViewRefusals(t *testing.T) {
	view := func(args ...string) *process {
		return rendercap(t, append([]string{"view"}, args...)...).with("DISPLAY=", "WAYLAND_DISPLAY=")
	}
	view().fails(exitEnvironment, "rendercap capture")
	view("missing.glb").fails(exitUsage, "missing.glb")
	view("--export", "engine-native").fails(exitUsage, "--record")
	view("--adapter", "debug").fails(exitUsage, "--adapter vulkan")
	kept := writeFile(t, "kept.jsonl", stage)
	view("--record", kept).fails(exitUsage, "--overwrite")
	view(kept, "--record", kept, "--overwrite").fails(exitUsage, "is an input")
}
