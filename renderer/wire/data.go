package wire

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// Reference names the reference among a frame's pixels. A pixel is linear R, G
// and B as float32, in ReferencePixelBytes.
const (
	Reference           = "reference"
	ReferencePixelBytes = 3 * 4
)

// Camera is a frame's point of view. A matrix is a list of rows, multiplies a
// column, and has no jitter.
type Camera struct {
	// View takes world space to view space: metres, x right, y up, looking along -z.
	View [4][4]float32 `json:"view"`
	// Projection takes view space to clip space: x right, y up, and z/w from 1 at
	// the near plane to 0 at the far plane.
	Projection [4][4]float32 `json:"projection"`
	// Jitter is how far TAA shifted this frame's samples, in pixels, x right and y down.
	// It adds to the principal point for every buffer but colour and HDR.
	Jitter [2]float32 `json:"jitter"`
	// Intrinsics is OpenCV's camera matrix. It takes (x/z, y/z, 1), with x right, y down
	// and z ahead, to pixels, where the first pixel's centre is (0, 0).
	Intrinsics [3][3]float32 `json:"intrinsics"`
	// Orthographic says that Intrinsics takes (x, y, 1), in metres, instead.
	Orthographic bool `json:"orthographic,omitzero"`
}

// CameraOf returns the camera of a planned frame.
func CameraOf(p *adapter.Plan) Camera {
	c := &p.Camera
	m, width, height := &c.Projection, float32(p.Width), float32(p.Height)
	return Camera{
		View: rows(&c.View), Projection: rows(m), Jitter: c.Jitter, Orthographic: m.At(3, 3) != 0,
		Intrinsics: [3][3]float32{
			{m.At(0, 0) * width / 2, 0, (width - 1) / 2},
			{0, m.At(1, 1) * height / 2, (height - 1) / 2},
			{0, 0, 1},
		},
	}
}

func rows(m *mgl32.Mat4) [4][4]float32 {
	return [4][4]float32{m.Row(0), m.Row(1), m.Row(2), m.Row(3)}
}

// Description answers {"type": "describe"}.
type Description struct {
	Type    Type   `json:"type"`
	Version uint64 `json:"version"`
	// Bounds holds the visible meshes as last posed. It is nil if there are none.
	Bounds *Bounds `json:"bounds"`
	// Objects and Clips ascend by id.
	Objects []Object `json:"objects"`
	Clips   []Clip   `json:"clips"`
}

// Bounds is a box in world space, in metres.
type Bounds struct {
	Min [3]float32 `json:"min"`
	Max [3]float32 `json:"max"`
}

// Object is one of the scene's. Its ID is what the id buffer holds.
type Object struct {
	ID   scene.ObjectID `json:"id"`
	Name string         `json:"name"`
	// Parent is 0 for none, and Mesh nil.
	Parent scene.ObjectID `json:"parent"`
	Mesh   *scene.AssetID `json:"mesh"`
}

// Clip is an animation that the scene holds.
type Clip struct {
	Asset scene.AssetID `json:"asset"`
	Name  string        `json:"name"`
	// Duration is in seconds.
	Duration float64 `json:"duration"`
	Playing  bool    `json:"playing"`
}

// Pointer is the part of an [Input] that is no action.
type Pointer struct {
	// At is in the frame's pixels, as for Camera.Intrinsics. It is nil unless the
	// pointer has been seen over the frame.
	At *[2]float32 `json:"pointer,omitzero"`
	// Wheel is in notches since the frame before, positive away from the player.
	Wheel float32 `json:"wheel,omitzero"`
}
