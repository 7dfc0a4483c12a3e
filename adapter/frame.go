package adapter

import (
	"time"

	"rendercap/scene"
)

// Frame is what an engine made of a plan.
type Frame struct {
	// Pixels holds each buffer that the plan asked for, at the plan's size.
	Pixels [BufferCount][]byte
	// Temporal is nil unless the plan asked for it.
	Temporal *Temporal
	// Messages are the validation messages that the frame and the commits
	// before it caused.
	Messages []Message
	// Recording is the part of Submit that went on recording commands; 0 if unknown.
	Recording time.Duration
	// Passes lists the device's work in order, if Config.Profile is set and the engine can tell.
	Passes []PassTime
}

// PassTime is the time that the device spent on one pass. The copy of the
// frame's buffers to the host is named "readback".
type PassTime struct {
	Name string
	Took time.Duration
}

// Severity grades a validation message.
type Severity string

// The severities.
const (
	SeverityWarning Severity = "warning"
	SeverityError   Severity = "error"
)

// Message is one message of a validation layer.
type Message struct {
	Severity Severity `json:"severity"`
	// ID is the rule's name, such as a VUID.
	ID string `json:"id"`
	// Text is as the layer wrote it, handles included.
	Text string `json:"text"`
}

// Result is all that is known of one drawn frame. The frame loop makes it, and
// a capture records it.
type Result struct {
	Plan *Plan
	// Frame is nil until the engine has finished.
	Frame        *Frame
	SceneVersion uint64
	SceneHash    scene.Hash
	// Rejected lists the deltas refused since the frame before.
	Rejected []Rejected
	// Reference is nil unless it was asked of this frame, or of a run whose frame has TAA and, in an export, a Temporal.
	Reference *Reference
	// Deltas counts those applied since the frame before, derived ones too.
	Deltas int
	// Poses lists what the playing clips set for this frame.
	Poses   []scene.Pose
	Timings Timings
}

// Rejected is a delta that changed nothing.
type Rejected struct {
	scene.Rejection
	// Expected is true if the delta declared this rejection.
	Expected bool
}

// Timings are the host's wall-clock costs of one frame.
type Timings struct {
	// Apply covers the deltas and their commits. Wait runs from the end of
	// Submit until the pixels are in hand.
	Apply, Plan, Submit, Wait time.Duration
}

// DeltaSink receives a run's deltas. Arguments are valid only during the call.
type DeltaSink interface {
	// Delta is called in order with each delta that applies before frame.
	// Rejected is nil if it was applied; version is the scene's afterwards.
	Delta(frame int, d *scene.Delta, version uint64, rejected *Rejected) error
}

// Sink receives a run. Arguments are valid only during the call.
type Sink interface {
	DeltaSink
	// Frame is called once a frame's pixels are in hand, on one goroutine for
	// each frame in flight: concurrently with itself and with Delta.
	Frame(*Result) error
}

// JitterPhases is the length of TAA's cycle of jitter, in frames. One begins with frame 0.
const JitterPhases = 16

// Reset says why a frame has no history. It is empty for one that has.
type Reset string

// The reasons.
const (
	ResetStart  Reset = "start"
	ResetResize Reset = "resize"
	ResetCut    Reset = "cut"
	// ResetResync follows a delta that emptied the scene, as a snapshot does.
	ResetResync Reset = "resync"
	// ResetMode follows a change of AA, Exposure, Export, Shadows, Skybox or
	// Anisotropy, or of the code of a post or resolve shader.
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
