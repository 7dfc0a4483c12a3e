package conformance

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/srgb"
	"rendercap/scene"
)

// A bank has 2 x 2 tiles of tileSide texels, and a sheet 2 x 2 cells.
const (
	tileSide, bankSide = 4, 2 * tileSide
	sheetZoom          = 3
	tileSceneAsset     = 200
)

var (
	sheetTiles = []int32{3, -1, 1, 2}
	sheetFlips = scene.Flips{0, 0, 1, 2}
)

// sheet is a glyph layer with a bank of its own, the asset with its id.
type sheet struct {
	id scene.ObjectID
	// x and y are its top left, in pixels.
	x, y  int
	front bool
	// blue tells one bank's texels from another's.
	blue byte
}

// texel is sRGB, and differs everywhere in the bank. One in each tile is clear.
func (s sheet) texel(x, y int) [4]byte {
	if x%tileSide == 1 && y%tileSide == 1 {
		return [4]byte{}
	}
	return [4]byte{byte(30 * x), byte(30 * y), s.blue, 255}
}

func (s sheet) bank(slot int) scene.Op {
	b := &scene.GlyphBank{Width: bankSide, Height: bankSide, Tile: [2]int{tileSide, tileSide}}
	for i := range bankSide * bankSide {
		texel := s.texel(i%bankSide, i/bankSide)
		b.Pixels = append(b.Pixels, texel[:]...)
	}
	return &scene.SetGlyphBank{Asset: scene.AssetID(s.id), Slot: &slot, GlyphBank: b}
}

// bind returns the ops that show sheets, with their banks in slots from 1.
func bind(sheets ...sheet) []scene.Op {
	var ops []scene.Op
	tiles := new(scene.TileScene)
	for i, s := range sheets {
		ops = append(ops, s.bank(i+1))
		tiles.Layers = append(tiles.Layers, scene.LayerData{
			Glyphs: scene.AssetID(s.id), Columns: 2, Tiles: sheetTiles, Flips: sheetFlips,
			LayerProps: scene.LayerProps{
				ID: &s.id, Front: &s.front, Zoom: new(float32(sheetZoom)), Position: &mgl32.Vec2{float32(s.x), float32(s.y)},
			},
		})
	}
	return append(ops, &scene.SetTileScene{Asset: tileSceneAsset, TileScene: tiles}, &scene.BindScene{Asset: tileSceneAsset})
}

// at returns the linear colour of a pixel, if the sheet covers it.
func (s sheet) at(px, py int) (color mgl32.Vec4, covered bool) {
	x, y := (px-s.x)/sheetZoom, (py-s.y)/sheetZoom
	if px < s.x || py < s.y || x >= 2*tileSide || y >= 2*tileSide {
		return color, false
	}
	cell := y/tileSide*2 + x/tileSide
	tile := int(sheetTiles[cell])
	if tile < 0 {
		return color, false
	}
	within := [2]int{x % tileSide, y % tileSide}
	for axis, v := range within {
		if sheetFlips[cell]>>axis&1 != 0 {
			within[axis] = tileSide - 1 - v
		}
	}
	texel := s.texel(tile%2*tileSide+within[0], tile/2*tileSide+within[1])
	for i, v := range texel {
		color[i] = float32(srgb.Decode(float64(v) / 255))
	}
	return color, texel[3] != 0
}
