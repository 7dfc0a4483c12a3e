package main

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
)

// slidingModel is a triangle with two clips of 1 s: "right" slides it from x = 0
// to 8, and "up" from y = 0 to 8. Node is more JSON for its node.
func slidingModel(t *testing.T, node string) string {
	t.Helper()
	return writeFile(t, "slide.gltf", fmt.Sprintf(`{"asset": {"version": "2.0"},
		"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0 %s}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
		"animations": [
			{"name": "right", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
			{"name": "up", "samplers": [{"input": 1, "output": 3}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
			{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "byteOffset": 36, "min": [0], "max": [1]},
			{"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3", "byteOffset": 44},
			{"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3", "byteOffset": 68}],
		"bufferViews": [{"buffer": 0, "byteLength": 92}], "buffers": [{"byteLength": 92, "uri": %q}]}`,
		node, dataURI(t, []float32{-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 8, 0})))
}

func TestAnAnimatedModelLooksAsOnePlacedThere(t *testing.T) {
	for name, c := range map[string]struct {
		flags []string
		place string
	}{
		"the first by default": {[]string{"--time", "0.25"}, "2, 0, 0"},
		"by name, looping":     {[]string{"--time", "1.5", "--animation", "up"}, "0, 4, 0"},
		"by index":             {[]string{"--time", "0.25", "--animation", "1"}, "0, 2, 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			view := []string{"--eye", "0,0,15", "--target", "0,0,0"}
			got := captured(t, slices.Concat(c.flags, view, []string{slidingModel(t, "")})...).color(t, 0)
			placed := slidingModel(t, `, "translation": [`+c.place+`]`)
			want := captured(t, append(view, placed, "--animation", "none", "--time", "0.75")...)
			if mustShowSomething(t, got); !reflect.DeepEqual(got, want.color(t, 0)) {
				t.Errorf("the triangle is not at %s", c.place)
			}
			if got := want.run(t).Settings.Animation; got != "none" {
				t.Errorf("run.json has the animation %q", got)
			}
		})
	}
}

func TestOneCameraFramesTheWholeClip(t *testing.T) {
	f := captured(t, slidingModel(t, ""), "--frames", "8", "--fps", "8")
	for frame := range 8 {
		record := f.frameRecord(t, frame)
		if len(record.VisibleObjectIDs) != 1 || !reflect.DeepEqual(record.Camera.View, f.frameRecord(t, 0).Camera.View) {
			t.Errorf("frame %d shows %v from %v", frame, record.VisibleObjectIDs, record.Camera.View)
		}
	}
}

func TestAScenarioPlaysAModelsClipFromWhenItAsks(t *testing.T) {
	model := slidingModel(t, "")
	const start = `{"scenario": 1, "fps": 4, "frames": 4}
		{"ops": [{"op": "camera", "eye": [0, 0, 15]}, {"op": "model", "id": 1, "file": "slide.gltf"}%s]}`
	run := func(name, ops, more string) folder {
		return captured(t, writeBeside(t, model, name, fmt.Sprintf(start, ops)+more))
	}
	played := run("played.json", "", `{"frame": 1, "base": 1, "ops": [{"op": "play", "id": 1, "clip": "up"}]}
		{"frame": 3, "base": 2, "ops": [{"op": "stop_clip", "id": 1}]}`)
	// Frame 2 is a quarter of a second into the clip, and the pose then stays.
	want := run("placed.json", `, {"op": "update", "id": 1, "position": [0, 2, 0]}`, "").color(t, 0)
	for frame, there := range []bool{false, false, true, true} {
		if reflect.DeepEqual(played.color(t, frame), want) != there {
			t.Errorf("frame %d: the triangle should be at y = 2: %v", frame, there)
		}
	}
}

func TestAnAnimationThatIsAbsentIsRefused(t *testing.T) {
	f := newFolder(t)
	f.capture(t, slidingModel(t, ""), "--animation", "2").fails(2, "slide.gltf", `no animation "2"`, `0 "right", 1 "up"`)
	f.capture(t, "--animation", "0").fails(2, "--animation", `"play"`)
	f.mustNotExist(t)
}
