package scene

import (
	"fmt"
	"unicode/utf8"
)

// GlyphBank is an atlas of equal tiles, which count across the image and then
// down. A scene holds a bank only while it is resident in a slot.
type GlyphBank struct {
	Width  int `json:"width,omitzero"`
	Height int `json:"height,omitzero"`
	// Pixels are 8-bit sRGB RGBA with straight alpha, top row first.
	Pixels []byte `json:"pixels,omitzero"`
	// Tile is the width and height of a tile in texels. They divide the image's.
	Tile [2]int `json:"tile"`
	// Runes gives the code point that each tile shows, for text layers.
	// Without it, a code point is its own tile.
	Runes []rune `json:"runes,omitzero"`

	sealed sealed
	tileOf map[rune]int
}

// Tiles returns how many tiles the bank has.
func (b *GlyphBank) Tiles() int {
	if b.Tile[0] < 1 || b.Tile[1] < 1 {
		return 0
	}
	return (b.Width / b.Tile[0]) * (b.Height / b.Tile[1])
}

// TileOf returns the tile that shows r, else the one for U+FFFD, else -1.
func (b *GlyphBank) TileOf(r rune) int {
	if b.seal() != nil {
		return -1
	}
	for _, r := range [...]rune{r, utf8.RuneError} {
		if tile, ok := b.tileOf[r]; ok {
			return tile
		}
		if len(b.Runes) == 0 && r >= 0 && int(r) < b.Tiles() {
			return int(r)
		}
	}
	return -1
}

func (*GlyphBank) noun() string       { return "glyph bank" }
func (b *GlyphBank) op(id AssetID) Op { return &SetGlyphBank{Asset: id, GlyphBank: b} }

// Digest returns the SHA-256 of the content.
func (b *GlyphBank) Digest() Hash { return b.sealed.sum(b.seal()) }

func (b *GlyphBank) seal() error {
	return b.sealed.do(b.check, func(d *digester) {
		hashSlice(d, []int32{int32(b.Width), int32(b.Tile[0]), int32(b.Tile[1])})
		hashSlice(d, b.Pixels)
		hashSlice(d, b.Runes)
	})
}

func (b *GlyphBank) check() error {
	if err := checkPixels(b.Width, b.Height, b.Pixels); err != nil {
		return err
	}
	if w, h := b.Tile[0], b.Tile[1]; w < 1 || h < 1 || b.Width%w != 0 || b.Height%h != 0 {
		return fmt.Errorf("the %dx%d image does not divide into tiles of %dx%d", b.Width, b.Height, w, h)
	}
	if len(b.Runes) > b.Tiles() {
		return fmt.Errorf("%d runes for only %d tiles", len(b.Runes), b.Tiles())
	}
	b.tileOf = make(map[rune]int, len(b.Runes))
	for i, r := range b.Runes {
		if !utf8.ValidRune(r) {
			return fmt.Errorf("runes[%d] is %d, which is not a character", i, r)
		}
		if first, ok := b.tileOf[r]; ok {
			return fmt.Errorf("runes[%d] and runes[%d] are both %U", first, i, r)
		}
		b.tileOf[r] = i
	}
	return nil
}
