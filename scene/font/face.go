package font

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Box drawing and block elements: the glyphs that must meet their neighbours.
const (
	firstBox   = '\u2500'
	boxCross   = '\u253c'
	firstBlock = '\u2580'
	lastBox    = '\u259f'
	fullBlock  = '\u2588'
)

var defaultRanges = [][2]rune{{' ', '~'}, {'\u00a0', '\u00ff'}, {firstBox, lastBox}, {utf8.RuneError, utf8.RuneError}}

// face is a parsed font. Its lengths are in font units, y down from the baseline.
type face struct {
	font *sfnt.Font
	buf  sfnt.Buffer
	em   fixed.Int26_6 // asking for this size leaves lengths in font units, unrounded

	ascent, descent float64
}

// glyph is one character's shape, in font units.
type glyph struct {
	char    rune
	index   sfnt.GlyphIndex
	advance float64
	outline sfnt.Segments
}

func parse(ttf []byte) (*face, error) {
	font, err := sfnt.Parse(ttf)
	if err != nil {
		return nil, fmt.Errorf("not a usable TTF or OTF font: %w", err)
	}
	f := &face{font: font, em: fixed.Int26_6(font.UnitsPerEm())}
	m, err := font.Metrics(&f.buf, f.em, xfont.HintingNone)
	if err != nil {
		return nil, fmt.Errorf("the font's metrics: %w", err)
	}
	f.ascent, f.descent = float64(m.Ascent), float64(m.Descent)
	return f, nil
}

// glyphs loads each distinct rune, or the default set if there is none.
func (f *face) glyphs(runes string) ([]glyph, error) {
	wanted := []rune(runes)
	if runes == "" {
		for _, span := range defaultRanges {
			for r := span[0]; r <= span[1]; r++ {
				wanted = append(wanted, r)
			}
		}
	}
	var glyphs []glyph
	seen := map[rune]bool{}
	for _, r := range wanted {
		if seen[r] {
			continue
		}
		seen[r] = true
		g, found, err := f.load(r)
		switch {
		case err != nil:
			return nil, err
		case found:
			glyphs = append(glyphs, g)
		case runes != "":
			return nil, fmt.Errorf("the font has no glyph for %#U", r)
		}
	}
	return glyphs, nil
}

// load returns r's glyph, if the font has one. U+FFFD is always found: the
// font's own missing-glyph shape stands in for it.
func (f *face) load(r rune) (g glyph, found bool, err error) {
	fail := func(err error) (glyph, bool, error) {
		return glyph{}, false, fmt.Errorf("the glyph for %#U: %w", r, err)
	}
	index, err := f.font.GlyphIndex(&f.buf, r)
	if err != nil {
		return fail(err)
	}
	if index == 0 && r != utf8.RuneError {
		return glyph{}, false, nil
	}
	advance, err := f.font.GlyphAdvance(&f.buf, index, f.em, xfont.HintingNone)
	if err != nil {
		return fail(err)
	}
	outline, err := f.font.LoadGlyph(&f.buf, index, f.em, nil)
	if err != nil {
		return fail(err)
	}
	return glyph{r, index, float64(advance), slices.Clone(outline)}, true, nil
}

// kern returns what to add to a's advance if b follows it.
func (f *face) kern(a, b glyph) float64 {
	by, err := f.font.Kern(&f.buf, a.index, b.index, f.em, xfont.HintingNone)
	if err != nil { // which is how a pair without kerning is reported
		return 0
	}
	return float64(by)
}

// sameAdvance allows for the rounding in a monospaced font's widths.
func (f *face) sameAdvance(a, b float64) bool { return math.Abs(a-b) <= float64(f.em)/500 }
