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
	// Font, if not nil, sets the text that the tiles alone cannot show.
	Font *Font `json:"font,omitzero"`

	sealed sealed
	tileOf map[rune]int
}

// Font is what a bank was drawn from. Package font makes it, with the bank.
type Font struct {
	// File is a TTF or OTF file; nil is the embedded Go Mono.
	File []byte `json:"file,omitzero"`
	// Size is in pixels to the em.
	Size float64 `json:"size"`
	// Proportional sets text with the font's advances and kerning, not a character to a cell.
	Proportional bool `json:"proportional,omitzero"`
	// Subset keeps text to the bank's Runes.
	Subset bool `json:"subset,omitzero"`
}

// Has reports whether one of the tiles shows r.
func (b *GlyphBank) Has(r rune) bool {
	tile := b.TileOf(r)
	if len(b.Runes) == 0 {
		return tile >= 0 && tile == int(r)
	}
	return tile >= 0 && b.Runes[tile] == r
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
		// Baselines store the digests of monospaced banks, in which the tiles stand for the font.
		if f := b.Font; f != nil && f.Proportional {
			hashSlice(d, f.File)
			hashSlice(d, []float64{f.Size})
			hashSlice(d, []bool{f.Subset})
		}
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
