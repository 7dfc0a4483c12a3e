package scene

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"rendercap/internal/limit"
)

// TileScene is a stack of layers, back to front. It is cold: it needs no glyph
// bank until it is bound. Edits change the scene's copy, never this value.
type TileScene struct {
	Layers []LayerData `json:"layers,omitzero"`

	sealed sealed
	built  liveTiles // its text is not laid out
}

// SetTileScene adds or replaces a tile scene. A bound one stays bound.
type SetTileScene struct {
	Asset AssetID `json:"asset"`
	*TileScene
}

// Kind returns "tile_scene".
func (*SetTileScene) Kind() string { return "tile_scene" }

func (op *SetTileScene) apply(s *Scene) error {
	if op.TileScene == nil {
		return errors.New("the tile scene has no content")
	}
	if err := s.layOut(weigh(s.assets[op.Asset]).Cells, op.cells()); err != nil {
		return err
	}
	if err := op.seal(); err != nil {
		return err
	}
	live := &liveTiles{layers: slices.Clone(op.built.layers)}
	if s.journal {
		live.given = op.TileScene
	}
	for i := range live.layers {
		l := &live.layers[i]
		l.Cells, l.Revision = slices.Clone(l.Cells), s.nextRevision()
		if l.IsText {
			l.layText()
		}
	}
	return setAsset(s, op.Asset, live)
}

func (*TileScene) noun() string       { return "tile scene" }
func (t *TileScene) op(id AssetID) Op { return &SetTileScene{id, t} }

// Digest returns the SHA-256 of the content.
func (t *TileScene) Digest() Hash { return t.sealed.sum(t.seal()) }

func (t *TileScene) seal() error { return t.sealed.do(t.build, t.built.hash) }

// cells counts those of every layer.
func (t *TileScene) cells() (n int) {
	for i := range t.Layers {
		l := &t.Layers[i]
		if n += len(l.Tiles); l.Text != nil {
			n += textCells(*l.Text, l.Columns)
		}
	}
	return n
}

func (t *TileScene) build() error {
	if err := cmp.Or(limit.Layers.Check(len(t.Layers)), limit.SceneCells.Check(t.cells())); err != nil {
		return err
	}
	for i := range t.Layers {
		l, err := t.Layers[i].build(i)
		if err != nil {
			return fmt.Errorf("layer %d: %w", i, err)
		}
		t.built.layers = append(t.built.layers, l)
	}
	return nil
}

// liveTiles is a scene's own copy of a tile scene. Unlike other assets it
// changes in place, and only through Scene.editLayer.
type liveTiles struct {
	layers []Layer
	given  *TileScene // kept only for a journal
}

func (*liveTiles) noun() string { return "tile scene" }
func (*liveTiles) seal() error  { return nil }

// Digest equals that of a TileScene with the same layers.
// Every edit calls it, so it keeps to the stack.
func (t *liveTiles) Digest() (sum Hash) {
	var content [512]byte
	h := sha256.New()
	for i := range t.layers {
		h.Write(t.layers[i].appendContent(content[:0]))
	}
	h.Sum(sum[:0])
	return sum
}

func (t *liveTiles) hash(d *digester) {
	for i := range t.layers {
		d.Write(t.layers[i].appendContent(nil))
	}
}

func (t *liveTiles) op(id AssetID) Op {
	layers := make([]LayerData, len(t.layers))
	for i := range t.layers {
		layers[i] = t.layers[i].data()
	}
	return &SetTileScene{id, &TileScene{Layers: layers}}
}

// nextRevision is never rolled back, so no number stands for two contents.
func (s *Scene) nextRevision() uint64 {
	s.revision++
	return s.revision
}
