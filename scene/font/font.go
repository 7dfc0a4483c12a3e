// Package font draws a TrueType or OpenType font into a glyph bank, and sets text in it.
package font

import (
	"errors"
	"fmt"
	"image"
	"unicode/utf8"

	"golang.org/x/image/font/gofont/gomono"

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
// runes in order, less repeats, and one that the font lacks is an error, and text
// can show no others. The bank keeps ttf, which must not change.
func Bank(ttf []byte, sizePixels float64, runes string) (*scene.GlyphBank, error) {
	a, err := arrange(ttf, sizePixels, runes)
	if err != nil {
		return nil, err
	}
	b, subset := a.draw(), runes != ""
	if proportional := a.proportional(subset); proportional || !subset {
		b.Font = &scene.Font{File: ttf, Size: sizePixels, Proportional: proportional, Subset: subset}
	}
	return b, nil
}

// Size returns the size in pixels of the image that [Bank] would draw.
func Size(ttf []byte, sizePixels float64, runes string) (width, height int, err error) {
	a, err := arrange(ttf, sizePixels, runes)
	if err != nil {
		return 0, 0, err
	}
	return a.width, a.height, nil
}

// atlas has the glyphs across, then down, in a nearly square image.
type atlas struct {
	face          *face
	cell          *cell
	glyphs        []glyph
	width, height int // pixels
}

func arrange(ttf []byte, sizePixels float64, runes string) (*atlas, error) {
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
	width, height, err := grid(len(glyphs), c.size.X, c.size.Y)
	if err != nil {
		return nil, err
	}
	return &atlas{f, c, glyphs, width, height}, nil
}

func (a *atlas) draw() *scene.GlyphBank {
	b := blankBank(a.width, a.height, [2]int{a.cell.size.X, a.cell.size.Y})
	coverage := image.NewAlpha(image.Rectangle{Max: a.cell.size})
	for i, g := range a.glyphs {
		b.Runes = append(b.Runes, g.char)
		x, y := a.cell.place(g)
		a.cell.fill(coverage, g, x, y)
		putCoverage(b, i, coverage.Pix)
	}
	return b
}

// proportional reports whether a cell for each character would space the glyphs wrongly.
func (a *atlas) proportional(subset bool) bool {
	inked := false // a font for another script may have none of the default glyphs
	for _, g := range a.glyphs {
		if g.char == utf8.RuneError || g.advance == 0 {
			continue
		}
		if !a.face.sameAdvance(g.advance, a.cell.advance) {
			return true
		}
		inked = inked || len(g.outline) > 0
	}
	return !inked && !subset
}
