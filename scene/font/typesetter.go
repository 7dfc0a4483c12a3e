package font

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rendercap/scene"
)

// Typesetter sets the text layers of one bank. It is not safe for concurrent use.
type Typesetter struct {
	bank *scene.GlyphBank
	// The rest is zero for a bank without a font.
	face   *face
	cell   *cell
	shapes map[rune]*shape // nil for a character that cannot be drawn
	stamps map[stampKey]stamp
	held   int // texels in stamps
}

// NewTypesetter reads the bank's font, if it has one. The bank must have its pixels.
func NewTypesetter(bank *scene.GlyphBank) (*Typesetter, error) {
	t := &Typesetter{bank: bank}
	if bank.Font == nil {
		return t, nil
	}
	a, err := arrange(bank.Font.File, bank.Font.Size, string(bank.Runes))
	if err != nil {
		return nil, err
	}
	if size := a.cell.size; bank.Tile != [2]int{size.X, size.Y} {
		return nil, fmt.Errorf("the font's tiles are %dx%d, but the bank's are %dx%d", size.X, size.Y, bank.Tile[0], bank.Tile[1])
	}
	t.face, t.cell, t.shapes, t.stamps = a.face, a.cell, map[rune]*shape{}, map[stampKey]stamp{}
	return t, nil
}

// draws reports whether r is drawn as itself.
func (t *Typesetter) draws(r rune) bool {
	return t.bank.Has(r) || t.face != nil && !t.bank.Font.Subset && t.shape(r) != nil
}

const lackingPhrase = " has no glyph for "

// IsLacking reports whether a run's warning came from [Typesetter.Lacking].
func IsLacking(warning string) bool {
	return strings.HasPrefix(warning, "glyph bank ") && strings.Contains(warning, lackingPhrase)
}

// Lacking returns a warning that names the first few characters of a layer that
// cannot be drawn, or "" if all can.
func (t *Typesetter) Lacking(l *scene.Layer) string {
	const mostNamed = 8
	if !l.IsText {
		return ""
	}
	var names []string
	blank := t.bank.TileOf(unicode.ReplacementChar) < 0 // a space that the bank lacks still looks like one
	for _, c := range l.Cells {
		r := c.Tile()
		if r < 0 || t.draws(r) || blank && unicode.Is(unicode.Zs, r) {
			continue
		}
		if name := fmt.Sprintf("%#U", r); !slices.Contains(names, name) {
			if len(names) == mostNamed {
				names = append(names, "and more")
				break
			}
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("glyph bank %d%s%s", l.Glyphs, lackingPhrase, strings.Join(names, ", "))
}

// needsSetting reports whether l needs more than a tile of the bank in each cell.
func (t *Typesetter) needsSetting(l *scene.Layer) bool {
	if t.face == nil || !l.IsText {
		return false
	}
	return t.bank.Font.Proportional || slices.ContainsFunc(l.Cells, func(c scene.Cell) bool {
		return c != 0 && !t.bank.Has(c.Tile()) && t.draws(c.Tile())
	})
}
