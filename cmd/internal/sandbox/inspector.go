package sandbox

import (
	"errors"
	"fmt"
	"image"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/probe"
	"rendercap/scene"
)

// inspector is the state of the tools for looking closely at a frame.
type inspector struct {
	pixel     *image.Point // the one clicked, in the frame
	unprinted bool         // its values wait for a frame that has every buffer
	picked    scene.ObjectID
	magnifier probe.Magnifier
	isolated  scene.ObjectID
	mark      bool // values that are not finite
}

// output asks of the next frame what the tools need.
func (i *inspector) output(out *adapter.Output) {
	if i.isolated != i.picked { // it lasts as long as the pick
		i.isolated = 0
	}
	out.Isolate, out.MarkNonFinite = i.isolated, i.mark
	if i.pixel != nil {
		out.Buffers = adapter.AllBuffers
	}
}

// picture adds the tools that act on what the window shows.
func (i *inspector) picture(p *screen.Picture, window screen.State) {
	p.Lens, p.MarkNonFinite = i.magnifier.Lens(window), i.mark
}

// status names the tools that alter frames.
func (i *inspector) status() (text string) {
	if i.isolated != 0 {
		text += fmt.Sprintf("  only %d", i.isolated)
	}
	if i.mark {
		text += "  not finite: magenta"
	}
	return text
}

func (s *sandbox) toggleMagnifier() {
	s.display.magnifier.On, s.display.stale = !s.display.magnifier.On, true
}

func (s *sandbox) toggleMark() {
	s.display.mark = !s.display.mark
	s.drawAfresh()
}

func (s *sandbox) toggleIsolation() {
	switch i := &s.display.inspector; {
	case i.isolated != 0:
		i.isolated = 0
	case i.picked != 0:
		i.isolated = i.picked
	default:
		s.display.notify("click an object first")
		return
	}
	s.drawAfresh()
}

// setPick changes the pick; a nil pixel is none.
func (s *sandbox) setPick(pixel *image.Point, id scene.ObjectID) {
	i := &s.display.inspector
	i.pixel, i.picked, i.unprinted, s.display.stale = pixel, id, pixel != nil, true
	if i.isolated != 0 && i.isolated != id {
		s.drawAfresh()
	}
}

func (s *sandbox) forgetPick() { s.setPick(nil, 0) }

// captureUnaltered refuses a frame that its scene would not give again.
func (s *sandbox) captureUnaltered() error {
	if plan := s.result.Plan; plan.Isolate != 0 || plan.MarkNonFinite {
		return errors.New("a capture cannot hold an isolated or marked frame; turn off I and N, or press P")
	}
	return s.capture()
}

// drawAfresh has the next frame begin with a cut. Thus TAA blends in nothing of an
// altered frame, and a recording, which holds none, replays the frames after it.
func (s *sandbox) drawAfresh() { s.display.resumed, s.pace.dirty = true, true }
