package font

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// grid returns the size in pixels of a nearly square image of n tiles.
func grid(n, w, h int) (width, height int, err error) {
	columns := min(n, int(math.Ceil(math.Sqrt(float64(n*h)/float64(w)))))
	rows := (n + columns - 1) / columns
	if err := limit.Image(columns*w, rows*h); err != nil {
		return 0, 0, fmt.Errorf("%d glyphs of %dx%d pixels: %w", n, w, h, err)
	}
	return columns * w, rows * h, nil
}

// blankBank returns a bank of white, clear tiles.
func blankBank(width, height int, tile [2]int) *scene.GlyphBank {
	return &scene.GlyphBank{Width: width, Height: height, Tile: tile, Pixels: bytes.Repeat([]byte{0xff, 0xff, 0xff, 0}, width*height)}
}

// tileRow returns the texels of row y of a tile.
func tileRow(b *scene.GlyphBank, tile, y int) []byte {
	w, h := b.Tile[0], b.Tile[1]
	columns := b.Width / w
	return b.Pixels[4*((tile/columns*h+y)*b.Width+tile%columns*w):][:4*w]
}

func putCoverage[T string | []byte](b *scene.GlyphBank, tile int, coverage T) {
	for y := range b.Tile[1] {
		row := tileRow(b, tile, y)
		for x := range b.Tile[0] {
			row[4*x+3] = coverage[y*b.Tile[0]+x]
		}
	}
}

// Extend returns a bank with the tiles of base, and after them white tiles with
// the given coverage, as [Block.Draw] writes it.
func Extend(base *scene.GlyphBank, coverage []string) (*scene.GlyphBank, error) {
	width, height, err := grid(base.Tiles()+len(coverage), base.Tile[0], base.Tile[1])
	if err != nil {
		return nil, err
	}
	b := blankBank(width, height, base.Tile)
	b.Runes = slices.Clip(base.Runes)
	for tile := range base.Tiles() {
		for y := range b.Tile[1] {
			copy(tileRow(b, tile, y), tileRow(base, tile, y))
		}
	}
	for i, alpha := range coverage {
		putCoverage(b, base.Tiles()+i, alpha)
	}
	return b, nil
}
