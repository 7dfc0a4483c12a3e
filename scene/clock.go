package scene

import (
	"fmt"
	"math"
)

// MaxTime and MaxRate bound a [SetClock], so that time stays finite.
const (
	MaxTime = 1e9 // seconds
	MaxRate = 1e6
)

// SetClock pauses, scales or moves time. The clock belongs to the run: it is not
// in the hash or in a snapshot, and [Clear] leaves it alone.
type SetClock struct {
	// Time is that of the next frame, in seconds. Nil leaves it as it would have been.
	Time *float64 `json:"time,omitzero"`
	// Rate is how many seconds pass in a second's frames after the next; 0
	// pauses. Nil keeps the rate, which is 1 at first.
	Rate *float64 `json:"rate,omitzero"`
}

// Kind returns "clock".
func (*SetClock) Kind() string { return "clock" }

func (op *SetClock) apply(s *Scene) error {
	if t := op.Time; t != nil && !(math.Abs(*t) <= MaxTime) {
		return fmt.Errorf("time is %g; want %g to %g seconds", *t, -MaxTime, MaxTime)
	}
	if r := op.Rate; r != nil && !(*r >= 0 && *r <= MaxRate) {
		return fmt.Errorf("rate is %g; want 0 to %g", *r, MaxRate)
	}
	assign(&s.tx.time, op.Time)
	return nil
}

// Clock gives each frame of a run its time.
type Clock struct {
	fps, rate float64
	// The frame of the last change, and its time in seconds.
	frame int
	time  float64
}

// NewClock returns the clock of a run whose frame 0 is at start seconds.
func NewClock(start, fps float64) Clock { return Clock{fps: fps, rate: 1, time: start} }

// At returns a frame's time in seconds, if the clock is not set before it.
func (c Clock) At(frame int) float64 { return c.time + float64(frame-c.frame)*c.rate/c.fps }

// Rate returns the rate in force.
func (c Clock) Rate() float64 { return c.rate }

// Set follows an op that a scene accepted before frame.
func (c *Clock) Set(frame int, op *SetClock) {
	c.frame, c.time = frame, c.At(frame)
	assign(&c.time, op.Time)
	assign(&c.rate, op.Rate)
}
