package renderer

import (
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/scene"
)

// pose applies the delta of the clips that play, and keeps their poses in s.
// Sink may be nil.
func (r *Renderer) pose(s *slot, sink adapter.DeltaSink) error {
	start := time.Now()
	d, poses := r.animator.Pose(r.scene, r.Time())
	s.keepPoses(poses)
	r.applying += time.Since(start)
	if d == nil {
		return nil
	}
	_, err := r.deliver(d, sink)
	return err
}

// keepPoses copies poses, which the animator overwrites while the frame is in flight.
func (s *slot) keepPoses(poses []scene.Pose) {
	s.poses, s.weights = append(s.poses[:0], poses...), s.weights[:0]
	for i := range s.poses {
		if p := &s.poses[i]; p.Weights != nil {
			first := len(s.weights)
			s.weights = append(s.weights, p.Weights...)
			p.Weights = slices.Clip(s.weights[first:])
		}
	}
}
