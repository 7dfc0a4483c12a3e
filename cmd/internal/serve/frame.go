package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/internal/jsonx"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

// request is a checked [wire.FrameRequest].
type request struct {
	capture bool
	pixels  []string // of buffers, or wire.Reference
	cameras []scene.SetCamera
	shared  bool
	loans   []loan // of its shared frames in flight, the oldest first
}

func (s *session) readRequest(data []byte) (*request, error) {
	var asked wire.FrameRequest
	if err := jsonx.Strict(data, &asked); err != nil {
		return nil, err
	}
	if asked.Capture && !s.live.Captures() {
		return nil, errors.New("a capture needs a folder: start the renderer with -o DIR")
	}
	options := s.live.Renderer.Options()
	for i, name := range asked.Pixels {
		switch b, ok := adapter.BufferNamed(name); {
		case name == wire.Reference && options.Reference == 0:
			return nil, errors.New("the run draws no reference; start the renderer with --reference N")
		case name != wire.Reference && (!ok || !options.Buffers.Has(b)):
			return nil, fmt.Errorf("the run draws no buffer %.40q; it draws %s", name, options.Buffers)
		case slices.Contains(asked.Pixels[:i], name):
			return nil, fmt.Errorf("the buffer %s is asked for twice", name)
		}
	}
	return &request{capture: asked.Capture, pixels: asked.Pixels, cameras: asked.Cameras, shared: asked.Shared}, s.checkCameras(asked.Cameras)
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
// answers r unless that is nil. The frames of r's cameras overlap.
func (s *session) draw(ctx context.Context, r *request) (err error) {
	if err := s.sendInput(ctx); err != nil {
		return err
	}
	// After an error, the frames in flight are still finished: the run may have another peer.
	for begun, done := 0, 0; done < begun || err == nil && begun < r.frames(); {
		// A viewer shows the last frame begun.
		if err == nil && begun < r.frames() && (begun == done || s.Viewer == nil && s.live.Renderer.CanBegin() && !s.mustWait(r)) {
			if err = s.begin(r, begun); err == nil {
				begun++
			}
			continue
		}
		result, record, failure := s.live.Finish(r != nil && r.capture)
		done++
		s.rate.add(time.Now())
		if err = cmp.Or(failure, err); err == nil && s.Viewer != nil {
			err = s.viewed(s.Viewer.Present(s.live, result))
		}
		if err == nil && r != nil {
			err = s.answer(ctx, r, result, record)
		}
	}
	if errors.As(err, new(noSlot)) {
		return s.refuseSlot(ctx, err)
	}
	return err
}

// begin starts frame i of r, which may be nil.
func (s *session) begin(r *request, i int) error {
	if r != nil && r.shared {
		if err := s.reserve(r); err != nil {
			return err
		}
	}
	s.live.Renderer.AskReference(r != nil && slices.Contains(r.pixels, wire.Reference))
	return s.live.Begin(r.camera(i))
}

// answer reports a frame, and delivers the pixels that r asks for.
func (s *session) answer(ctx context.Context, r *request, result *adapter.Result, record string) error {
	p := result.Plan
	answer := &wire.Frame{
		Type: wire.TypeFrame, Frame: p.Frame, Time: p.Time, Version: result.SceneVersion,
		SceneHash: result.SceneHash.String(), Draws: len(p.Draws), Camera: wire.CameraOf(p), Record: record,
	}
	if r.shared {
		s.sharing.lend(r, result, answer)
		return s.send(ctx, answer)
	}
	var pixels [][]byte
	for _, name := range r.pixels {
		image, data := imageOf(result, name)
		answer.Pixels, pixels = append(answer.Pixels, image), append(pixels, data)
	}
	if err := s.send(ctx, answer); err != nil {
		return err
	}
	for _, data := range pixels {
		if err := s.await(func() error { return s.conn.WriteBinary(ctx, data) }); err != nil {
			return writeError(err)
		}
	}
	return nil
}

// imageOf returns one of the images that a frame has.
func imageOf(result *adapter.Result, name string) (wire.Image, []byte) {
	width, height := result.Plan.Width, result.Plan.Height
	var pixels []byte
	if b, ok := adapter.BufferNamed(name); ok {
		pixels = result.Frame.Pixels[b]
	} else {
		width, height = result.Reference.Size(result.Plan)
		pixels = result.Reference.MeanBytes()
	}
	return wire.Image{Buffer: name, Width: width, Height: height, Bytes: len(pixels)}, pixels
}
