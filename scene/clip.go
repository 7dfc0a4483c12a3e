package scene

// ChannelPath is the property of an object that a channel drives.
type ChannelPath string

// The properties that can be animated.
const (
	PathTranslation ChannelPath = "translation"
	PathRotation    ChannelPath = "rotation"
	PathScale       ChannelPath = "scale"
	PathWeights     ChannelPath = "weights"
)

// Interpolation is how a channel gets from one keyframe to the next.
type Interpolation string

// The interpolations of glTF. Empty means Linear.
const (
	Step        Interpolation = "step"
	Linear      Interpolation = "linear"
	CubicSpline Interpolation = "cubic_spline"
)
