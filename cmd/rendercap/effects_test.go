package main

import (
	"crypto/sha256"
	"fmt"
	"image/color"
	"reflect"
	"strings"
	"testing"
)

// greenSky is a Radiance file of 2x1 pixels whose radiance is (0, 0.5, 0).
var greenSky = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + strings.Repeat("\x00\x80\x00\x80", 2)

// mirrorBall is a scenario of a white metal sphere; the verb takes more ops.
const mirrorBall = `{"scenario": 1, "tonemap": "none"}
	{"ops": [{"op": "mesh", "asset": 1, "shape": "sphere"}, {"op": "material", "asset": 2, "metallic": 1, "roughness": 0},
		{"op": "spawn", "id": 1, "mesh": 1, "material": 2, "scale": [3, 3, 3]} %s]}
	{"base": 1, "ops": []}`

func TestTheEnvironmentLightsAMirror(t *testing.T) {
	sky := writeFile(t, "sky.hdr", greenSky)
	plain := writeBeside(t, sky, "plain.json", fmt.Sprintf(mirrorBall, ""))
	green := writeBeside(t, sky, "green.json", fmt.Sprintf(mirrorBall, `, {"op": "environment", "file": "sky.hdr"}`))
	centre := func(f folder) color.NRGBA { return color.NRGBAModel.Convert(f.color(t, 0).At(48, 32)).(color.NRGBA) }

	byFlag := captured(t, plain, "--environment", sky)
	// A radiance of 0.5 is 188 in sRGB.
	if c := centre(byFlag); c.R > 8 || c.B > 8 || c.G < 183 || c.G > 193 {
		t.Errorf("the mirror shows %v", c)
	}
	if s := byFlag.run(t).Settings; s.Environment != "sky.hdr" || s.EnvironmentSHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(greenSky))) {
		t.Errorf("run.json has the environment %q, %q", s.Environment, s.EnvironmentSHA256)
	}
	if a, b := byFlag.frameRecord(t, 0), captured(t, green).frameRecord(t, 0); !reflect.DeepEqual(a.PixelArtifact, b.PixelArtifact) || a.SceneHash != b.SceneHash {
		t.Error("the flag and the op give different frames")
	}
	if c := centre(captured(t, green, "--environment", "none")); c != (color.NRGBA{A: 255}) {
		t.Errorf("with no environment, the mirror shows %v", c)
	}
	if got, want := centre(captured(t, green, "--environment", "studio")), centre(captured(t, plain)); got != want {
		t.Errorf("the studio gives %v by the flag and %v by default", got, want)
	}
}

func TestABadEnvironmentIsRefused(t *testing.T) {
	f := newFolder(t)
	f.capture(t, "--environment", "absent.hdr").fails(2, "--environment", "absent.hdr")
	f.capture(t, "--environment", writeFile(t, "cut.hdr", greenSky[:len(greenSky)-3])).fails(2, "--environment", "cut.hdr")
	f.mustNotExist(t)
}

func TestMSAABlendsEdgesAndLeavesIDsAlone(t *testing.T) {
	path := writeFile(t, "tilted.json", `{"scenario": 1, "aa": "msaa", "tonemap": "none", "background": [0, 0, 0]}
		{"ops": [{"op": "mesh", "asset": 1, "shape": "quad"}, {"op": "material", "asset": 2, "unlit": true},
			{"op": "spawn", "id": 1, "mesh": 1, "material": 2, "rotation": [0, 0, 0.07, 1], "scale": [2, 2, 2]}]}`)
	smooth, sharp := captured(t, path), captured(t, path, "--aa", "none")
	// Four samples cover a pixel in one of five degrees.
	for f, want := range map[folder]int{smooth: 5, sharp: 2} {
		img, shades := f.color(t, 0), map[color.Color]bool{}
		for i := range 96 * 64 {
			shades[img.At(i%96, i/96)] = true
		}
		if len(shades) != want {
			t.Errorf("with aa %s, there are %d shades, want %d", f.run(t).Settings.AA, len(shades), want)
		}
	}
	if !reflect.DeepEqual(readFile(t, smooth.path(0, "id.exr")), readFile(t, sharp.path(0, "id.exr"))) {
		t.Error("msaa changed the id buffer")
	}
}

func TestAdditiveParticlesShowOverTheBackground(t *testing.T) {
	f := captured(t, writeFile(t, "glow.json", `{"scenario": 1, "frames": 2, "background": [0, 0, 0]}
		{"ops": [{"op": "fx_create", "id": 1, "rate": 0, "velocity": [0, 0, 0], "size": 2, "additive": true},
			{"op": "fx_emit", "id": 1, "count": 1}]}`))
	if r, _, _, _ := f.color(t, 1).At(48, 32).RGBA(); r < 0x8000 {
		t.Errorf("the centre of a white particle has a red of %#x", r)
	}
}

func TestTheFountainIsRepeatableAndRecordsEveryKind(t *testing.T) {
	f := captured(t, "../../examples/fountain.json", "--frames", "3", "--fps", "4", "--determinism", "--kinds", "all")
	if reflect.DeepEqual(f.color(t, 0), f.color(t, 2)) {
		t.Error("no particle shows")
	}
	if got := f.run(t).Settings.Kinds; len(got) != 3 {
		t.Errorf("run.json has the kinds %q", got)
	}
	mustContain(t, string(readFile(t, f.path(2, "frame-trace.json"))), `"queue_counters"`)
	mustContain(t, string(readFile(t, f.path(0, "fx-lifecycle.jsonl"))), `"fx_create"`)
	if poses := readFile(t, f.path(0, "animation-pose.jsonl")); len(poses) > 0 {
		t.Errorf("nothing plays, but there are poses: %s", poses)
	}
	rendercap(t, "check", string(f)).exits(0)
	rendercap(t, "check", "../../examples/fountain.json").exits(0)
}
