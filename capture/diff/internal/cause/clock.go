package cause

import (
	"fmt"
	"math"
	"slices"
)

// instant is how far apart two times can be and count as one, in seconds.
// Clocks that agree may round differently.
const instant = 1e-9

func (t *Tracker) sameTime(frame int) bool {
	return math.Abs(t.a.clock.At(frame)-t.b.clock.At(frame)) <= instant
}

// compareClocks notes the op that has made the clocks part, until they agree again.
func (t *Tracker) compareClocks(frame int, a, b batch) {
	switch {
	case t.sameTime(frame) && t.a.clock.Rate() == t.b.clock.Rate():
		t.retimed = nil
	case t.retimed == nil:
		steps := slices.Concat(b.steps, a.steps)
		if i := slices.IndexFunc(steps, func(s *step) bool { return s.Kind == "clock" && !s.shared && !s.rejected }); i >= 0 {
			t.retimed = &steps[i].origin
		}
	}
}

// timeChange returns the difference that a clock op makes to a frame's time, if any.
func (t *Tracker) timeChange(frame int) []Change {
	if t.retimed == nil || t.sameTime(frame) {
		return nil
	}
	text := fmt.Sprintf("the clock is at %.9g s in A, and at %.9g s in B", t.a.clock.At(frame), t.b.clock.At(frame))
	return []Change{{What: "time", Text: text, Everywhere: true, Origin: *t.retimed}}
}
