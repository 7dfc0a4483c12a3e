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
		if err := s.layOut(len(l.Cells), textCells(*op.Text, l.lineCap)); err != nil {
			return err
		}
		if err := other.setText(*op.Text); err != nil {
			return err
		}
		other.layText()
		other.Revision = s.nextRevision()
	}
	if err := s.checkRoom(l.weight(), other.weight()); err != nil {
		return err
	}
	s.editLayer(layerEdit{asset: op.Asset, layer: l, other: other})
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
	first := len(s.tx.cells)
	s.tx.cells = append(s.tx.cells, make([]Cell, len(op.Tiles))...)
	patch := s.tx.cells[first:]
	if err := packCells(patch, columns, op.Tiles, op.Flips); err != nil {
		return err
	}
	if rows := len(patch) / columns; min(at[0], at[1]) < 0 || at[0] > l.Columns-columns || at[1] > l.Rows-rows {
		return fmt.Errorf("%dx%d tiles at (%d, %d) do not fit in the layer's %dx%d", columns, rows, at[0], at[1], l.Columns, l.Rows)
	}
	s.editLayer(layerEdit{asset: op.Asset, layer: l, patch: patch, at: at, columns: columns, revision: s.nextRevision()})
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

// layerEdit is what a layer is to exchange: a patch of cells and the revision or,
// if there is no patch, its whole self for other. Doing that twice changes nothing.
type layerEdit struct {
	asset AssetID
	layer *Layer
	other Layer

	patch    []Cell
	at       [2]int
	columns  int
	revision uint64
}

// editLayer changes a tile scene, undoably.
func (s *Scene) editLayer(e layerEdit) {
	s.swapLayer(&e)
	s.tx.steps, s.tx.layers = append(s.tx.steps, inLayers), append(s.tx.layers, e)
}

func (s *Scene) swapLayer(e *layerEdit) {
	s.sum.sub(s.hasher.asset(e.asset, s.assets[e.asset]))
	if l := e.layer; e.patch == nil {
		s.weight = s.weight.plus(-1, l.weight()).plus(1, e.other.weight())
		*l, e.other = e.other, *l
	} else {
		l.swapCells(e.at, e.columns, e.patch)
		l.Revision, e.revision = e.revision, l.Revision
	}
	s.sum.add(s.hasher.asset(e.asset, s.assets[e.asset]))
}
