package font

import (
	"image"
	"math"
)

const (
	// phases is how many places a glyph can take within a texel, from left to right.
	phases = 4
	// reach is how far from its pen a glyph's ink is kept, in ems. It bounds what
	// a damaged outline can cost.
	reach = 6
	// mostHeld is how many texels of drawn glyphs a Typesetter keeps for reuse.
	mostHeld = 1 << 22
)

// shape is a glyph at the bank's size. Its lengths are in texels from the pen,
// which runs along the top of the line.
type shape struct {
	glyph
	step float64         // how far it moves the pen
	ink  image.Rectangle // holds it at every phase
	x, y axis
}

// shape returns r's shape, or nil if the font has no outline for it that can be read.
func (t *Typesetter) shape(r rune) *shape {
	s, known := t.shapes[r]
	if !known {
		if g, found, err := t.face.load(r); found && err == nil {
			s = t.measure(g)
		}
		t.shapes[r] = s
	}
	return s
}

func (t *Typesetter) measure(g glyph) *shape {
	c := t.cell
	s := &shape{glyph: g, step: float64(g.advance * c.scale), x: axis{c.scale, 0}, y: axis{c.scale, c.baseline}}
	if !t.bank.Font.Proportional {
		if t.bank.Has(g.char) || t.face.sameAdvance(g.advance, c.advance) {
			s.x, s.y = c.place(g)
			s.step, s.ink = float64(c.size.X), image.Rectangle{Max: c.size}
			return s
		}
		// A wide glyph or a combining mark, in proportion to the rounded cell.
		s.step = float64(g.advance / max(c.advance, 1) * float64(c.size.X))
	} else if c.joins(g) {
		b := c.block
		if g.char < firstBlock { // a proportional font's lines need not be as large as its blocks
			if cross, _, err := t.face.load(boxCross); err == nil && !cross.outline.Bounds().Empty() {
				b = cross.outline.Bounds()
			}
		}
		s.step = max(1, math.Round(s.step))
		s.x, s.y = stretch(b.Min.X, b.Max.X, 0, s.step), stretch(b.Min.Y, b.Max.Y, 0, float64(c.size.Y))
		s.ink = image.Rect(0, 0, int(s.step), c.size.Y)
	}
	if b := g.outline.Bounds(); s.ink.Empty() && !b.Empty() {
		s.ink = image.Rect(int(math.Floor(s.x.at(b.Min.X))), int(math.Floor(s.y.at(b.Min.Y))),
			int(math.Ceil(s.x.at(b.Max.X)))+1, int(math.Ceil(s.y.at(b.Max.Y))))
	}
	far := int(math.Ceil(reach * t.bank.Font.Size))
	s.ink = s.ink.Intersect(image.Rect(-far, -far, far, far))
	return s
}

type stampKey struct {
	shape *shape
	phase int
}

// stamp is a shape's coverage, row by row over its ink.
type stamp []byte

func (t *Typesetter) stamp(key stampKey) stamp {
	if drawn, ok := t.stamps[key]; ok {
		return drawn
	}
	s := key.shape
	x, y := s.x, s.y
	x.offset += float64(key.phase)/phases - float64(s.ink.Min.X)
	y.offset -= float64(s.ink.Min.Y)
	dst := image.NewAlpha(image.Rectangle{Max: s.ink.Size()})
	t.cell.fill(dst, s.glyph, x, y)
	if t.held += len(dst.Pix); t.held > mostHeld {
		clear(t.stamps)
		t.held = len(dst.Pix)
	}
	t.stamps[key] = dst.Pix
	return dst.Pix
}
