package debug

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

// nudge, in pixels, settles a centre on a texel's edge as shaders/layer.frag does.
const nudge = 1.0 / 512

// drawLayer draws a glyph layer from the bank in its slot.
func (e *Engine) drawLayer(p *adapter.Plan, d *adapter.Draw) error {
	l, c := &p.Layers[d.Layer], &e.canvas
	if l.Slot >= len(e.glyphSlots) || e.glyphSlots[l.Slot] != l.Glyphs {
		return fmt.Errorf("glyph bank %d was not committed to slot %d", l.Glyphs, l.Slot)
	}
	bank, err := committed[*scene.GlyphBank](e, "glyph bank", l.Glyphs)
	if err != nil {
		return err
	}
	// under returns the window's cell under a pixel's centre, and the texel within it.
	under := func(axis, pixel, cells int) (cell, texel int) {
		at := int(min(max((float32(pixel)+0.5-l.Origin[axis]+nudge)/l.Zoom, 0), 1<<30))
		return at / bank.Tile[axis] % cells, at % bank.Tile[axis]
	}
	tint := floats.Premultiplied(l.Color)
	for y := l.Min[1]; y < l.Max[1]; y++ {
		row, v := under(1, y, l.Rows)
		for x := l.Min[0]; x < l.Max[0]; x++ {
			column, u := under(0, x, l.Columns)
			cell := p.Cells[l.First+row*l.Columns+column]
			if cell.Tile() < 0 {
				continue
			}
			if color := texel(bank.Pixels, glyphTexel(bank, cell, u, v)); color[3] > 0 {
				blend(c.display, y*c.Width+x, tinted(floats.Premultiplied(color), tint))
				c.ids[y*c.Width+x] = d.Object
			}
		}
	}
	return nil
}

// glyphTexel returns which of a bank's texels a cell shows at (u, v) within it.
func glyphTexel(bank *scene.GlyphBank, cell scene.Cell, u, v int) int {
	width, height := bank.Tile[0], bank.Tile[1]
	if cell&scene.CellFlipX != 0 {
		u = width - 1 - u
	}
	if cell&scene.CellFlipY != 0 {
		v = height - 1 - v
	}
	if cell&scene.CellFlipDiagonal != 0 {
		u, v = (2*v+1)*width/(2*height), (2*u+1)*height/(2*width)
	}
	tile, columns := int(cell.Tile()), bank.Width/width
	return (tile/columns*height+v)*bank.Width + tile%columns*width + u
}
