package font

import (
	"fmt"
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// cell places glyphs in a tile and draws them.
type cell struct {
	size     image.Point         // pixels
	baseline float64             // pixels from the top; whole, which keeps letters' feet sharp
	scale    float64             // pixels to a font unit
	advance  float64             // the widest, in font units
	block    fixed.Rectangle26_6 // the full block's bounds in font units; empty if the font has none

	raster vector.Rasterizer
}

func newCell(f *face, glyphs []glyph, sizePixels float64) (*cell, error) {
	c := &cell{scale: sizePixels / float64(f.em)}
	for _, g := range glyphs {
		c.advance = max(c.advance, g.advance)
	}
	c.baseline = math.Ceil(f.ascent * c.scale)
	c.size = image.Pt(max(1, int(math.Round(c.advance*c.scale))), int(c.baseline+math.Ceil(f.descent*c.scale)))
	if c.size.Y < 1 {
		return nil, fmt.Errorf("the font's ascent %v and descent %v leave no room for a line", f.ascent, f.descent)
	}
	block, _, err := f.load(fullBlock)
	if err != nil {
		return nil, err
	}
	c.block = block.outline.Bounds()
	return c, nil
}

// axis maps font units to pixels in a tile, along x or y.
type axis struct{ scale, offset float64 }

// at rounds the product before adding, so that no CPU fuses the two.
func (a axis) at(v fixed.Int26_6) float64 { return float64(float64(v)*a.scale) + a.offset }

// stretch returns the axis that takes lo and hi to the pixels from and to.
func stretch(lo, hi fixed.Int26_6, from, to float64) axis {
	a := axis{scale: (to - from) / float64(hi-lo)}
	a.offset = from - a.at(lo)
	return a
}

// within squeezes the axis, if it must, to keep lo and hi in a tile's side.
func (a axis) within(lo, hi fixed.Int26_6, side int) axis {
	from, to := max(a.at(lo), 0), min(a.at(hi), float64(side))
	if from >= to || from == a.at(lo) && to == a.at(hi) {
		return a
	}
	return stretch(lo, hi, from, to)
}

// joins reports whether g is a box or block glyph that is stretched to meet its neighbours.
func (c *cell) joins(g glyph) bool {
	return g.char >= firstBox && g.char <= lastBox && !c.block.Empty()
}

// place returns where g goes. Box and block glyphs are stretched as the full
// block must be to fill the tile, so that they join without seams.
func (c *cell) place(g glyph) (x, y axis) {
	w, h := float64(c.size.X), float64(c.size.Y)
	if b := c.block; c.joins(g) {
		return stretch(b.Min.X, b.Max.X, 0, w), stretch(b.Min.Y, b.Max.Y, 0, h)
	}
	ink := g.outline.Bounds()
	x = axis{c.scale, (w - float64(g.advance*c.scale)) / 2}
	y = axis{c.scale, c.baseline}
	return x.within(ink.Min.X, ink.Max.X, c.size.X), y.within(ink.Min.Y, ink.Max.Y, c.size.Y)
}

// fill writes g's coverage to all of dst.
func (c *cell) fill(dst *image.Alpha, g glyph, xAxis, yAxis axis) {
	c.raster.Reset(dst.Rect.Dx(), dst.Rect.Dy())
	for _, s := range g.outline {
		var x, y [len(s.Args)]float32
		for i, p := range s.Args {
			x[i], y[i] = float32(xAxis.at(p.X)), float32(yAxis.at(p.Y))
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			c.raster.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			c.raster.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			c.raster.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			c.raster.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	c.raster.DrawOp = draw.Src
	c.raster.Draw(dst, dst.Rect, image.Opaque, image.Point{})
}
