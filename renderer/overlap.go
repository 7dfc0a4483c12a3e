package renderer

import (
	"errors"

	"rendercap/adapter"
)

// overlap holds the frames between Begin and Finish, in a ring of slots.
type overlap struct{ first, count, slots int }

// Draw draws the next frame and waits for it. The Result is valid until the next
// call of Draw, Begin, Run or Close.
func (r *Renderer) Draw() (*adapter.Result, error) {
	if err := r.Begin(); err != nil {
		return nil, err
	}
	return r.Finish()
}

// CanBegin reports whether there is room for another frame in flight.
func (r *Renderer) CanBegin() bool { return r.begun.count == 0 || r.begun.count < r.begun.slots }

// Begin starts the next frame and does not wait for it. Deltas may follow at once.
// Each frame begun must have its [Renderer.Finish] before a call of Draw, Run or Skip.
func (r *Renderer) Begin() error {
	o := &r.begun
	switch {
	case r.refusal != nil:
		return r.refusal
	case !r.CanBegin():
		return errors.New("every slot has a frame in flight")
	case o.count == 0:
		*o = overlap{slots: min(r.usable, len(r.slots))}
	}
	if err := r.submit(&r.slots[(o.first+o.count)%o.slots], r.watcher, false); err != nil {
		return err
	}
	o.count++
	return nil
}

// Finish waits for the oldest frame begun. The Result is valid as that of Draw is.
func (r *Renderer) Finish() (*adapter.Result, error) {
	o := &r.begun
	if r.closed {
		return nil, ErrClosed
	} else if o.count == 0 {
		return nil, errors.New("no frame is in flight")
	}
	s := &r.slots[o.first]
	o.first, o.count = (o.first+1)%o.slots, o.count-1
	if err := r.wait(s); err != nil {
		return nil, r.fail(err)
	}
	return &s.result, nil
}
