// Package cause replays the delta logs of two captures in step, each through a
// scene, and names the op that made each difference between their fields.
package cause

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/scene"
)

// Origin names an op in one of the logs. Side is "a" or "b". Delta is -1 if the
// delta is derived, and Op is -1 if a delta was rejected for a fault of its own.
type Origin struct {
	Side             string
	Frame, Delta, Op int
	Kind             string
}

// Change is one difference between the scenes.
type Change struct {
	// What is a stable word. Text says it to people, from a to b, without the cause.
	What, Text string
	// Field is the one that differs, if any does.
	Field string
	// Everywhere marks a change that may alter any pixel.
	Everywhere bool
	Effect     Effect
	// Shapes marks a change to where a thing is, or to its form.
	Shapes bool
	// Root says the change at its source. It is the same for all the objects that take it from there.
	Root   string
	Origin Origin
}

// Effect says what a change can do to pixels.
type Effect int

// The effects, strongest first.
const (
	Visible Effect = iota
	// Faint is that of a change which shows only through rounding or the order of drawing.
	Faint
	Harmless
)

// Changes says how the scenes differ at a frame. It must not be modified.
type Changes struct {
	// Global holds what belongs to no object: the camera, lights, the
	// environment, the time, the output, a cut, a rejection, an asset that nothing shows.
	Global []Change
	// Objects holds the changes of each object and bound layer, the chief first,
	// with those that it takes from its ancestors, assets, joints and clips.
	Objects map[scene.ObjectID][]Change
	// Names holds the name of each of Objects that has one.
	Names map[scene.ObjectID]string
}

// Tracker follows two logs. It reads them only as far as it is asked to.
type Tracker struct {
	a, b      *side
	numbering *Numbering
	// gaps holds the fields that differ now.
	gaps map[key]map[string]gap
	// events holds the changes that last only for the frame just replayed.
	events []Change
	// retimed is the op that has made the clocks differ, or nil.
	retimed *Origin
	next    int      // the first frame not yet replayed
	latest  *Changes // nil if out of date
	err     error
}

// New returns a tracker before frame 0. If either reader is nil, it finds no changes.
// It speaks of A's things by the ids that n gives them.
func New(a, b *capture.Reader, n *Numbering) *Tracker {
	if a == nil || b == nil {
		return &Tracker{}
	}
	t := &Tracker{a: newSide("a", a, n), b: newSide("b", b, new(Numbering)), numbering: n, gaps: map[key]map[string]gap{}}
	t.a.byEssence, t.b.byEssence = n.byEssence, n.byEssence
	return t
}

// Close stops reading the logs. It leaves the readers open.
func (t *Tracker) Close() {
	if t.a != nil {
		t.a.stop()
		t.b.stop()
	}
}

// At returns the differences between the scenes that a frame draws. Frames must
// not descend. After a fault in a log, every call fails.
func (t *Tracker) At(frame int) (*Changes, error) {
	if t.a == nil {
		return &Changes{}, nil
	}
	if frame < t.next-1 {
		return nil, fmt.Errorf("frame %d is asked for after frame %d", frame, t.next-1)
	}
	for t.err == nil && t.next <= frame {
		t.err = t.advance(frame)
	}
	if t.err != nil {
		return nil, t.err
	}
	if t.latest == nil {
		t.latest = t.explain()
	}
	return t.latest, nil
}

// Name returns the name of an object or a bound layer at the last frame asked for, if it has one.
func (t *Tracker) Name(id scene.ObjectID) string {
	if t.a == nil {
		return ""
	}
	if t.latest != nil && t.latest.Names[id] != "" {
		return t.latest.Names[id]
	}
	if id >= scene.FirstLayerID || !t.b.has(id.Part()) {
		_, layers := t.b.scene.Bound()
		if i := slices.IndexFunc(layers, func(l scene.Layer) bool { return l.ID == id }); i >= 0 {
			return layers[i].Name
		}
	}
	return t.name(id.Part())
}

// advance replays the next frame that has a delta, or else last.
func (t *Tracker) advance(last int) error {
	if err := cmp.Or(t.a.peek(), t.b.peek()); err != nil {
		return err
	}
	frame := max(t.next, min(t.a.due(last), t.b.due(last)))
	if frame > t.next {
		// Clips have run on through the frames between.
		t.a.pose(frame - 1)
		t.b.pose(frame - 1)
		t.compare(frame - 1)
	}
	a, errA := t.a.read(frame)
	b, errB := t.b.read(frame)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	align(a.steps, b.steps)
	if err := cmp.Or(t.a.replay(frame, a), t.b.replay(frame, b)); err != nil {
		return err
	}
	t.compareClocks(frame, a, b)
	t.a.pose(frame)
	t.b.pose(frame)
	t.compare(frame)

	before := t.events
	if t.events = append(events(a, b), t.timeChange(frame)...); len(before)+len(t.events) > 0 {
		t.latest = nil
	}
	t.next = frame + 1
	return nil
}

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
	a, b := jsondiff.Briefs(fmt.Append(nil, t.a.clock.At(frame)), fmt.Append(nil, t.b.clock.At(frame)))
	text := fmt.Sprintf("the clock is at %s s in A, and at %s s in B", a, b)
	return []Change{{What: "time", Text: text, Everywhere: true, Origin: *t.retimed}}
}
