package adapter

var keyTransmission = FeatureKey("transmission")

// Transmits reports whether a draw is of glass, which has its id wherever it is drawn.
func (k PipelineKey) Transmits() bool { return k.Has(keyTransmission) }

// Veils reports whether a draw is of a mesh that is blended, and is not glass. It has
// its id, depth, normal and motion only where its alpha is at least a half.
func (k PipelineKey) Veils() bool {
	return k.Has(KeyBlend) && !k.Has(KeyLayer|KeyParticles) && !k.Transmits()
}

// SeeThrough reports whether other objects may show in the pixels that have a mesh's id.
func (k PipelineKey) SeeThrough() bool { return k.Transmits() || k.Veils() }
