package renderer

import (
	"fmt"

	"rendercap/adapter"
)

// Sharer returns the engine if its device can write to shared memory, or else nil.
func (r *Renderer) Sharer() adapter.Sharer {
	sharer, _ := r.engine.(adapter.Sharer)
	return sharer
}

// Aim sets the destination of the next frame, in memory that [Renderer.Sharer] gave.
func (r *Renderer) Aim(to adapter.Destination) { r.next = to }

// aim passes the destination, if there is one, to the engine for the frame planned in s.
func (r *Renderer) aim(s *slot) error {
	to := r.next
	r.next, s.diverted = adapter.Destination{}, 0
	if to.Memory == nil {
		return nil
	}
	if p := &s.plan; to.Width != p.Width || to.Height != p.Height {
		return fmt.Errorf("frame %d is %dx%d, but its shared memory is laid out for %dx%d", p.Frame, p.Width, p.Height, to.Width, to.Height)
	}
	to.Keep = to.Keep || s.scoring.report != nil
	s.diverted = to.Diverted()
	r.Sharer().Aim(s.index, to)
	return nil
}
