package scenario_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
	"rendercap/scene/tilefile"
)

func applyOps(o scenario.Options, ops string) (*scene.Scene, error) {
	return applyAll(strings.NewReader(bareHeader+"{\"ops\": [\n"+ops+"]}"), o)
}

func TestOpErrors(t *testing.T) {
	o := scenario.Options{Dir: folderWith(t, map[string]string{"empty": "", "bad.gltf": "\n\n{\"asset\": 1}"})}
	for op, want := range map[string]string{
		`{"op": "spwan", "id": 1}`: `8: /ops/0/op: unknown op "spwan"; did you mean "spawn"?`,
		`{"id": 1, "op": "zzzz"}`:  `17: /ops/0/op: unknown op "zzzz"; want one of camera, mesh,`,
		`{"op": 1}`:                `8: /ops/0/op: want a string`,
		`{"id": 1}`:                `1: /ops/0: the key "op" is missing`,
		`{"op": "clear"}, 3`:       `18: /ops/1: want an object`,
		`{"op": "release"}`:        `1: /ops/0: the key "asset" is missing`,
		`{"op": "update"}`:         `1: /ops/0: the key "id" is missing`,

		`{"op": "update", "id": 1, "postion": [0, 0, 0]}`:         `27: /ops/0/postion: unknown key "postion"; did you mean "position"?`,
		`{"op": "update", "id": 1, "scale": [0, null, 0]}`:        `40: /ops/0/scale/1: null is not allowed`,
		`{"op": "camera", "fov": null}`:                           `25: /ops/0/fov: null is not allowed`,
		`{"op": "update", "id": 1, "scale": [0, 0]}`:              `36: /ops/0/scale: want an array of 3 numbers`,
		`{"op": "spawn", "id": 1, "rotation": [0, 0, 0]}`:         `38: /ops/0/rotation: want an array of 4 numbers`,
		`{"op": "update", "id": -1}`:                              `24: /ops/0/id: want a whole number`,
		`{"op": "material", "asset": 1, "colour": [1, 1, 1]}`:     `32: /ops/0/colour: unknown key "colour"; did you mean "color"?`,
		`{"op": "material", "asset": 1, "color": [1, "1", 1]}`:    `45: /ops/0/color/1: want a number`,
		`{"op": "material", "asset": 1, "color_map": {"uv": 1}}`:  `45: /ops/0/color_map: the key "texture" is missing`,
		`{"op": "light", "id": 1, "color": [1, 1, 1, 0.5]}`:       `35: /ops/0/color: want an array of 3 numbers`,
		`{"op": "tile_scene", "asset": 1, "layers": [{}]}`:        `45: /ops/0/layers/0: the key "glyphs" is missing`,
		`{"op": "mesh", "asset": 1, "shape": "ball"}`:             `37: /ops/0/shape: shape "ball" is not`,
		`{"op": "mesh", "asset": 1, "shape": "quad", "uv0": []}`:  `37: /ops/0/shape: a shape cannot go with`,
		`{"op": "texture", "asset": 1, "image": "a", "width": 1}`: `40: /ops/0/image: an image cannot go with`,
		`{"op": "texture", "asset": 1, "image": "empty"}`:         `40: /ops/0/image: empty: `,
		`{"op": "tile_scene", "asset": 1, "file": "empty"}`:       `42: /ops/0/file: empty: `,
		`{"op": "font", "asset": 1, "size": 9, "file": "empty"}`:  `47: /ops/0/file: empty: `,
		`{"op": "model", "id": 1, "file": "/bad.gltf"}`:           `34: /ops/0/file: /bad.gltf: an absolute path`,
		`{"op": "model", "id": 1, "file": "bad.gltf"}`:            `34: /ops/0/file: ` + filepath.Join(o.Dir, "bad.gltf") + ":3:11: /asset",
	} {
		if _, err := applyOps(o, op); err == nil || !strings.HasPrefix(err.Error(), "s.json:3:"+want) {
			t.Errorf("%s\n got %v\nwant s.json:3:%s", op, err, want)
		}
	}
}

func TestFilesMustExistInsideTheRoot(t *testing.T) {
	dir := folderWith(t, nil)
	for _, op := range []string{
		`{"op": "texture", "asset": 1, "image": "gone"}`,
		`{"op": "glyph_bank", "asset": 1, "image": "gone", "tile": [1, 1]}`,
		`{"op": "tile_scene", "asset": 1, "file": "gone"}`,
		`{"op": "font", "asset": 1, "size": 9, "file": "gone"}`,
		`{"op": "model", "id": 1, "file": "gone"}`,
	} {
		if _, err := applyOps(scenario.Options{Dir: dir}, op); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", op, err)
		}
		_, err := applyOps(scenario.Options{Dir: dir, AssetRoot: t.TempDir()}, op)
		if err == nil || !strings.Contains(err.Error(), "outside the asset root") {
			t.Errorf("%s: %v", op, err)
		}
	}
}

