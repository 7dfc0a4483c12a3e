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
	// Reference is nil unless the run asks for one and the frame has a Temporal.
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
