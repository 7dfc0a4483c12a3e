package adapter

// Reset says why a frame has no history. It is empty for one that has.
type Reset string

// The reasons.
const (
	ResetStart  Reset = "start"
	ResetResize Reset = "resize"
	ResetCut    Reset = "cut"
	// ResetResync follows a delta that emptied the scene, as a snapshot does.
	ResetResync Reset = "resync"
	// ResetMode follows a change of AA or exposure.
	ResetMode Reset = "mode"
)

// History says how a frame stands to those before it. A frame with a Reset
// shows no motion.
type History struct {
	Reset Reset
	// Length counts the frames before this one, back to the last reset.
	Length int
	// Still is true if the frame shows exactly what the one before did, jitter
	// aside, so that all of its history holds.
	Still bool
}

// Temporal holds what TAA worked from, at the plan's size, laid out as a
// [Buffer] is. Front layers are left out, and every value is finite. History is
// reprojected: a pixel holds what the previous frame had at its position plus
// its motion. After a Reset, history equals the present.
type Temporal struct {
	// Color is half-float RGBA as HDR is: the jittered frame before the blend.
	// HistoryColor is the previous frame's result, over the present back layers.
	Color, HistoryColor []byte
	// Normal and HistoryNormal are as the Normal buffer, but (0, 0, 1) for the sky.
	Normal, HistoryNormal []byte
	// Geometry is four float32: motion x and y, as in the Motion buffer, then
	// depth and history depth as (z - near) / (far - near), which is 1 for the sky.
	Geometry []byte
}

// TemporalPixelBytes is the size of one pixel of all of a [Temporal].
const TemporalPixelBytes = 4*8 + 16

// Reference is a frame drawn many times with different jitter, without AA or
// front layers. Rows run from the top.
type Reference struct {
	Samples int
	// Mean is linear R, G, B for each pixel, as in the HDR buffer.
	Mean []float32
	// Variance is that of a pixel's samples, averaged over R, G and B.
	Variance []float32
}
