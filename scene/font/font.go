// Package font draws a TrueType or OpenType font into a glyph bank.
package font

import (
	"errors"
	"fmt"
	"image"
	"math"
	"unicode/utf8"

	"golang.org/x/image/font/gofont/gomono"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// MaxSize is the largest font size, in pixels to the em.
const MaxSize = 512

// Bank draws runes from ttf, a TTF or OTF file, at sizePixels to the em. Tiles
// are white, with coverage in alpha. They are as wide as the widest advance and
// as high as the font's ascent plus descent; a narrower glyph is centred.
// Equal arguments give equal bytes.
//
// A nil ttf is the embedded Go Mono. Empty runes means what the font has of
// ASCII, Latin-1, box drawing and blocks, then U+FFFD. Otherwise the tiles are
// runes in order, less repeats, and one that the font lacks is an error.
func Bank(ttf []byte, sizePixels float64, runes string) (*scene.GlyphBank, error) {
	if !(sizePixels >= 1 && sizePixels <= MaxSize) {
		return nil, fmt.Errorf("the font size %v is not in 1 to %d pixels", sizePixels, MaxSize)
	}
	if !utf8.ValidString(runes) {
		return nil, errors.New("the runes are not valid UTF-8")
	}
	if ttf == nil {
		ttf = gomono.TTF
	}
	f, err := parse(ttf)
	if err != nil {
		return nil, err
	}
	glyphs, err := f.glyphs(runes)
	if err != nil {
		return nil, err
	}
	c, err := newCell(f, glyphs, sizePixels)
	if err != nil {
		return nil, err
	}
	return atlas(c, glyphs)
}

// atlas lays the glyphs out across, then down, in a nearly square image.
func atlas(c *cell, glyphs []glyph) (*scene.GlyphBank, error) {
	w, h, n := c.size.X, c.size.Y, len(glyphs)
	columns := min(n, int(math.Ceil(math.Sqrt(float64(n*h)/float64(w)))))
	rows := (n + columns - 1) / columns
	b := &scene.GlyphBank{Width: columns * w, Height: rows * h, Tile: [2]int{w, h}, Runes: make([]rune, n)}
	if err := limit.Image(b.Width, b.Height); err != nil {
		return nil, fmt.Errorf("%d glyphs of %dx%d pixels: %w", n, w, h, err)
	}
	coverage := image.NewAlpha(image.Rect(0, 0, b.Width, b.Height))
	for i, g := range glyphs {
		b.Runes[i] = g.char
		c.draw(coverage, image.Pt(i%columns*w, i/columns*h), g)
	}
	b.Pixels = make([]byte, 0, 4*len(coverage.Pix))
	for _, a := range coverage.Pix {
		b.Pixels = append(b.Pixels, 0xff, 0xff, 0xff, a)
	}
	return b, nil
}
