package main

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

// lampScene is a lit cube, seen from object 3. Its clip, op 5, has these channels.
func lampScene(t *testing.T, color, channels string) string {
	t.Helper()
	return writeFile(t, "lamp.json", fmt.Sprintf(`{"scenario": 1, "frames": 3, "fps": 4}
{"ops": [{"op": "mesh", "asset": 8, "shape": "cube"}, {"op": "material", "asset": 9, "color": [%s]},
	{"op": "spawn", "id": 1, "mesh": 8, "material": 9}, {"op": "light", "id": 3, "type": "directional"}, {"op": "camera", "parent": 3},
	{"op": "clip", "asset": 2, "channels": [%s]}, {"op": "play", "asset": 2}]}`, color, channels))
}

func TestAnAnimatedMaterialLooksAsOneGivenSo(t *testing.T) {
	t.Parallel()
	got := captured(t, lampScene(t, "1,1,1,1", `{"material": 9, "path": "material.color", "times": [0, 1], "values": [1,0,0,1, 0,1,0,1]}`))
	want := captured(t, lampScene(t, "0.5,0.5,0,1", ""))
	if mustShowSomething(t, got.color(t, 2)); !reflect.DeepEqual(got.color(t, 2), want.color(t, 2)) {
		t.Error("the colour at 0.5 s is not halfway")
	}
	rendercap(t, "check", string(got)).exits(0)
}

func TestDiffBlamesTheClipThatDrivesAProperty(t *testing.T) {
	for path, channel := range map[string]string{
		"material.roughness": `"material": 9, "values": [0.5, 0.%d]`,
		"light.intensity":    `"object": 3, "values": [1, %d]`,
		"camera.fov":         `"object": 3, "values": [45, %d0]`,
	} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			with := func(n int) string {
				return string(captured(t, lampScene(t, "1,1,1,1", fmt.Sprintf(`{"path": %q, "times": [0, 1], `+channel+`}`, path, n))))
			}
			out := rendercap(t, "diff", with(2), with(9)).exits(1).stdout.String()
			_, key, _ := strings.Cut(path, ".")
			mustContain(t, out, key+" animated differently, by delta 0, op 5")
		})
	}
}

func TestFOVWinsOverAnAnimatedCamera(t *testing.T) {
	t.Parallel()
	model := writeFile(t, "zoom.gltf", fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"camera": 0}],
		"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
		"animations": [{"samplers": [{"input": 0, "output": 0}], "channels": [{"sampler": 0,
			"target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}}}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"}],
		"bufferViews": [{"buffer": 0, "byteLength": 8}], "buffers": [{"byteLength": 8, "uri": %q}]}`, dataURI(t, []float32{0, 2})))
	for radians, flags := range map[float64][]string{0.5: {"--camera", "0"}, math.Pi / 2: {"--camera", "0", "--fov", "90"}, math.Pi / 4: nil} {
		projection := captured(t, append(flags, model, "--time", "0.5")...).frameRecord(t, 0).Camera.Projection
		if got := 2 * math.Atan(1/math.Abs(float64(projection[5]))); math.Abs(got-radians) > 1e-4 {
			t.Errorf("%q: the field of view is %v, want %v", flags, got, radians)
		}
	}
}
