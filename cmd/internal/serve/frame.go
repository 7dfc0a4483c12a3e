package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/internal/jsonx"
	"rendercap/renderer/wire"
)

// request is a checked [wire.FrameRequest].
type request struct {
	capture bool
	pixels  []adapter.Buffer
}

func (s *session) readRequest(data []byte) (*request, error) {
	var asked wire.FrameRequest
	if err := jsonx.Strict(data, &asked); err != nil {
		return nil, err
	}
	if asked.Capture && !s.live.Captures() {
		return nil, errors.New("a capture needs a folder: start the renderer with -o DIR")
	}
	r, drawn := &request{capture: asked.Capture}, s.live.Renderer.Options().Buffers
	buffers := slices.Collect(drawn.All())
	for _, name := range asked.Pixels {
		i := slices.IndexFunc(buffers, func(b adapter.Buffer) bool { return b.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("the run draws no buffer %.40q; it draws %s", name, drawn)
		}
		if slices.Contains(r.pixels, buffers[i]) {
			return nil, fmt.Errorf("the buffer %s is asked for twice", name)
		}
		r.pixels = append(r.pixels, buffers[i])
	}
	return r, nil
}

// frame serves a request: now in lockstep, and otherwise with the next frame
// that no earlier request has.
func (s *session) frame(ctx context.Context, data []byte) error {
	r, err := s.readRequest(data)
	if err != nil {
		return s.refuse(ctx, err)
	}
	if s.pace == nil {
		return s.draw(ctx, r)
	}
	err = s.awaitRequest(ctx)
	s.request = r
	return err
}

// awaitRequest reads nothing more until the request that waits, if any, has its frame.
func (s *session) awaitRequest(ctx context.Context) error {
	for s.request != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.tick:
			if err := s.attend(); err != nil {
				return err
			}
		case <-s.pace.timer.C:
			return s.drawDue(ctx)
		}
	}
	return nil
}

// drawDue draws a free-running frame whose time has come.
func (s *session) drawDue(ctx context.Context) error {
	r := s.request
	s.request = nil
	defer s.pace.next()
	return s.draw(ctx, r)
}

// drawUntil draws a scenario's frames before end, and captures them if it can.
func (s *session) drawUntil(ctx context.Context, end int) error {
	for s.live.Renderer.NextFrame() < end && !s.live.Done() {
		if err := s.draw(ctx, &request{capture: s.live.Captures()}); err != nil {
			return err
		}
	}
	return nil
}

// draw is the one way to a frame: it takes the input, draws, presents, and
// answers r unless that is nil.
func (s *session) draw(ctx context.Context, r *request) error {
	if err := s.sendInput(ctx); err != nil {
		return err
	}
	result, record, err := s.live.Draw(r != nil && r.capture)
	if err == nil && s.Viewer != nil {
		err = s.viewed(s.Viewer.Present(s.live, result))
	}
	s.rate.add(time.Now())
	if err != nil || r == nil {
		return err
	}
	p := result.Plan
	answer := &wire.Frame{
		Type: wire.TypeFrame, Frame: p.Frame, Time: p.Time, Version: result.SceneVersion,
		SceneHash: result.SceneHash.String(), Draws: len(p.Draws), Record: record,
	}
	for _, b := range r.pixels {
		answer.Pixels = append(answer.Pixels,
			wire.Image{Buffer: b.String(), Width: p.Width, Height: p.Height, Bytes: len(result.Frame.Pixels[b])})
	}
	if err := s.send(ctx, answer); err != nil {
		return err
	}
	for _, b := range r.pixels {
		if err := s.await(func() error { return s.conn.WriteBinary(ctx, result.Frame.Pixels[b]) }); err != nil {
			return writeError(err)
		}
	}
	return nil
}

// sendInput tells the peer of the input before the next frame, if it has changed.
func (s *session) sendInput(ctx context.Context) (err error) {
	var input adapter.Input
	frame := s.live.Renderer.NextFrame()
	if s.Viewer != nil {
		input, err = s.Viewer.PollInput(frame)
		err = s.viewed(err)
	} else {
		input, err = s.live.Renderer.PollInput()
	}
	if err != nil || maps.Equal(input, s.input) {
		return err
	}
	s.input = input
	return s.send(ctx, &wire.Input{Type: wire.TypeInput, Frame: frame, Actions: input})
}
