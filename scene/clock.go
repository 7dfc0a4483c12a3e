package scene

import (
	"cmp"
	"fmt"
	"math"
)

// maxRate keeps the time of every frame finite.
const maxRate = 1e6

// SetClock pauses, scales or moves time. The clock belongs to the run: it is not
// in the hash or in a snapshot, and [Clear] leaves it alone.
type SetClock struct {
	// Time is that of the next frame, in seconds. Nil leaves it as it would have been.
	Time *float64 `json:"time,omitzero"`
	// Rate is the speed of time: each later frame adds Rate/fps seconds, so 0
	// pauses. Nil keeps the rate, which is 1 at first.
	Rate *float64 `json:"rate,omitzero"`
}

// Kind returns "clock".
func (*SetClock) Kind() string { return "clock" }

func (op *SetClock) apply(s *Scene) error {
	if t := op.Time; t != nil && (math.IsNaN(*t) || math.IsInf(*t, 0)) {
		return fmt.Errorf("time is %g; want a finite number of seconds", *t)
	}
	if r := op.Rate; r != nil && !(*r >= 0 && *r <= maxRate) {
		return fmt.Errorf("rate is %g; want 0 to %.0f", *r, maxRate)
	}
	assign(&s.tx.time, op.Time)
	all := &s.tx.commit.Clock
	all.Time, all.Rate = cmp.Or(op.Time, all.Time), cmp.Or(op.Rate, all.Rate)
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
func (c *Clock) Set(frame int, op SetClock) {
	if op == (SetClock{}) {
		return
	}
	c.frame, c.time = frame, c.At(frame)
	assign(&c.time, op.Time)
	assign(&c.rate, op.Rate)
}
