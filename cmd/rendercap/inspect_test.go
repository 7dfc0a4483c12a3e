package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/cmd/internal/inspect"
	"rendercap/internal/testkit"
)

// inspected runs inspect with no driver to find, and holds its JSON to the schema.
func inspected(t *testing.T, args ...string) (r inspect.Report) {
	t.Helper()
	out := rendercap(t, append([]string{"inspect", "--json"}, args...)...).with("VK_DRIVER_FILES=/none", "VK_ICD_FILENAMES=/none").exits(0).stdout.String()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
	testkit.Must(t, err)
	testkit.Must(t, jsonschema.NewCompiler().MustCompile("../../docs/schema/inspect.schema.json").Validate(doc))
	testkit.Must(t, json.Unmarshal([]byte(out), &r))
	return r
}

func TestInspectModel(t *testing.T) {
	// The triangle's corners are the origin, and 1 along x and y.
	path := writeFile(t, "m.gltf", `{"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_odd", "KHR_materials_variants"],
"extensions": {"KHR_materials_variants": {"variants": [{"name": "night"}]}}, "scenes": [{"nodes": [1]}],
"nodes": [{"name": "sail", "mesh": 0, "scale": [2, 3, 1]}, {"name": "boat", "translation": [10, 0, 0], "children": [0], "camera": 0}],
"cameras": [{"name": "deck", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`)
	r := inspected(t, path)
	m, box := r.Model, inspect.Bounds{Min: [3]float32{10, 0, 0}, Max: [3]float32{12, 3, 0}}
	if *m.Bounds != box || *m.Nodes[1].Bounds != box || m.Nodes[0].Name != "boat" || m.Nodes[1].Parent != 2 ||
		m.Cameras[0].Object != 2 || m.Variants[0] != "night" || len(r.Warnings) != 1 {
		t.Errorf("got %+v", m)
	}
	mustContain(t, rendercap(t, "inspect", path).exits(0).stdout.String(), `    1 "sail" at [10 0 0]`, `0 "deck": fov 57.3`, "EXT_odd")
	rendercap(t, "inspect", path, "--frame", "0").fails(2, "for a capture")
	rendercap(t, "inspect", writeFile(t, "s.json", "{}")).fails(2, "capture a scenario first")
}

func TestInspectPixel(t *testing.T) {
	dir := captured(t, writeFile(t, "s.json", `{"scenario": 1, "size": [32, 24], "frames": 4, "tonemap": "none"}
{"ops": [{"op": "mesh", "asset": 1, "shape": "quad"}, {"op": "material", "asset": 2, "name": "paint", "color": [1, 0, 0], "unlit": true},
  {"op": "spawn", "id": 4000000001, "name": "door", "mesh": 1, "material": 2}, {"op": "spawn", "id": 2}]}
{"frame": 1, "ops": [{"op": "remove", "id": 2}, {"op": "update", "id": 4000000001, "position": [0, 0, 1], "name": "door"}]}
{"frame": 2, "ops": [{"op": "update", "id": 4000000001, "position": [0, 0, 1]}]}
{"frame": 2, "expect": "any", "ops": [{"op": "update", "id": 4000000001, "name": "gate"}, {"op": "remove", "id": 2}]}
{"frame": 3, "ops": [{"op": "update", "id": 4000000001, "visible": false}]}`), "--size", "32x24", "--buffers", "color,hdr,depth,normal,motion,id")
	out := string(dir)

	f := inspected(t, out, "--frame", "2", "--pixel", "16,12").Frame
	got := fmt.Sprint(f.Pixel.Buffers["color"], f.Pixel.Buffers["hdr"], f.Pixel.Buffers["normal"], f.Pixel.Buffers["id"],
		math.Round(1000*float64(f.Pixel.Buffers["depth"][0])), " ", f.Picked.Object.Name, " ", f.Picked.Object.Changed, f.Picked.Draw.Transform[11])
	if want := "[255 0 0 255] [1 0 0 1] [0 0 1] [4000000001] 4000 door frame 1, delta 1, op 1 (update of position) 1"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if g := inspected(t, out, "--frame", "2", "--object", "4000000001").Frame; *g.Picked.Pixels == 0 || g.Pixel.Buffers["id"][0] != 4000000001 {
		t.Errorf("got %+v", g)
	}
	mustContain(t, rendercap(t, "inspect", out, "--frame", "3", "--object", "4000000001").exits(0).stdout.String(), "hidden", "not drawn", `material 2 "paint"`)
	mustContain(t, rendercap(t, "inspect", out, "--pixel", "0,0").exits(0).stdout.String(), "no object is there")
	rendercap(t, "inspect", out, "--frame", "1", "--object", "2").fails(2, "it went in frame 1, delta 1, op 0")
	rendercap(t, "inspect", out, "--pixel", "32,0").fails(2, "0,0 to 31,23")
	rendercap(t, "inspect", out, "--frame", "4").fails(2, "no frame 4")
	testkit.Must(t, os.WriteFile(dir.path(0, "color.png"), readFile(t, dir.path(3, "color.png")), 0o600))
	rendercap(t, "inspect", out, "--pixel", "0,0").fails(2, "does not hold the pixels")
}

// The log has the pose of 2 objects, and leaves out that of 20.
func TestInspectAnimatedObjects(t *testing.T) {
	for _, count := range []int{2, 20} {
		spawns, channels := []string{`{"op": "spawn", "id": 1, "mesh": 1}`}, []string{}
		for id := 1; id <= count; id++ {
			spawns = append(spawns, fmt.Sprintf(`{"op": "spawn", "id": %d}`, id+1))
			channels = append(channels, fmt.Sprintf(`{"object": %d, "path": "translation", "times": [0, 2], "values": [0, 0, 0, 2, 0, 0]}`, id))
		}
		dir := captured(t, writeFile(t, "s.json", fmt.Sprintf(`{"scenario": 1, "size": [32, 24], "frames": 2, "fps": 2}
{"ops": [{"op": "mesh", "asset": 1, "shape": "quad"}, %s, {"op": "clip", "asset": 2, "channels": [%s]}, {"op": "play", "asset": 2}]}`,
			strings.Join(spawns, ","), strings.Join(channels, ","))))
		objects := inspected(t, string(dir), "--frame", "1").Frame.Scene.Objects
		drawn, bare := objects[0], objects[1]
		if drawn.Transform[3] != 0.5 || drawn.Changed.Kind != "spawn" || !slices.Equal(drawn.Animated, []string{"position"}) {
			t.Errorf("of %d, the drawn one is %+v", count, drawn)
		}
		if count == 2 && bare.Transform[3] != 0.5 || count == 20 && (bare.Transform != nil || bare.Fields["position"] != nil) {
			t.Errorf("of %d, one that is not drawn is %+v", count, bare)
		}
	}
}

func TestInspectReleasedCapture(t *testing.T) {
	s := inspected(t, "../internal/compat/testdata/v1/capture", "--frame", "1").Frame.Scene
	i := slices.IndexFunc(s.Objects, func(o inspect.Object) bool { return o.ID == 7 })
	if o := s.Objects[i]; o.Transform[3] != 0.25 || o.Changed.Delta != 3 || len(s.Layers) == 0 {
		t.Errorf("got %+v, and %d layers", o, len(s.Layers))
	}
}
