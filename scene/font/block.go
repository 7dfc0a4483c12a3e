package font

import (
	"cmp"
	"image"
	"math"
	"slices"
	"unicode"

	"rendercap/scene"
)

// Block is a layer's text as its font sets it, on a grid of the bank's tiles. A
// glyph may lie across several tiles, and a tile may hold several glyphs.
type Block struct {
	// Grid is in tiles from the layer's top left. It reaches as far as the ink
	// does, so it may begin above the layer or left of it.
	Grid image.Rectangle

	setter *Typesetter
	lines  [][]placed      // each from left to right
	ink    image.Rectangle // holds that of every shape used
}

// placed is a shape whose pen is x texels, and its phase, along a line.
type placed struct {
	stampKey
	x int
}

// Set sets a layer's text. It returns nil if the bank's own tiles show it, one to a cell.
func (t *Typesetter) Set(l *scene.Layer) *Block {
	if !t.needsSetting(l) {
		return nil
	}
	b, size := &Block{setter: t}, t.cell.size
	extent := image.Rect(0, 0, 1, l.Rows*size.Y) // texels
	if !t.bank.Font.Proportional {
		extent.Max.X = l.Columns * size.X
	}
	for row := range slices.Chunk(l.Cells, l.Columns) {
		line, width := t.setLine(row)
		extent.Max.X = max(extent.Max.X, width)
		for _, p := range line {
			b.ink = b.ink.Union(p.shape.ink)
			extent = extent.Union(p.shape.ink.Add(image.Pt(p.x, len(b.lines)*size.Y)))
		}
		b.lines = append(b.lines, line)
	}
	b.Grid = image.Rect(-tilesFor(-extent.Min.X, size.X), -tilesFor(-extent.Min.Y, size.Y),
		tilesFor(extent.Max.X, size.X), tilesFor(extent.Max.Y, size.Y))
	return b
}

func tilesFor(texels, side int) int { return (texels + side - 1) / side }

// setLine places the glyphs of a row that have ink, and returns its width in texels.
func (t *Typesetter) setLine(row []scene.Cell) (line []placed, width int) {
	var pen float64
	var last *shape
	for column, c := range row {
		if c == 0 {
			continue
		}
		if column > 0 && row[column-1] == 0 {
			pen, last = t.tab(pen, column), nil
		}
		r := c.Tile()
		if !t.draws(r) {
			r = unicode.ReplacementChar
		}
		s := t.shape(r)
		if s == nil || !t.draws(r) {
			pen, last = pen+t.stepOf(' '), nil
			continue
		}
		if last != nil && t.bank.Font.Proportional {
			pen += float64(t.face.kern(last.glyph, s.glyph) * t.cell.scale)
		}
		if t.cell.joins(s.glyph) {
			pen = math.Round(pen)
		}
		if pen = max(pen, 0); !s.ink.Empty() {
			at := int(math.Round(pen * phases))
			line = append(line, placed{stampKey{s, at % phases}, at / phases})
		}
		pen, last = pen+s.step, s
	}
	slices.SortStableFunc(line, func(a, b placed) int { return cmp.Compare(a.x, b.x) })
	return line, int(math.Ceil(pen))
}

// stepOf returns how far r moves the pen: a cell, unless a proportional font has it.
func (t *Typesetter) stepOf(r rune) float64 {
	if s := t.shape(r); s != nil && t.bank.Font.Proportional && s.step > 0 {
		return s.step
	}
	return float64(t.cell.size.X)
}

// tab returns the pen after tabs that lead to a column. Columns are a digit wide, and
// text that has run past its stop goes on to the next.
func (t *Typesetter) tab(pen float64, column int) float64 {
	digit := t.stepOf('0')
	stop := float64(scene.TabStop * digit)
	return max(float64(column)*digit, (math.Floor(pen/stop)+1)*stop)
}

// Draw writes the coverage of one tile of the grid to dst, row by row.
func (b *Block) Draw(dst []byte, at image.Point) {
	clear(dst)
	size := b.setter.cell.size
	tile := image.Rectangle{Max: size}.Add(image.Pt(at.X*size.X, at.Y*size.Y))
	first := max(0, (tile.Min.Y-b.ink.Max.Y)/size.Y)
	for row := first; row < len(b.lines) && row*size.Y+b.ink.Min.Y < tile.Max.Y; row++ {
		line := b.lines[row]
		from, _ := slices.BinarySearchFunc(line, tile.Min.X-b.ink.Max.X, func(p placed, x int) int { return cmp.Compare(p.x, x) })
		for _, p := range line[from:] {
			if p.x+b.ink.Min.X >= tile.Max.X {
				break
			}
			ink := p.shape.ink.Add(image.Pt(p.x, row*size.Y))
			if ink.Overlaps(tile) {
				add(&image.Alpha{Pix: dst, Stride: size.X, Rect: tile}, &image.Alpha{Pix: b.setter.stamp(p.stampKey), Stride: ink.Dx(), Rect: ink})
			}
		}
	}
}

// add sums coverage, so that glyphs which meet within a texel leave no seam.
func add(dst, src *image.Alpha) {
	both := dst.Rect.Intersect(src.Rect)
	for y := both.Min.Y; y < both.Max.Y; y++ {
		to := dst.Pix[dst.PixOffset(both.Min.X, y):]
		for x, a := range src.Pix[src.PixOffset(both.Min.X, y):][:both.Dx()] {
			to[x] += min(a, 0xff-to[x])
		}
	}
}
