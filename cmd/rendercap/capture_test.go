package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"rendercap/internal/testkit"
)

const staticBuffers = "color,hdr,depth,normal,id"

func mustShowSomething(t *testing.T, img image.Image) {
	t.Helper()
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if img.At(x, y) != img.At(0, 0) {
				return
			}
		}
	}
	t.Error("the image is one flat colour")
}

func TestCaptureNeedsNoDisplay(t *testing.T) {
	empty := []string{"DISPLAY=", "WAYLAND_DISPLAY=", "XDG_RUNTIME_DIR="}
	for name, env := range map[string][]string{"unset": nil, "empty": empty} {
		t.Run(name, func(t *testing.T) {
			out := newFolder(t)
			p := out.capture(t, "--frames", "2")
			p.Env = slices.DeleteFunc(p.Env, func(v string) bool {
				return slices.ContainsFunc(empty, func(prefix string) bool { return strings.HasPrefix(v, prefix) })
			})
			if noise := p.with(env...).exits(0).stderr.String(); noise != "" {
				t.Errorf("standard error is not a terminal, but got %q", noise)
			}
			mustShowSomething(t, out.color(t, 1))
		})
	}
}

func TestRunsAreEqualAndHoldNoHostPath(t *testing.T) {
	var outs [2]folder
	for i := range outs {
		model := writeFile(t, "model.gltf", triangleModel(t, false, plainMaterial, `"extensionsUsed": ["EXT_unheard_of"],`))
		outs[i] = captured(t, model, "--orbit", "--frames", "8", "--buffers", staticBuffers,
			"--module", "game="+model, "--asset-root", filepath.Dir(model))
		for name, data := range outs[i].files(t) {
			for _, path := range []string{filepath.Dir(filepath.Dir(model)), scratch, testkit.Root(t)} {
				if bytes.Contains(data, []byte(path)) {
					t.Errorf("%s holds the host path %s", name, path)
				}
			}
		}
	}
	mustMatchFrames(t, outs[0], outs[1])
	if !reflect.DeepEqual(outs[0].files(t)["deltas.jsonl"], outs[1].files(t)["deltas.jsonl"]) {
		t.Error("deltas.jsonl differs")
	}
	if reflect.DeepEqual(outs[0].color(t, 0), outs[0].color(t, 1)) {
		t.Error("the orbit does not move the camera")
	}
	mustContain(t, strings.Join(outs[0].run(t).Warnings, "\n"), "EXT_unheard_of")
}

func TestPackedAndInterleavedGiveEqualCaptures(t *testing.T) {
	packed := captured(t, writeFile(t, "model.gltf", triangleModel(t, false, plainMaterial, "")), "--buffers", staticBuffers)
	interleaved := captured(t, writeFile(t, "model.gltf", triangleModel(t, true, plainMaterial, "")), "--buffers", staticBuffers)
	mustShowSomething(t, packed.color(t, 0))
	mustMatchFrames(t, packed, interleaved)
}

func TestFlagsReachThePixelsAndTheRecord(t *testing.T) {
	const unlit = `{"pbrMetallicRoughness": {"baseColorFactor": [0.25, 0, 0.5, 1]}, "extensions": {"KHR_materials_unlit": {}}}`
	model := writeFile(t, "model.gltf", triangleModel(t, false, unlit, `"extensionsUsed": ["KHR_materials_unlit"],`))
	out := captured(t, model, "--size", "33x21", "--eye", "0,0,5", "--tonemap", "none", "--exposure", "1",
		"--background", "0,1,0", "--game-part", "part2", "--module", "game="+model)

	img := out.color(t, 0)
	if size := img.Bounds().Size(); size != image.Pt(33, 21) {
		t.Errorf("the size is %v", size)
	}
	// One stop takes the triangle to 0.5, 0, 1; sRGB takes 0.5 to 187.5.
	middle, corner := color.NRGBAModel.Convert(img.At(16, 10)), color.NRGBAModel.Convert(img.At(0, 0))
	if middle != (color.NRGBA{188, 0, 255, 255}) && middle != (color.NRGBA{187, 0, 255, 255}) || corner != (color.NRGBA{0, 255, 0, 255}) {
		t.Errorf("the triangle is %v and the background %v", middle, corner)
	}

	record := readJSON[struct {
		GamePart string            `json:"game_part"`
		Mission  string            `json:"mission"`
		Modules  map[string]string `json:"module_hashes"`
	}](t, out.path(0, "json"))
	if record.GamePart != "part2" || record.Mission != "model.gltf" || record.Modules["shaders"] == "" {
		t.Errorf("got %+v", record)
	}
	for name, path := range map[string]string{"game": model, "rendercap": executable} {
		if want := fmt.Sprintf("%x", sha256.Sum256(readFile(t, path))); record.Modules[name] != want {
			t.Errorf("module %s has the hash %q, want %s", name, record.Modules[name], want)
		}
	}
}

func TestValidationThatIsOffIsNotClean(t *testing.T) {
	out := newFolder(t)
	mustContain(t, out.capture(t, "--validation", "off", "--frames", "1").exits(0).stdout.String(), "validation off")
	if v := out.run(t).Validation.Startup; v.Enabled || v.ErrorCount != nil {
		t.Errorf("run.json claims %+v", v)
	}
}

func TestOnlyACaptureIsOverwritten(t *testing.T) {
	out := captured(t, "--frames", "3")
	before := out.files(t)
	out.capture(t).fails(exitUsage, string(out), "--overwrite")
	out.capture(t, "--overwrite", "absent.glb").fails(exitUsage, "absent.glb")
	if !reflect.DeepEqual(out.files(t), before) {
		t.Error("a refused run changed the capture")
	}
	out.capture(t, "--overwrite", "--frames", "1").exits(0)
	if after := out.files(t); after["frames/000000.json"] == nil || after["frames/000001.json"] != nil {
		t.Error("--overwrite did not replace the capture")
	}

	other := folder(filepath.Dir(writeFile(t, "notes.txt", "mine")))
	other.capture(t).fails(exitUsage, string(other))
	other.capture(t, "--overwrite").fails(exitUsage, string(other))
	if files := other.files(t); len(files) != 1 || string(files["notes.txt"]) != "mine" {
		t.Errorf("a folder that is no capture now holds %q", files)
	}
}

func TestInterruptLeavesWholeFrames(t *testing.T) {
	out := newFolder(t)
	p := out.capture(t, "--orbit", "--frames", "1000000")
	testkit.Must(t, p.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(out.path(2, "json")); err == nil {
			break
		}
	}
	testkit.Must(t, p.Process.Signal(os.Interrupt))
	p.fails(exitInterrupted, "interrupted")

	run := out.run(t)
	if run.Complete || run.Cause != "interrupted" || len(run.Frames) < 3 {
		t.Fatalf("run.json has complete %v, cause %q and frames %v", run.Complete, run.Cause, run.Frames)
	}
	for frame := range len(run.Frames) {
		mustShowSomething(t, out.color(t, frame))
	}
	// A record and two images a frame, run.json and deltas.jsonl.
	if got, want := len(out.files(t)), 3*len(run.Frames)+2; got != want {
		t.Errorf("the capture has %d files, want %d", got, want)
	}
}