func TestDefaultsColorsAndNulls(t *testing.T) {
	s, err := applyOps(scenario.Options{}, `
		{"op": "material", "asset": 1},
		{"op": "material", "asset": 2, "color": [0.5, 0, 0], "emissive": [2, 0, 0, 1], "roughness": 0},
		{"op": "mesh", "asset": 3, "topology": "points", "positions": [[0, 0, 0], [1, 0, 0]], "colors": [[1, 0, 0], [0, 1, 0]]},
		{"op": "spawn", "id": 1, "mesh": 3, "material": 2, "skin": null, "name": "null"},
		{"op": "update", "id": 1, "material": null},
		{"op": "light", "id": 2, "type": "spot"}`)
	testkit.Must(t, err)
	red := scene.NewMaterial()
	red.Color, red.Emissive, red.Roughness = mgl32.Vec4{0.5, 0, 0, 1}, mgl32.Vec3{2, 0, 0}, 0
	if s.Asset(1).Digest() != scene.NewMaterial().Digest() || s.Asset(2).Digest() != red.Digest() {
		t.Errorf("materials %+v and %+v", s.Asset(1), s.Asset(2))
	}
	if got := s.Asset(3).(*scene.Mesh).Colors; !slices.Equal(got, []mgl32.Vec4{{1, 0, 0, 1}, {0, 1, 0, 1}}) {
		t.Errorf("colours %v", got)
	}
	if o := s.Object(1); o.Mesh != 3 || o.Material != scene.NoAsset {
		t.Errorf("object %+v", o)
	}
	if l := *s.Object(2).Light; l != scene.NewLight(scene.Spot) {
		t.Errorf("light %+v", l)
	}
}

func TestGlyphOpsDecode(t *testing.T) {
	tiles, err := tilefile.Encode(&scene.TileScene{Layers: []scene.LayerData{{Glyphs: 1, Columns: 2, Tiles: []int32{0, 1}}}})
	testkit.Must(t, err)
	s, err := applyOps(scenario.Options{Dir: folderWith(t, map[string]string{"a.tiles": string(tiles)})}, `
		{"op": "font", "asset": 1, "size": 8, "runes": "ab"},
		{"op": "glyph_bank", "asset": 2, "image": "tiles.png", "tile": [8, 8]},
		{"op": "glyph_move", "asset": 1, "slot": 5},
		{"op": "glyph_evict", "asset": 2},
		{"op": "tile_scene", "asset": 3, "file": "a.tiles"},
		{"op": "unbind_scene"},
		{"op": "bind_scene", "asset": 3},
		{"op": "layer", "asset": 3, "layer": 0, "color": [1, 0, 0]},
		{"op": "tiles", "asset": 3, "layer": 0, "at": [1, 0], "tiles": [-1]}`)
	testkit.Must(t, err)
	_, layers := s.Bound()
	if l := layers[0]; l.Color != (mgl32.Vec4{1, 0, 0, 1}) || !slices.Equal(l.Cells, []scene.Cell{1, 0}) {
		t.Errorf("layer %+v", l)
	}
	if got := s.Resident(); !slices.Equal(got, []scene.Residency{{Slot: 5, Asset: 1}}) {
		t.Errorf("resident %v", got)
	}
}

func TestModelPlacement(t *testing.T) {
	const model = `{"asset": {"version": "2.0"}, "extensionsUsed": ["X_unknown"],
		"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "m.bin", "byteLength": 36}]}`
	o := scenario.Options{Dir: folderWith(t, map[string]string{"m.gltf": model, "m.bin": strings.Repeat("\x00", 36)})}
	d, s := scenario.NewDecoder(o), scene.New()
	apply := func(text string) error {
		op, err := d.Op([]byte(text))
		if err == nil {
			_, err = s.Apply(&scene.Delta{Ops: []scene.Op{op}})
		}
		return err
	}
	empty := s.Hash()
	testkit.Must(t, apply(`{"op": "model", "id": 2, "file": "m.gltf", "position": [1, 2, 3]}`))
	testkit.Must(t, apply(`{"op": "model", "id": 20000, "file": "m.gltf", "first_id": 50, "first_asset": 60}`))
	if s.World(1_000_200_000).Col(3) != (mgl32.Vec4{1, 2, 3, 1}) || s.Object(50).Parent != 20000 || s.Asset(60) == nil {
		t.Error("the parts are not where they belong")
	}
	for text, want := range map[string]string{
		`{"op": "model", "id": 20001, "file": "m.gltf"}`:                        `give "first_asset"`,
		`{"op": "model", "id": 40000, "file": "m.gltf"}`:                        `give "first_id"`,
		`{"op": "model", "id": 3, "file": "m.gltf", "first_asset": 2147483647}`: `/first_asset: want 1 to`,
		`{"op": "model", "id": 3, "file": "m.gltf", "first_asset": 60}`:         string(scene.CodeAssetExists),
	} {
		if err := apply(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	testkit.Must(t, apply(`{"op": "remove", "id": 2}`))
	testkit.Must(t, apply(`{"op": "remove", "id": 20000}`))
	if s.Hash() != empty {
		t.Error("removing the models left something behind")
	}
	if w := d.Warnings(); len(w) != 1 || !strings.Contains(w[0], "X_unknown") {
		t.Errorf("warnings %q", w)
	}
}

// A live peer's messages reach the decoder without having been scanned.
func TestDecoderSurvivesBadMessages(t *testing.T) {
	const message = `{"frame": 2, "base": 0, "expect": "any", "ops": [{"asset": 1, "op": "material", "color": [1, 0, 0],
		"color_map": {"texture": 2}}, {"op": "update", "id": 1, "mesh": null}]}`
	d := scenario.NewDecoder(scenario.Options{})
	for n := range len(message) {
		if _, _, err := d.Delta([]byte(message[:n])); err == nil || !strings.Contains(err.Error(), "ends too soon") {
			t.Errorf("%s: %v", message[:n], err)
		}
	}
	frame, delta, err := d.Delta([]byte(message))
	testkit.Must(t, err)
	if frame != 2 || delta.Index != 0 || *delta.Base != 0 || delta.Expect != scene.CodeAny || len(delta.Ops) != 2 {
		t.Errorf("frame %d, %+v", frame, delta)
	}
}
