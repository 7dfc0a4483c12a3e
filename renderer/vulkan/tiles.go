package vulkan

import (
	goimage "image"
	"math"
	"slices"

	"rendercap/adapter"
	"rendercap/shaders"
)

// area is a rectangle of pixels.
type area = goimage.Rectangle

// marks says what may be drawn in a tile.
type marks uint8

const (
	markScene marks = 1 << iota
	markBackdrop
	markOverlay
	markLayer // the one that is being planned
)

// mode has a screen pass read only what is marked.
func (m marks) mode() (mode shaders.Mode) {
	if m&markScene == 0 {
		mode |= shaders.ModeBare
	}
	if m&markBackdrop != 0 {
		mode |= shaders.ModeBackdrop
	}
	if m&markOverlay != 0 {
		mode |= shaders.ModeOverlay
	}
	return mode
}

const tileSide = shaders.CoverTile

// tiles holds the marks of each tile of a frame, and the rectangles that have been made of them.
// A pass is drawn only in those, since most of a frame is often empty.
type tiles struct {
	frame   area
	columns int
	marks   []marks
	used    marks // in any tile
	areas   []area
	open    []int // scratch for gather
}

// areas is a range of [tiles.areas], which do not overlap.
type areas struct{ first, count int }

// everywhere is the whole frame, which the slot's data puts before the others.
var everywhere = areas{0, 1}

func (t *tiles) reset(width, height int) {
	t.frame, t.columns, t.areas = goimage.Rect(0, 0, width, height), alignUp(width, tileSide)/tileSide, t.areas[:0]
	count := t.columns * alignUp(height, tileSide) / tileSide
	t.marks = slices.Grow(t.marks[:0], count)[:count]
	clear(t.marks)
	t.used = 0
}

// touched returns the tiles that have a pixel of an area.
func (t *tiles) touched(a area) goimage.Rectangle {
	if a = a.Intersect(t.frame); a.Empty() {
		return a
	}
	return goimage.Rectangle{Min: a.Min.Div(tileSide), Max: a.Max.Add(goimage.Pt(tileSide-1, tileSide-1)).Div(tileSide)}
}

func (t *tiles) mark(a area, m marks) {
	r := t.touched(a)
	t.used |= m
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := t.marks[y*t.columns:][r.Min.X:r.Max.X]
		for x := range row {
			row[x] |= m
		}
	}
}

// gather makes rectangles of the tiles that have one of some marks, and, of those in mask, exactly want.
func (t *tiles) gather(some, mask, want marks) areas {
	first := len(t.areas)
	if t.used&some == 0 || t.used&want != want {
		return areas{1 + first, 0}
	}
	t.open = slices.Grow(t.open[:0], t.columns)[:t.columns] // the last rectangle to start in each column, plus 1
	clear(t.open)
	for y := 0; y*t.columns < len(t.marks); y++ {
		row := t.marks[y*t.columns:][:t.columns]
		for x := 0; x < len(row); x++ {
			from := x
			for x < len(row) && row[x]&some != 0 && row[x]&mask == want {
				x++
			}
			if x == from {
				continue
			}
			a := goimage.Rect(from, y, x, y+1)
			a = area{Min: a.Min.Mul(tileSide), Max: a.Max.Mul(tileSide)}.Intersect(t.frame)
			if i := t.open[from] - 1; i >= 0 && t.areas[i].Max == goimage.Pt(a.Max.X, a.Min.Y) {
				t.areas[i].Max = a.Max
			} else {
				t.areas = append(t.areas, a)
				t.open[from] = len(t.areas)
			}
		}
	}
	return areas{1 + first, len(t.areas) - first}
}

// bounds returns the least rectangle that holds some areas. It is never empty, since that means the whole to a pass.
func (t *tiles) bounds(some areas) area {
	var all area
	for _, a := range t.areas[some.first-1:][:some.count] {
		all = all.Union(a)
	}
	if all.Empty() {
		return goimage.Rect(0, 0, tileSide, tileSide).Intersect(t.frame)
	}
	return all
}

// markLayer marks the tiles in which a layer has a cell that is not empty, and returns them.
// Its cells are pitch pixels apart.
func (t *tiles) markLayer(p *adapter.Plan, l *adapter.Layer, pitch [2]float64, m marks) areas {
	bounds := goimage.Rect(l.Min[0], l.Min[1], l.Max[0], l.Max[1])
	// Among smaller cells the search takes long, and among larger ones a shader may round otherwise.
	if min(pitch[0], pitch[1]) < 4 || max(pitch[0], pitch[1]) > 1024 {
		t.mark(bounds, m)
		return everywhere
	}
	cells := func(tile, axis int) (from, to int) { // under the pixels' centres, give or take a quarter
		start := float64(tile*tileSide) - float64(l.Origin[axis])
		return max(int(math.Floor((start+0.25)/pitch[axis])), 0), max(int(math.Floor((start+tileSide-0.25)/pitch[axis])), 0)
	}
	r := t.touched(bounds)
	t.used |= m | markLayer
	for x := r.Min.X; x < r.Max.X; x++ {
		left, right := cells(x, 0)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			if top, bottom := cells(y, 1); hasCell(p, l, goimage.Rect(left, top, right+1, bottom+1)) {
				t.marks[y*t.columns+x] |= m | markLayer
			}
		}
	}
	own := t.gather(markLayer, 0, 0)
	for i := range t.marks {
		t.marks[i] &^= markLayer
	}
	return own
}

func hasCell(p *adapter.Plan, l *adapter.Layer, cells goimage.Rectangle) bool {
	for y := cells.Min.Y; y < cells.Max.Y; y++ {
		for x := cells.Min.X; x < cells.Max.X; x++ {
			if p.Cells[l.First+y%l.Rows*l.Columns+x%l.Columns].Tile() >= 0 {
				return true
			}
		}
	}
	return false
}
