package capture

import "rendercap/scene"

// Shadows is what a frame's lights saw.
type Shadows struct {
	Size    int          `json:"size" schema:"min=1" doc:"The side of each view's map, in texels."`
	Casters []Draw       `json:"casters" doc:"Each draw that some view ran, in order."`
	Views   []ShadowView `json:"views"`
}

// ShadowView is one depth map of a light.
type ShadowView struct {
	Light      int              `json:"light" schema:"min=0" doc:"Its place in lights, from 0."`
	View       Matrix           `json:"view" doc:"As the camera's."`
	Projection Matrix           `json:"projection" doc:"As the camera's."`
	Until      float32          `json:"until,omitzero" doc:"The depth along the camera's axis up to which a cascade serves, in metres."`
	ObjectIDs  []scene.ObjectID `json:"object_ids" doc:"The casters that it drew, in order."`
}
