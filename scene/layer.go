package scene

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
)

// FirstLayerID is the id of a tile scene's first layer, unless it sets one.
const FirstLayerID ObjectID = 4_000_000_000

// Layer is a grid of tiles or text in screen space, as it stands now.
type Layer struct {
	Name string
	// ID is what the layer writes to the id buffer.
	ID     ObjectID
	Glyphs AssetID
	// Front puts the layer over the 3D scene. Wrap repeats it without end.
	Front, Wrap, Hidden, IsText bool
	// Position is in pixels from the frame's top left. Scroll is the texel of
	// the layer that lies there.
	Position, Scroll mgl32.Vec2
	// Zoom is in pixels to a texel.
	Zoom, Opacity float32
	// Color is a linear RGBA tint.
	Color mgl32.Vec4
	// Columns and Rows are at least 1. Cells run across, then down.
	Columns, Rows int
	Cells         []Cell
	// Revision stands for Cells: within one Scene, layers with the same
	// revision have the same cells.
	Revision uint64

	text     string
	lineCap  int     // the columns at which text wraps; 0 is never
	cellsSum hashSum // of the blocks of Cells
}

// LayerProps are the fields of a [Layer] that an op sets; nil leaves one alone.
// A new layer is visible, opaque, untinted and behind the 3D scene, at zoom 1,
// and its id is 4000000000 plus its index.
type LayerProps struct {
	Name     *string     `json:"name,omitzero"`
	ID       *ObjectID   `json:"id,omitzero"`
	Front    *bool       `json:"front,omitzero"`
	Position *mgl32.Vec2 `json:"position,omitzero"`
	Scroll   *mgl32.Vec2 `json:"scroll,omitzero"`
	Zoom     *float32    `json:"zoom,omitzero"`
	Opacity  *float32    `json:"opacity,omitzero"`
	Color    *mgl32.Vec4 `json:"color,omitzero"`
	Wrap     *bool       `json:"wrap,omitzero"`
	Visible  *bool       `json:"visible,omitzero"`
}

// set copies p into l, and checks the result.
func (p *LayerProps) set(l *Layer) error {
	assign(&l.Name, p.Name)
	assign(&l.ID, p.ID)
	assign(&l.Front, p.Front)
	assign(&l.Position, p.Position)
	assign(&l.Scroll, p.Scroll)
	assign(&l.Zoom, p.Zoom)
	assign(&l.Opacity, p.Opacity)
	assign(&l.Color, p.Color)
	assign(&l.Wrap, p.Wrap)
	if p.Visible != nil {
		l.Hidden = !*p.Visible
	}
	switch {
	case l.Glyphs == NoAsset:
		return errors.New("a layer needs a glyph bank")
	case l.ID == 0:
		return errors.New("a layer's id must be above 0")
	case !floats.Finite(l.Position[:]) || !floats.Finite(l.Scroll[:]):
		return errors.New("position and scroll must be finite")
	case !nonNegative(l.Zoom, 1/l.Zoom):
		return errors.New("zoom must be finite and above 0")
	case !nonNegative(l.Color[:]...):
		return errors.New("color must be finite and not negative")
	case !unit(l.Opacity, l.Color[3]):
		return errors.New("opacity and the alpha of color must be from 0 to 1")
	}
	return checkName(l.Name)
}

// LayerData describes a layer of a [TileScene]. It has Tiles or Text.
type LayerData struct {
	// Glyphs names the layer's bank, which need not be loaded yet.
	Glyphs AssetID `json:"glyphs"`
	// Columns is the length of a row of Tiles. Text wraps at it, unless it is 0.
	Columns int `json:"columns,omitzero"`
	// Tiles run across, then down. -1 is empty, and so is one past the bank's last.
	Tiles []int32 `json:"tiles,omitzero"`
	Flips Flips   `json:"flips,omitzero"`
	// Text is UTF-8, a character to a cell. Tab stops are 8 cells apart.
	Text *string `json:"text,omitzero"`
	LayerProps
}

// build checks d and returns the layer that it describes.
func (d *LayerData) build(index int) (Layer, error) {
	l := Layer{ID: FirstLayerID + ObjectID(index), Glyphs: d.Glyphs, Zoom: 1, Opacity: 1, Color: mgl32.Vec4{1, 1, 1, 1}}
	if err := d.set(&l); err != nil {
		return l, err
	}
	if d.Text == nil {
		cells := make([]Cell, len(d.Tiles))
		err := packCells(cells, d.Columns, d.Tiles, d.Flips)
		if err == nil {
			l.setCells(d.Columns, cells)
		}
		return l, err
	}
	if len(d.Tiles) > 0 || len(d.Flips) > 0 {
		return l, errors.New("a layer with text cannot have tiles or flips")
	}
	if d.Columns < 0 {
		return l, fmt.Errorf("columns is %d; it must not be negative", d.Columns)
	}
	l.IsText, l.lineCap = true, d.Columns
	err := l.setText(*d.Text)
	return l, err
}

func (l *Layer) props() LayerProps {
	return LayerProps{
		Name: new(l.Name), ID: new(l.ID), Front: new(l.Front), Position: new(l.Position), Scroll: new(l.Scroll),
		Zoom: new(l.Zoom), Opacity: new(l.Opacity), Color: new(l.Color), Wrap: new(l.Wrap), Visible: new(!l.Hidden),
	}
}

// data returns what builds l again. It shares no memory with the scene.
func (l *Layer) data() LayerData {
	d := LayerData{Glyphs: l.Glyphs, LayerProps: l.props()}
	if l.IsText {
		d.Columns, d.Text = l.lineCap, new(l.text)
		return d
	}
	d.Columns = l.Columns
	d.Tiles, d.Flips = splitCells(l.Cells)
	return d
}

// appendContent appends what stands for l in a hash. It takes the cells by their
// sum, so its cost does not grow with them.
func (l *Layer) appendContent(b []byte) []byte {
	b = appendSlice(b, []int64{int64(l.ID), int64(l.Glyphs), int64(l.Columns), int64(l.Rows), int64(l.lineCap)})
	b = appendSlice(b, []bool{l.Front, l.Wrap, l.Hidden, l.IsText})
	b = appendSlice(b, []mgl32.Vec2{l.Position, l.Scroll, {l.Zoom, l.Opacity}})
	b = appendSlice(b, l.Color[:])
	b = appendSlice(b, []byte(l.Name))
	return appendSlice(b, l.cellsSum[:])
}
