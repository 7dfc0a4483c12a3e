package scene

import (
	"cmp"
	"errors"
	"fmt"
)

// UpdateLayer changes a layer of a tile scene, bound or not.
type UpdateLayer struct {
	Asset AssetID `json:"asset"`
	// Layer is an index in the tile scene, from 0.
	Layer  int      `json:"layer"`
	Glyphs *AssetID `json:"glyphs,omitzero"`
	// Text replaces that of a text layer.
	Text *string `json:"text,omitzero"`
	LayerProps
}

// EditTiles replaces a rectangle of a layer's tiles, at a cost in proportion
// to the rectangle.
type EditTiles struct {
	Asset AssetID `json:"asset"`
	Layer int     `json:"layer"`
	// At is the column and row of the rectangle's top left.
	At [2]int `json:"at"`
	// Columns is the rectangle's width; with 0, Tiles are one row.
	Columns int     `json:"columns,omitzero"`
	Tiles   []int32 `json:"tiles"`
	Flips   Flips   `json:"flips,omitzero"`
}

// Kind returns "layer".
func (*UpdateLayer) Kind() string { return "layer" }

// Kind returns "tiles".
func (*EditTiles) Kind() string { return "tiles" }

func (op *UpdateLayer) apply(s *Scene) error {
	l, err := s.layer(op.Asset, op.Layer)
	if err != nil {
		return err
	}
	other := *l
	assign(&other.Glyphs, op.Glyphs)
	if err := op.set(&other); err != nil {
		return err
	}
	if op.Text != nil && !l.IsText {
		return fmt.Errorf("layer %d holds tiles, not text", op.Layer)
	}
	if op.Text != nil && *op.Text != l.text {
		if err := other.setText(*op.Text); err != nil {
			return err
		}
		other.Revision = s.nextRevision()
	}
	s.editLayer(op.Asset, func() { *l, other = other, *l })
	return nil
}

func (op *EditTiles) apply(s *Scene) error {
	l, err := s.layer(op.Asset, op.Layer)
	if err != nil {
		return err
	}
	if l.IsText {
		return errors.New("the layer holds text; set it with the layer op")
	}
	at, columns := op.At, cmp.Or(op.Columns, len(op.Tiles))
	patch, err := makeCells(columns, op.Tiles, op.Flips)
	if err != nil {
		return err
	}
	if rows := len(patch) / columns; min(at[0], at[1]) < 0 || at[0] > l.Columns-columns || at[1] > l.Rows-rows {
		return fmt.Errorf("%dx%d tiles at (%d, %d) do not fit in the layer's %dx%d", columns, rows, at[0], at[1], l.Columns, l.Rows)
	}
	revision := s.nextRevision()
	s.editLayer(op.Asset, func() {
		l.swapCells(at, columns, patch)
		l.Revision, revision = revision, l.Revision
	})
	return nil
}

func (s *Scene) layer(id AssetID, index int) (*Layer, error) {
	t, err := findAsset[*liveTiles](s, id)
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(t.layers) {
		return nil, fmt.Errorf("there is no layer %d; tile scene %d has %d, counted from 0", index, id, len(t.layers))
	}
	return &t.layers[index], nil
}

// editLayer changes a tile scene by calling swap, and calls it again to undo.
func (s *Scene) editLayer(id AssetID, swap func()) {
	edit := func() {
		s.sum.sub(s.hasher.asset(id, s.assets[id]))
		swap()
		s.sum.add(s.hasher.asset(id, s.assets[id]))
	}
	edit()
	s.onRollback(edit)
}
