package capture

import (
	"errors"

	"rendercap/adapter"
	"rendercap/scene"
)

// Slot says where a glyph bank is resident.
type Slot struct {
	Slot  int           `json:"slot" schema:"min=0"`
	Asset scene.AssetID `json:"asset"`
}

// GlyphMiss is the absent glyph bank that ended a run.
type GlyphMiss struct {
	Phase    string        `json:"phase" schema:"enum=bind|draw"`
	Frame    int           `json:"frame" schema:"min=0" doc:"The frame that could not be drawn."`
	Scene    scene.AssetID `json:"scene" doc:"The tile scene."`
	Layer    int           `json:"layer" schema:"min=0" doc:"The layer's place in the tile scene, from 0."`
	Missing  scene.AssetID `json:"missing" doc:"The bank that the layer names."`
	Resident []Slot        `json:"resident"`
}

// glyphMiss returns the miss that err reports, or nil.
func glyphMiss(err error) *GlyphMiss {
	m, ok := errors.AsType[*scene.GlyphMiss](err)
	if !ok {
		return nil
	}
	out := &GlyphMiss{Phase: m.Phase, Frame: m.Frame, Scene: m.Scene, Layer: m.Layer, Missing: m.Missing}
	for _, r := range m.Resident {
		out.Resident = append(out.Resident, Slot{r.Slot, r.Asset})
	}
	return out
}

// layerSlots returns where each drawn layer found its bank.
func layerSlots(layers []adapter.Layer) []Slot {
	var slots []Slot
	for i := range layers {
		slots = append(slots, Slot{layers[i].Slot, layers[i].Glyphs})
	}
	return slots
}
