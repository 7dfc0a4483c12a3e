package workload

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

const (
	tileSide = 16 // texels
	bankSide = 8  // tiles
)

// tiles is three square layers of at least n cells each. In every frame all
// scroll, and a patch of the hindmost is rewritten.
func tiles(n int) script {
	const bankAsset, sceneAsset, layers = 1, 2, 3
	side := int(math.Ceil(math.Sqrt(float64(n))))
	random := rand.New(rand.NewPCG(1, 1))
	stack, scrolls := &scene.TileScene{}, make([]mgl32.Vec2, layers)
	var s script
	for i := range layers {
		cells := make([]int32, side*side)
		for c := range cells {
			// The layers in front are sparse, so that all show.
			if cells[c] = random.Int32N(bankSide * bankSide); random.IntN(1+3*i) > 0 {
				cells[c] = -1
			}
		}
		stack.Layers = append(stack.Layers, scene.LayerData{
			Glyphs: bankAsset, Columns: side, Tiles: cells, LayerProps: scene.LayerProps{Wrap: new(true)},
		})
		s.step = append(s.step, &scene.UpdateLayer{Asset: sceneAsset, Layer: i, LayerProps: scene.LayerProps{Scroll: &scrolls[i]}})
	}
	s.setup = []scene.Op{
		&scene.SetGlyphBank{Asset: bankAsset, GlyphBank: bank()},
		&scene.SetTileScene{Asset: sceneAsset, TileScene: stack},
		&scene.BindScene{Asset: sceneAsset},
	}

	width := min(side, 16)
	patch := &scene.EditTiles{Asset: sceneAsset, Columns: width, Tiles: make([]int32, width*width)}
	s.step = append(s.step, patch)
	s.advance = func(time float64) {
		for i := range scrolls {
			scrolls[i] = mgl32.Vec2{60, 30}.Mul(float32(time) * float32(i+1))
		}
		patch.At = [2]int{random.IntN(side - width + 1), random.IntN(side - width + 1)}
		for c := range patch.Tiles {
			patch.Tiles[c] = random.Int32N(bankSide * bankSide)
		}
	}
	return s
}

// bank returns tiles of different colours, each a disc on a translucent ground.
func bank() *scene.GlyphBank {
	const side, centre = tileSide * bankSide, (tileSide - 1) / 2.0
	b := &scene.GlyphBank{Width: side, Height: side, Tile: [2]int{tileSide, tileSide}}
	for i := range side * side {
		x, y, alpha := i%side, i/side, byte(255)
		if math.Hypot(float64(x%tileSide)-centre, float64(y%tileSide)-centre) > centre {
			alpha = 64
		}
		b.Pixels = append(b.Pixels, byte(30+30*(x/tileSide)), byte(30+30*(y/tileSide)), 140, alpha)
	}
	return b
}
