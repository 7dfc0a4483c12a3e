package debug

import "rendercap/adapter"

// stage is one walk over a frame's draws. The order is the Vulkan engine's.
type stage int

const (
	solids       stage = iota // and the layers behind them
	opaqueTexels              // of blended surfaces, drawn as solids are
	glass
	clearTexels // the colour of the rest
	particleColors
	halfTexels // the id and depth of those that are at least half opaque
	particleIDs
	overlays
	stageCount
)

// opaqueAlpha is the least at which a blended texel hides what is behind it.
const opaqueAlpha = 254.5 / 255

// takes reports whether a stage draws some of a draw.
func (s stage) takes(d *adapter.Draw) bool {
	switch {
	case d.Phase == adapter.PhaseUI:
		return s == overlays
	case d.Key.Has(adapter.KeyParticles):
		return s == particleColors || s == particleIDs
	case d.Key.Transmits():
		return s == glass
	case d.Key.Veils():
		return s == opaqueTexels || s == clearTexels || s == halfTexels
	}
	return s == solids
}

// keys returns the keys with which a stage draws a mesh, in turn.
func (s stage) keys(key adapter.PipelineKey) []adapter.PipelineKey {
	if key.Has(adapter.KeyDepthRead) && s != clearTexels {
		key ^= adapter.KeyDepthRead | adapter.KeyDepthWrite
	}
	if s != clearTexels && s != glass || key.Has(adapter.KeyCullBack|adapter.KeyLines|adapter.KeyPoints) {
		return []adapter.PipelineKey{key}
	}
	return []adapter.PipelineKey{key | adapter.KeyCullFront, key | adapter.KeyCullBack} // back faces first
}
