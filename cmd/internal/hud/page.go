package hud

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// The colours are display values with straight alpha.
var (
	plain  = mgl32.Vec4{0.93, 0.93, 0.93, 1}
	dim    = mgl32.Vec4{0.66, 0.7, 0.74, 1}
	good   = mgl32.Vec4{0.45, 0.85, 0.55, 1}
	accent = mgl32.Vec4{1, 0.82, 0.35, 1}
	bad    = mgl32.Vec4{1, 0.45, 0.4, 1}
	shade  = mgl32.Vec4{0.03, 0.04, 0.06, 0.78}
)

// maxLines keeps one long message from hiding the scene.
const maxLines = 12

type line struct {
	text  string
	color mgl32.Vec4
}

// page gathers the layers of one display. Sizes and places are in pixels from the top left.
type page struct {
	cell, size [2]int
	layers     []scene.LayerData
}

// compose leaves the top left corner alone, since scenes put their own text there.
func (p *page) compose(c *Content, g *graph) {
	var notes []line
	bottom := p.size[1]
	if !c.Quiet {
		if c.Timeline.Frames > 0 {
			bottom -= p.cell[1]
			p.timeline(c.Timeline, bottom)
		}
		if c.Offer != "" && c.Keys == nil {
			p.brief(c)
		} else {
			p.help(c.Keys, p.sidebar(p.statistics(c, g), g), bottom)
		}
		for _, text := range c.Detail {
			notes = append(notes, p.wrap(text, plain)...)
		}
		notes = append(notes, p.wrap(c.Notice, accent)...)
	}
	notes = append(notes, p.wrap(c.Fault, bad)...)
	p.panel(0, bottom-p.cell[1]*len(notes), notes, widest(notes))
}

// brief puts the status and the offer in the top right corner, with any complaint of validation.
func (p *page) brief(c *Content) {
	lines := p.wrap(c.Status, plain)
	if c.Errors+c.Warnings > 0 {
		lines = append(lines, validation(c))
	}
	lines = append(lines, line{c.Offer, dim})
	p.panel(max(p.size[0]-(widest(lines)+2)*p.cell[0], 0), 0, lines, widest(lines))
}

// timeline fills the row of cells at y with a track, which is bright up to a mark at the frame.
func (p *page) timeline(t Timeline, y int) {
	bar := func(bank scene.AssetID, x, columns, height int, color mgl32.Vec4) {
		p.add(scene.LayerData{Glyphs: bank, Columns: columns, Tiles: slices.Repeat([]int32{int32(height)}, columns)}, x, y, color)
	}
	mark := int((float64(t.Frame) + 0.5) / float64(t.Frames) * float64(p.size[0]))
	bar(solidBank, 0, p.size[0]/p.cell[0]+1, p.cell[1]/2, shade)
	bar(solidBank, mark%p.cell[0]-p.cell[0], mark/p.cell[0]+1, p.cell[1]/4, dim)
	bar(solidBank, mark-p.cell[0]/2, 1, p.cell[1]*3/4, accent)
}

// sidebar fills the top right corner with some lines and the graph, and returns its height.
func (p *page) sidebar(above []line, g *graph) int {
	lines := slices.Concat(above, make([]line, graphRows))
	columns := max(widest(lines), graphFrames*barWidth(p.cell)/p.cell[0]+1)
	x := max(p.size[0]-(columns+2)*p.cell[0], 0)
	p.panel(x, 0, lines, columns)
	p.add(scene.LayerData{Glyphs: barBank, Columns: graphFrames, Tiles: g.tiles(p.cell[1])}, x+p.cell[0], len(above)*p.cell[1], good)
	return len(lines) * p.cell[1]
}

