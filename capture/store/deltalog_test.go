package store

import (
	"strings"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene"
)

func TestTheLogKeepsLayersAndGroupsButNoPixels(t *testing.T) {
	bank := &scene.GlyphBank{Width: 2, Height: 1, Pixels: make([]byte, 8), Tile: [2]int{1, 1}}
	cube := must(scene.Shape("cube"))
	line := must(appendLogLine(nil, 0, &scene.Delta{Ops: []scene.Op{
		&scene.SetGlyphBank{Asset: 1, Slot: new(3), GlyphBank: bank},
		&scene.SetTileScene{Asset: 2, TileScene: &scene.TileScene{Layers: []scene.LayerData{{Glyphs: 1, Columns: 2, Tiles: []int32{1, -1}}}}},
		&scene.Group{Name: "model", ID: 9, File: "/home/user/duck.glb", Ops: []scene.Op{&scene.SetMesh{Asset: 3, Mesh: cube}}},
	}}, 1, nil))
	testkit.Must(t, validate("delta", line))
	for _, want := range []string{
		`{"op":"glyph_bank","sha256":"` + bank.Digest().String() + `","asset":1,"slot":3,"width":2,"height":1,"tile":[1,1]}`,
		`"layers":[{"glyphs":1,"columns":2,"tiles":[1,-1]`,
		`{"op":"model","id":9,"file":"duck.glb","ops":[{"op":"mesh","sha256":"` + cube.Digest().String() + `","asset":3,"measures":{"vertices":24,"corners":36,"essence":"`,
	} {
		if !strings.Contains(string(line), want) {
			t.Errorf("%s is missing from %s", want, line)
		}
	}
}
