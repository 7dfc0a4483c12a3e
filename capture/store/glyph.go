package store

import (
	"errors"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// glyphMiss returns the miss that err reports, or nil.
func glyphMiss(err error) *capture.GlyphMiss {
	m, ok := errors.AsType[*scene.GlyphMiss](err)
	if !ok {
		return nil
	}
	out := &capture.GlyphMiss{Phase: m.Phase, Frame: m.Frame, Scene: m.Scene, Layer: m.Layer, Missing: m.Missing}
	for _, r := range m.Resident {
		out.Resident = append(out.Resident, capture.Slot{Slot: r.Slot, Asset: r.Asset})
	}
	return out
}

// layerSlots returns where each drawn layer found its bank.
func layerSlots(layers []adapter.Layer) []capture.Slot {
	var slots []capture.Slot
	for i := range layers {
		slots = append(slots, capture.Slot{Slot: layers[i].Slot, Asset: layers[i].Glyphs})
	}
	return slots
}
