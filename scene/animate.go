package scene

import "github.com/go-gl/mathgl/mgl32"

// Pose is an object's state under one clip, relative to its parent.
type Pose struct {
	Clip   AssetID
	Node   int
	Object ObjectID
	// SampleTime is in seconds from the clip's 0.
	SampleTime float64
	Position   mgl32.Vec3
	Rotation   mgl32.Vec4
	Scale      mgl32.Vec3
	Weights    []float32
}
