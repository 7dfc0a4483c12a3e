package scene

import (
	"fmt"
	"strings"
)

// BindScene shows a tile scene in place of the one bound. Each of its layers'
// banks must be resident by the end of the delta.
type BindScene struct {
	Asset AssetID `json:"asset"`
}

// UnbindScene leaves no tile scene bound.
type UnbindScene struct{}

// Kind returns "bind_scene".
func (*BindScene) Kind() string { return "bind_scene" }

// Kind returns "unbind_scene".
func (*UnbindScene) Kind() string { return "unbind_scene" }

func (op *BindScene) apply(s *Scene) error {
	s.tx.binds = true
	return (*RestoreBinding)(op).apply(s)
}

func (*UnbindScene) apply(s *Scene) error {
	s.bind(NoAsset)
	return nil
}

func (s *Scene) bind(id AssetID) {
	was := s.bound
	s.wrote(Part{Class: ClassBinding}, "asset")
	s.storeBound(id)
	s.onRollback(func() { s.storeBound(was) })
}

func (s *Scene) storeBound(id AssetID) {
	if s.bound != NoAsset {
		count(s.uses, s.bound, -1)
	}
	if s.bound = id; id != NoAsset {
		count(s.uses, id, 1)
	}
}

// Bound returns the bound tile scene and its layers, back to front, or NoAsset
// and nil. The layers are for reading, until the next delta.
func (s *Scene) Bound() (AssetID, []Layer) {
	if t, ok := s.assets[s.bound].(*liveTiles); ok {
		return s.bound, t.layers
	}
	return NoAsset, nil
}

// ResolveGlyphs finds the bank of one of [Scene.Bound]'s layers, for a draw.
// If the bank is not resident, the error is a *GlyphMiss.
func (s *Scene) ResolveGlyphs(layer int) (slot int, bank *GlyphBank, err error) {
	return s.resolve("draw", layer)
}

func (s *Scene) resolve(phase string, layer int) (int, *GlyphBank, error) {
	_, layers := s.Bound()
	if layer < 0 || layer >= len(layers) {
		return noSlot, nil, fmt.Errorf("there is no bound layer %d", layer)
	}
	id := layers[layer].Glyphs
	slot, ok := s.slots.slotOf[id]
	if !ok {
		return noSlot, nil, &GlyphMiss{Phase: phase, Scene: s.bound, Layer: layer, Missing: id, Resident: s.Resident()}
	}
	return slot, s.assets[id].(*GlyphBank), nil
}

// checkBinding resolves every bound layer.
func (s *Scene) checkBinding() error {
	_, layers := s.Bound()
	for i := range layers {
		if _, _, err := s.resolve("bind", i); err != nil {
			return err
		}
	}
	return nil
}

// GlyphMiss is the fatal error for a layer whose bank is not resident.
type GlyphMiss struct {
	// Phase is "bind" or "draw".
	Phase string `json:"phase"`
	// Frame is for the caller to fill in: a scene knows no frames.
	Frame    int         `json:"frame"`
	Scene    AssetID     `json:"scene"`
	Layer    int         `json:"layer"`
	Missing  AssetID     `json:"missing"`
	Resident []Residency `json:"resident"`
}

func (m *GlyphMiss) Error() string {
	resident := []string{"none"}
	if len(m.Resident) > 0 {
		resident = nil
	}
	for _, r := range m.Resident {
		resident = append(resident, fmt.Sprintf("%d in slot %d", r.Asset, r.Slot))
	}
	return fmt.Sprintf("glyph bank %d is not resident at %s: frame %d, scene %d, layer %d; resident: %s",
		m.Missing, m.Phase, m.Frame, m.Scene, m.Layer, strings.Join(resident, ", "))
}

// RestoreBinding is [BindScene] without the check that the banks are resident,
// which is then left to the draw. A snapshot uses it for a tile scene that has
// lost a bank since it was bound.
type RestoreBinding struct {
	Asset AssetID `json:"asset"`
}

// Kind returns "restore_binding".
func (*RestoreBinding) Kind() string { return "restore_binding" }

func (op *RestoreBinding) apply(s *Scene) error {
	if _, err := findAsset[*liveTiles](s, op.Asset); err != nil {
		return err
	}
	s.bind(op.Asset)
	return nil
}
