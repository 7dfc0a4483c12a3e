package serve

import (
	"context"
	"maps"

	"rendercap/renderer/wire"
)

// pointing is a [Viewer] that has a pointer.
type pointing interface {
	// PollPointer follows PollInput. The frame's size is in pixels.
	PollPointer(width, height int) wire.Pointer
}

// sendInput tells the peer of the input before the next frame, if it has changed.
func (s *session) sendInput(ctx context.Context) (err error) {
	r := s.live.Renderer
	input := wire.Input{Type: wire.TypeInput, Frame: r.NextFrame()}
	if s.Viewer != nil {
		input.Actions, err = s.Viewer.PollInput(input.Frame)
		err = s.viewed(err)
	} else {
		input.Actions, err = r.PollInput()
	}
	if p, ok := s.Viewer.(pointing); ok {
		input.Pointer = p.PollPointer(r.Options().Width, r.Options().Height)
	}
	now, was := input.At, s.input.At
	still := now == was || now != nil && was != nil && *now == *was
	if err != nil || still && input.Wheel == 0 && maps.Equal(input.Actions, s.input.Actions) {
		return err
	}
	s.input = input
	return s.send(ctx, &input)
}
