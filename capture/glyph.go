package capture

import (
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
