// Package font draws a TrueType or OpenType font into a glyph bank.
package font

import (
	"bytes"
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
	a, err := arrange(ttf, sizePixels, runes)
	if err != nil {
		return nil, err
	}
	return a.draw(), nil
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
	w, h, n := c.size.X, c.size.Y, len(glyphs)
	columns := min(n, int(math.Ceil(math.Sqrt(float64(n*h)/float64(w)))))
	rows := (n + columns - 1) / columns
	if err := limit.Image(columns*w, rows*h); err != nil {
		return nil, fmt.Errorf("%d glyphs of %dx%d pixels: %w", n, w, h, err)
	}
	return &atlas{c, glyphs, columns * w, rows * h}, nil
}

func (a *atlas) draw() *scene.GlyphBank {
	w, h := a.cell.size.X, a.cell.size.Y
	b := &scene.GlyphBank{Width: a.width, Height: a.height, Tile: [2]int{w, h}, Runes: make([]rune, len(a.glyphs))}
	b.Pixels = bytes.Repeat([]byte{0xff, 0xff, 0xff, 0}, a.width*a.height)
	coverage, columns := image.NewAlpha(image.Rect(0, 0, w, h)), a.width/w
	for i, g := range a.glyphs {
		b.Runes[i] = g.char
		a.cell.draw(coverage, g)
		for y := range h {
			row := b.Pixels[4*((i/columns*h+y)*a.width+i%columns*w):]
			for x, alpha := range coverage.Pix[y*w:][:w] {
				row[4*x+3] = alpha
			}
		}
	}
	return b
}
