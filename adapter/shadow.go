package adapter

// Shadows is what a frame's lights see. It has no views if no light casts.
type Shadows struct {
	// Size is the side of each view's square depth map, in texels.
	Size int
	// Casters holds each draw that some view sees, in view of the camera or not.
	// Both faces cast. One with KeyAlphaTest casts where its material's mask
	// passes, and one with KeyBlend where its alpha is at least a half.
	Casters []Draw
	// Views ascend by light. A directional light has cascades, near to far. Any
	// other has one view, or six that look along +x, -x, +y, -y, +z and -z.
	Views []ShadowView
}

// ShadowView is one depth map of a light.
type ShadowView struct {
	// Light is the index in Plan.Lights.
	Light int
	// Camera has no jitter, and its previous matrices are the present ones.
	Camera Camera
	// Until is the depth along the frame's view axis, in metres, up to which a
	// cascade serves. It is 0 in any other view.
	Until float32
	// Batches are the runs of Shadows.Casters that the view sees, ascending.
	Batches []Batch
}

// ShadowMargin is how far a view reaches past what it serves, in texels, for a filter to read.
const ShadowMargin = 16
