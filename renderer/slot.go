package renderer

import (
	"fmt"
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/internal/platform"
	"rendercap/scene"
)

// slot holds one frame from its planning to the end of its use.
type slot struct {
	index     int
	plan      adapter.Plan
	result    adapter.Result
	poses     []scene.Pose
	weights   []float32 // backs the Weights of poses
	submitted time.Time
	diverted  adapter.BufferSet // those that go to shared memory alone

	reference adapter.Reference
	scoring   scoring
	messages  []adapter.Message // those that drawing the reference caused
}

// submit poses and plans the next frame in s, and hands it to the engine. Sink,
// which may be nil, is given the pose's delta. An unseen frame yields no pixels
// unless it feeds TAA or a post shader.
func (r *Renderer) submit(s *slot, sink adapter.DeltaSink, unseen bool) error {
	if err := r.pose(s, sink); err != nil {
		return err
	}
	start := platform.Now()
	spare := s.result.Rejected[:0]
	s.result = adapter.Result{
		Plan: &s.plan, SceneVersion: r.scene.Version(), SceneHash: r.scene.Hash(),
		Rejected: r.rejected, Deltas: r.applied, Poses: s.poses,
	}
	hashed := platform.Now()

	s.plan.Frame, s.plan.Output = r.frame, r.options.Output
	s.plan.Time = r.Time()
	if err := r.planner.Fill(&s.plan, r.scene); err != nil {
		return r.fail(err)
	}
	if len(s.plan.ShadowMaps.Views) > 0 {
		if err := r.info.Require(0, adapter.CapShadows); err != nil {
			return r.fail(fmt.Errorf("frame %d: a light casts shadows: %w", r.frame, err))
		}
	}
	if banks := r.planner.Banks(); len(banks) > 0 {
		delta := &scene.Delta{Index: -1, Derived: true, Time: s.plan.Time}
		if err := r.engine.Commit(&scene.Commit{Version: r.scene.Version(), Delta: delta, Assets: banks}); err != nil {
			return r.fail(err)
		}
	}
	s.plan.Temporal = !unseen && r.options.exports(&s.plan)
	if unseen && s.plan.AA != adapter.AATAA && len(s.plan.Posts) == 0 {
		s.plan.Buffers = 0
	}
	planned := platform.Now()

	if err := r.drawReference(s, unseen); err != nil {
		return r.fail(err)
	}
	if err := r.aim(s); err != nil {
		return r.fail(err)
	}
	err := r.engine.Submit(s.index, &s.plan)
	s.submitted = platform.Now()
	s.result.Timings = adapter.Timings{
		Apply: r.applying + hashed.Sub(start), Plan: planned.Sub(hashed), Submit: s.submitted.Sub(planned),
	}
	r.frame, r.applied, r.rejected, r.applying = r.frame+1, 0, spare, 0
	return r.fail(err)
}

// wait completes the Result in s. It may run beside the other methods.
func (r *Renderer) wait(s *slot) error {
	returned := s.plan
	returned.Buffers &^= s.diverted
	frame, err := r.receive(s.index, &returned)
	if err != nil {
		return err
	}
	if s.scoring.report != nil {
		s.scoring.report(s.plan.Frame, s.score(frame.Pixels[adapter.HDR]))
	}
	if len(s.messages) > 0 {
		merged := *frame // the frame is the engine's
		merged.Messages = slices.Concat(s.messages, frame.Messages)
		frame = &merged
	}
	s.result.Frame, s.result.Timings.Wait = frame, platform.Since(s.submitted)
	return nil
}

// receive waits for an engine slot, and checks that it holds what p asked for.
func (r *Renderer) receive(slot int, p *adapter.Plan) (*adapter.Frame, error) {
	frame, err := r.engine.Wait(slot)
	switch {
	case err != nil:
		return nil, err
	case frame == nil:
		return nil, adapter.Environmentf("adapter %s returned nothing for frame %d", r.info.Name, p.Frame)
	case p.Temporal && frame.Temporal == nil:
		return nil, adapter.Environmentf("adapter %s returned no temporal buffers for frame %d", r.info.Name, p.Frame)
	case !p.Temporal && frame.Temporal != nil:
		return nil, adapter.Environmentf("adapter %s returned temporal buffers that frame %d did not ask for", r.info.Name, p.Frame)
	}
	check := func(name string, pixels []byte, pixelBytes int) {
		if want := p.Width * p.Height * pixelBytes; err == nil && len(pixels) != want {
			err = adapter.Environmentf("adapter %s returned %d bytes of %s for frame %d; want %d", r.info.Name, len(pixels), name, p.Frame, want)
		}
	}
	for b := range p.Buffers.All() {
		check(b.String(), frame.Pixels[b], b.PixelBytes())
	}
	if t := frame.Temporal; t != nil {
		color, normal := adapter.HDR.PixelBytes(), adapter.Normal.PixelBytes()
		check("current colour", t.Color, color)
		check("history colour", t.HistoryColor, color)
		check("current normals", t.Normal, normal)
		check("history normals", t.HistoryNormal, normal)
		check("geometry", t.Geometry, adapter.TemporalPixelBytes-2*color-2*normal)
	}
	return frame, err
}

// pose applies the delta of the clips that play, and keeps their poses in s.
// Sink may be nil.
func (r *Renderer) pose(s *slot, sink adapter.DeltaSink) error {
	start := platform.Now()
	d, poses := r.animator.Pose(r.scene, r.Time())
	s.keepPoses(poses)
	r.applying += platform.Since(start)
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
