package sandbox

import (
	"cmp"

	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// playback is the input's place. The run's frames always count up, while the
// playhead stops for a pause and goes back for a restart.
type playback struct {
	content, next *job.Preloaded // next replaces content before the next frame
	source        scene.Source
	head          int    // the input's next frame
	base          uint64 // the scene's version when the input began
	broken        bool   // the source has failed, and is not asked again

	paused bool
	steps  int  // frames to advance, paused or not
	moving bool // the next frame can differ from the last
	// held is the op that sets a stopped clock going again; nil while it runs.
	held *scene.SetClock

	clips scene.Animator // only asked whether they run
}

func (p *playback) close() {
	for _, t := range [...]*job.Preloaded{p.content, p.next} {
		if t != nil {
			t.Close()
		}
	}
}

// togglePause pauses on the next frame, which is drawn with every view's buffers.
func (s *sandbox) togglePause() {
	p := &s.playback
	p.paused, p.steps, s.display.stale = !p.paused, 0, true
	if p.paused && p.moving || s.result == nil {
		p.steps = 1
	}
}

func (s *sandbox) step() {
	s.playback.paused = true
	s.playback.steps++
}

// play applies the input's next frame, or else keeps the time of the last.
func (s *sandbox) play(advance bool) error {
	p, r := &s.playback, s.live.Renderer
	if !advance {
		if p.held != nil {
			return nil
		}
		p.held = &scene.SetClock{Time: new(r.Time()), Rate: new(r.Rate())}
		return s.derive(&scene.SetClock{Time: new(s.result.Plan.Time), Rate: new(0.0)})
	}
	if p.next == nil && s.loops() && p.head >= p.content.Length {
		s.restart()
	}
	var err error
	if p.next != nil {
		err = s.begin()
	} else if p.held != nil {
		err = s.derive(p.held)
	}
	p.held, p.steps = nil, max(p.steps-1, 0)
	for err == nil && !p.broken {
		d, readErr := p.source.Next(p.head)
		if readErr != nil {
			p.broken = true
			s.failed(readErr)
		}
		if d == nil || p.broken {
			break
		}
		err = s.apply(s.transpose(*d))
	}
	s.live.Warn(s.unseen(p.content.NewWarnings()))
	p.head++
	return err
}

// begin replaces the scene with the start of the next input.
func (s *sandbox) begin() error {
	p, r := &s.playback, s.live.Renderer
	old := p.content
	p.content, p.next, p.head, p.base, p.broken = p.next, nil, 0, r.Scene().Version(), false
	s.live.LightAs(p.content)
	if old != nil {
		old.Close()
		clock := &scene.SetClock{Time: p.content.Settings.Time, Rate: new(s.tempo())}
		output := p.content.Settings.OutputOp()
		output.Size, output.AA = nil, cmp.Or((*string)(s.aa), output.AA) // the window and the user have these
		if err := s.live.Replace(&scene.Delta{Index: -1, Derived: true, Ops: []scene.Op{clock, output}}); err != nil {
			return err
		}
		s.window.SetTitle(title(p.content))
	}
	p.source = p.content.Deltas(r.Scene())
	return nil
}

// tempo is the clock's rate at which each frame of the run is one of the input.
func (s *sandbox) tempo() float64 {
	return s.live.Renderer.Options().FPS / *s.playback.content.Settings.FPS
}

// transpose returns a delta of the input as the run must have it.
func (s *sandbox) transpose(d scene.Delta) *scene.Delta {
	if d.Base != nil {
		d.Base = new(*d.Base + s.playback.base)
	}
	for _, op := range d.Ops {
		if clock, ok := op.(*scene.SetClock); ok && clock.Rate != nil {
			clock.Rate = new(*clock.Rate * s.tempo())
		}
	}
	return &d
}

func (s *sandbox) loops() bool {
	content := s.playback.content
	return *cmp.Or(s.Loop, new(content.Input.Path == "")) && content.Length > 1 && s.display.fault == ""
}

// inputMoves reports whether a delta, a clip or an emitter can still change the picture.
func (s *sandbox) inputMoves() bool {
	p, world, plan := &s.playback, s.live.Renderer.Scene(), s.result.Plan
	if !p.broken && p.head < p.content.Length || s.loops() {
		return true
	}
	if s.live.Renderer.Rate() == 0 {
		return false
	}
	for _, effect := range plan.Effects {
		if o := world.Object(effect.Object); effect.Alive > 0 || o != nil && flows(o.Emitter) {
			return true
		}
	}
	return p.clips.Runs(world, plan.Time)
}

func flows(e *scene.Emitter) bool { return e != nil && e.Rate > 0 && !e.History().Stopped }
