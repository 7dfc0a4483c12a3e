package vulkan

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// codedBank has 3x2 tiles of 4x4 texels. A texel's colour gives its tile, x and y.
func codedBank() *scene.SetGlyphBank {
	b := &scene.GlyphBank{Width: 12, Height: 8, Tile: [2]int{4, 4}}
	for y := range 8 {
		for x := range 12 {
			c := coded(y/4*3+x/4, x%4, y%4)
			b.Pixels = append(b.Pixels, c[:]...)
		}
	}
	return &scene.SetGlyphBank{Asset: 100, GlyphBank: b}
}

func coded(tile, x, y int) [4]byte {
	return [4]byte{byte(40 + 40*tile), byte(3 + 60*x), byte(7 + 80*y), 255}
}

func bound(layers ...scene.LayerData) []scene.Op {
	return []scene.Op{codedBank(), &scene.SetTileScene{Asset: 200, TileScene: &scene.TileScene{Layers: layers}}, &scene.BindScene{Asset: 200}}
}

func TestTilesHaveNoSeamAndNoBleed(t *testing.T) {
	testTiles(t, 29, 23, 2, []int32{0, 4, 2, 5, -1, 1}, []uint8{0, 1, 2, 4, 0, 7})
}

// Only the parts of the frame that have cells are drawn.
func TestSparseTilesLoseNoPixel(t *testing.T) {
	tiles := slices.Repeat([]int32{-1}, 19*13)
	for i, at := range []int{0, 18, 45, 121, 122, 200, 246} {
		tiles[at] = int32(i % 6)
	}
	testTiles(t, 117, 83, 19, tiles, make([]uint8, len(tiles)))
}

func testTiles(t *testing.T, width, height, columns int, tiles []int32, flips []uint8) {
	t.Helper()
	o, rows := rt.Options(width, height, adapter.Color, adapter.ID), len(tiles)/columns
	o.Tonemap, o.Exposure = adapter.TonemapNeutral, 2 // layers take neither
	r := rt.New(t, New(), o)
	r.Do(bound(scene.LayerData{Glyphs: 100, Columns: columns, Tiles: tiles, Flips: flips, LayerProps: scene.LayerProps{ID: new(scene.ObjectID(9))}})...)
	for step := range 3 * 2 * 32 {
		zoom, wrap := []float32{1, 1.075, 3}[step%3], step/3%2 == 1
		scroll := mgl32.Vec2{float32(step/6-20) / 16 / zoom, float32(step/6)/16/zoom - 2}
		if wrap {
			scroll[0] -= 8000
		}
		s := r.Shoot(&scene.UpdateLayer{Asset: 200, LayerProps: scene.LayerProps{Zoom: &zoom, Wrap: &wrap, Scroll: &scroll, Front: new(step%4 == 0)}})
		texel := func(pixel, axis, size int) int {
			at := int(math.Floor((float64(pixel)+0.5+1.0/512)/float64(zoom) + float64(scroll[axis])))
			if wrap {
				return (at%size + size) % size
			}
			return at
		}
		for i := range width * height {
			u, v := texel(i%width, 0, 4*columns), texel(i/width, 1, 4*rows)
			want, id := [4]byte{0, 0, 0, 255}, scene.ObjectID(0)
			if cell := v/4*columns + u/4; u >= 0 && u < 4*columns && v >= 0 && v < 4*rows && tiles[cell] >= 0 {
				x, y := u%4^3*int(flips[cell]&1), v%4^3*int(flips[cell]>>1&1)
				if flips[cell]&4 != 0 {
					x, y = y, x
				}
				want, id = coded(int(tiles[cell]), x, y), 9
			}
			if got := s.Color(i%width, i/width); got != want || s.ID(i%width, i/width) != id {
				t.Fatalf("zoom %v, wrap %v, scroll %v: pixel %d,%d is %v, want %v with id %d", zoom, wrap, scroll, i%width, i/width, got, want, id)
			}
		}
	}
}

func TestLayersGoBehindAndInFrontWithOneDrawEach(t *testing.T) {
	r := rt.New(t, New(), rt.Options(32, 32, adapter.Color, adapter.HDR, adapter.ID))
	r.Do(bound(
		scene.LayerData{Glyphs: 100, Columns: 1, Tiles: []int32{1}, LayerProps: scene.LayerProps{
			ID: new(scene.ObjectID(8)), Front: new(true), Position: &mgl32.Vec2{16, 16}, Opacity: new(float32(0.5)), Color: &mgl32.Vec4{0, 0, 0, 1},
		}},
		scene.LayerData{Glyphs: 100, Columns: 1000, Tiles: make([]int32, 1e6), LayerProps: scene.LayerProps{ID: new(scene.ObjectID(7))}},
	)...)
	s := r.Shoot(rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 2))
	if p := s.Result.Plan; len(p.Batches) != 3 || len(p.Cells) > 100 {
		t.Errorf("%d batches and %d cells", len(p.Batches), len(p.Cells))
	}
	if s.ID(0, 0) != 7 || s.ID(14, 14) != 1 || s.ID(17, 17) != 8 || s.Color(0, 0) != coded(0, 0, 0) || s.Color(17, 17) != [4]byte{188, 188, 188, 255} {
		t.Errorf("ids %d %d %d, colours %v %v", s.ID(0, 0), s.ID(14, 14), s.ID(17, 17), s.Color(0, 0), s.Color(17, 17))
	}
	if s = r.Shoot(&scene.EditTiles{Asset: 200, Layer: 1, At: [2]int{1, 0}, Tiles: []int32{5}}); s.Color(5, 2) != coded(5, 1, 2) {
		t.Errorf("the edited tile shows %v", s.Color(5, 2))
	}
}
