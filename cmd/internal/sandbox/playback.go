package sandbox

import (
	"cmp"

	"rendercap/adapter"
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

	looped   bool  // next follows content as the turn of a loop
	goal     *goal // nil unless it seeks
	passing  bool  // the last frame was not drawn for the window
	gap      bool  // frames that TAA or feedback needs went without pixels
	astray   bool  // the frames since the start were not just those of a capture
	animated bool  // a clip or an emitter has moved
	furthest int   // the most frames of the input that have been played
	scrubbed int   // frames on the timeline while it is dragged; else 0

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
	if p.paused && p.moving && p.goal == nil && !s.loader.rewinding() {
		p.steps = 1
	}
}

// play applies the input's next frame, or else keeps the time of the last.
func (s *sandbox) play(advance bool) error {
	p, r := &s.playback, s.live.Renderer
	if !advance {
		if p.astray = true; p.held != nil {
			return nil
		}
		p.held = &scene.SetClock{Time: new(r.Time()), Rate: new(r.Rate())}
		return s.derive(&scene.SetClock{Time: new(s.result.Plan.Time), Rate: new(0.0)})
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
	if p.moving {
		p.furthest = max(p.furthest, p.head)
	}
	return err
}

// begin replaces the scene with the start of the next input.
func (s *sandbox) begin() error {
	p, r := &s.playback, s.live.Renderer
	old := p.content
	if old != nil && !p.looped && *cmp.Or(s.aa, p.next.Settings.AA) == adapter.AATAA {
		// The jitter follows the run's frames, so a capture's begins only with a new cycle.
		for r.NextFrame()%adapter.JitterPhases != 0 {
			if err := cmp.Or(s.play(false), s.drawUnseen(0)); err != nil {
				return err
			}
		}
	}
	p.astray, p.gap = r.NextFrame()%adapter.JitterPhases != 0 && p.looped, false
	p.animated = p.animated && old.Input.Path == p.next.Input.Path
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

// atLoopsEnd reports whether the input's next frame is its first.
func (s *sandbox) atLoopsEnd() bool {
	p := &s.playback
	return p.next == nil && p.goal == nil && s.loops() && p.head >= p.content.Length
}

// inputMoves reports whether a delta, a clip, an emitter or a shader can still change the picture.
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
			p.animated = true
			return true
		}
	}
	runs := p.clips.Runs(world, plan.Time) || readsTime(world)
	p.animated = p.animated || runs
	return runs
}

func readsTime(world *scene.Scene) bool {
	for _, shader := range world.Shaders() {
		if shader.Mentions("rc_time") {
			return true
		}
	}
	return false
}

func flows(e *scene.Emitter) bool { return e != nil && e.Rate > 0 && !e.History().Stopped }