func (p *page) statistics(c *Content, g *graph) []line {
	lines := append(p.wrap(c.Status, plain), validation(c))
	if c.Result != nil {
		plan := c.Result.Plan
		lines = append(lines, line{fmt.Sprintf("%d draws  %d batches  %d triangles", len(plan.Draws), len(plan.Batches), triangles(plan)), dim})
	}
	if len(g.times) > 0 {
		lines = append(lines, line{fmt.Sprintf("%.1f ms  worst %.1f  graph to %.0f",
			g.times[len(g.times)-1].Seconds()*1e3, slices.Max(g.times).Seconds()*1e3, g.top().Seconds()*1e3), dim})
	}
	return lines
}

func validation(c *Content) line {
	l := line{fmt.Sprintf("validation: %d errors, %d warnings", c.Errors, c.Warnings), good}
	switch {
	case !c.Validating:
		l = line{"validation off", dim}
	case c.Errors > 0:
		l.color = bad
	case c.Warnings > 0:
		l.color = accent
	}
	return l
}

// triangles counts those of the plan's draws, before clipping.
func triangles(plan *adapter.Plan) (n int) {
	for i := range plan.Draws {
		if d := &plan.Draws[i]; !d.Key.Has(adapter.KeyLines | adapter.KeyPoints) {
			n += int(d.Count / 3 * max(d.Particles, 1))
		}
	}
	return n
}

// help lists the keys on the right, between two heights, in as many columns as that takes.
func (p *page) help(keys []Key, top, bottom int) {
	rows := max((bottom-top)/p.cell[1], 1)
	columns := max((len(keys)+rows-1)/rows, 1)
	parts := slices.Collect(slices.Chunk(keys, max((len(keys)+columns-1)/columns, 1)))
	x := p.size[0]
	for _, part := range slices.Backward(parts) {
		lines := keyLines(part)
		x -= (widest(lines) + 2) * p.cell[0]
		p.panel(x, top, lines, widest(lines))
	}
}

func keyLines(keys []Key) (lines []line) {
	column := 0
	for _, k := range keys {
		column = max(column, utf8.RuneCountInString(k.Keys))
	}
	for _, k := range keys {
		lines = append(lines, line{fmt.Sprintf("%-*s  %s", column, k.Keys, k.Does), dim})
	}
	return lines
}

// panel draws lines on a shade that leaves a cell to each side of some columns.
func (p *page) panel(x, y int, lines []line, columns int) {
	if len(lines) == 0 {
		return
	}
	columns += 2
	solid := slices.Repeat([]int32{int32(p.cell[1])}, columns*len(lines))
	p.add(scene.LayerData{Glyphs: solidBank, Columns: columns, Tiles: solid}, x, y, shade)
	for i := 0; i < len(lines); {
		first, text := i, ""
		for ; i < len(lines) && lines[i].color == lines[first].color; i++ {
			text += lines[i].text + "\n"
		}
		p.add(scene.LayerData{Glyphs: textBank, Text: &text}, x+p.cell[0], y+first*p.cell[1], lines[first].color)
	}
}

func (p *page) add(l scene.LayerData, x, y int, color mgl32.Vec4) {
	l.Position, l.Color, l.Front = &mgl32.Vec2{float32(x), float32(y)}, &color, new(true)
	p.layers = append(p.layers, l)
}

// wrap breaks text to the window's width, at spaces where it can.
func (p *page) wrap(text string, color mgl32.Vec4) (lines []line) {
	columns := max(p.size[0]/p.cell[0]-2, 8)
	for paragraph := range strings.Lines(text) {
		for rest := []rune(strings.TrimSpace(paragraph)); len(rest) > 0 && len(lines) < maxLines; {
			n := min(len(rest), columns)
			for i := n; n < len(rest) && i > columns/2; i-- {
				if rest[i] == ' ' {
					n = i
					break
				}
			}
			lines = append(lines, line{strings.TrimSpace(string(rest[:n])), color})
			rest = rest[n:]
		}
	}
	return lines
}

func widest(lines []line) (columns int) {
	for _, l := range lines {
		columns = max(columns, utf8.RuneCountInString(l.text))
	}
	return columns
}
