package sandbox

import (
	"errors"

	"rendercap/adapter"
	"rendercap/internal/limit"
	"rendercap/internal/platform"
	"rendercap/scene"
)

// frame applies the input's deltas and then the user's, draws, and presents.
func (s *sandbox) frame() error {
	began := platform.Now()
	advance := s.advances(began)
	changed := s.pace.dirty || s.flying() || advance && s.playback.moving
	s.fly(began.Sub(s.pace.began))
	s.pace.began = began
	if err := s.play(advance); err != nil {
		return err
	}
	if err := s.adjust(); err != nil {
		return err
	}
	applied := platform.Now()
	var err error
	if s.result, _, err = s.live.Draw(false); err != nil {
		return err
	}
	drawn := platform.Now()
	s.printPick()
	s.playback.passing = false
	if advance {
		s.pace.ticked(began, *s.playback.content.Settings.FPS)
		s.playback.moving = s.inputMoves()
	}
	s.pace.drew(s.result.Plan, changed, advance && s.playback.paused && !s.pace.dirty)
	s.display.stale = true
	if !s.presentDue().IsZero() && !drawn.Before(s.display.retry) {
		err = s.present()
	}
	took := platform.Since(began)
	s.hud.AddFrame(took)
	if t := s.result.Timings; took > slowFrame {
		s.slow.add(slowTimes{
			frame: s.result.Plan.Frame, whole: took, deltas: applied.Sub(began), pose: drawn.Sub(applied) - t.Plan - t.Submit - t.Wait,
			plan: t.Plan, submit: t.Submit, device: t.Wait, present: took - drawn.Sub(began),
		})
	}
	return err
}

// adjust makes the next frame suit the window and the user's choices.
func (s *sandbox) adjust() error {
	r := s.live.Renderer
	var ops []scene.Op
	var output scene.SetOutput
	if s.resized() {
		state := s.window.State()
		output.Size = &[2]int{state.Width, state.Height}
	}
	if s.aa != nil && *s.aa != r.Options().AA {
		output.AA = new(string(*s.aa))
	}
	if output != (scene.SetOutput{}) {
		ops = append(ops, &output)
	}
	if c := s.pilot.camera; c != nil && *c != r.Scene().Camera() {
		ops = append(ops, c.Op())
	}
	p := &s.playback
	if (s.display.resumed || p.gap && (p.goal == nil || p.head > p.goal.frame)) && !s.hidden() {
		ops, s.display.resumed, p.gap = append(ops, &scene.Cut{}), false, false
	}
	p.astray = p.astray || len(ops) > 0 && p.goal == nil
	if err := s.derive(ops...); err != nil {
		return err
	}
	out := r.Options().Output
	out.Buffers = s.buffers()
	s.display.output(&out)
	if s.hidden() {
		// Nobody sees the frame, so it needs no pixels. The cut keeps a replay,
		// which does draw them, from having a history that the window lacks.
		out.Buffers, s.display.resumed = 0, true
	}
	return r.SetOutput(out)
}

// resized reports whether the window has a size that frames can take, and do not have.
func (s *sandbox) resized() bool {
	state, o := s.window.State(), s.live.Renderer.Options()
	return (state.Width != o.Width || state.Height != o.Height) && limit.Image(state.Width, state.Height) == nil
}

// buffers returns those of the next frame. A paused frame has
// them all, so that it can be inspected without being drawn again.
func (s *sandbox) buffers() adapter.BufferSet {
	if s.playback.paused {
		return adapter.AllBuffers
	}
	return *s.live.Settings.Buffers | adapter.Buffers(adapter.Color, adapter.ID) | s.display.view.Needs()
}

// derive applies ops of the sandbox's own, if there are any.
func (s *sandbox) derive(ops ...scene.Op) error {
	if len(ops) == 0 {
		return nil
	}
	return s.apply(&scene.Delta{Index: -1, Derived: true, Ops: ops})
}

// apply applies d, and shows a rejection that d does not expect.
func (s *sandbox) apply(d *scene.Delta) error {
	expect := d.Expect
	err := s.live.Apply(d)
	rejection, ok := errors.AsType[*scene.Rejection](err)
	if !ok {
		return err
	}
	if expect != scene.CodeAny && expect != rejection.Code {
		s.failed(rejection)
	}
	return nil
}
