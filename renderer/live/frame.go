package live

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/renderer/wire"
)

// Request says what is wanted of a frame besides its report.
type Request struct {
	// Capture writes the frame to the renderer's capture folder.
	Capture bool
	// Pixels are the buffers to send back, among those that the renderer draws.
	Pixels []adapter.Buffer
}

// Frame reports a frame that was drawn.
type Frame struct {
	// Number counts on across restarts. Time is in seconds.
	Number    int
	Time      float64
	SceneHash string
	Draws     int
	// Input is the player's input ahead of the frame. Unlike [Client.Input], it
	// does not depend on when a renderer happens to die.
	Input adapter.Input
	// Record is the path of the frame's record, if it was captured.
	Record string
	// Pixels holds the buffers asked for, each Width by Height pixels.
	Width, Height int
	Pixels        [adapter.BufferCount][]byte
}

// Frame returns the next frame, which in lockstep it has the renderer draw. If
// the renderer is gone, it waits for the next one and asks again.
func (c *Client) Frame(ctx context.Context, r Request) (*Frame, error) {
	want := wire.FrameRequest{Type: wire.TypeFrame, Capture: r.Capture}
	for _, buffer := range r.Pixels {
		if buffer >= adapter.BufferCount {
			return nil, fmt.Errorf("there is no buffer %d", buffer)
		}
		want.Pixels = append(want.Pixels, buffer.String())
	}
	request, err := json.Marshal(want)
	if err != nil {
		return nil, err
	}
	var frame *Frame
	err = c.withRenderer(ctx, func(l *link) error {
		var f wire.Frame
		answer, err := l.ask(ctx, request, wire.TypeFrame, &f)
		if err != nil {
			return err
		}
		l.drew = true
		c.reach(f.Frame + 1)
		frame = &Frame{Number: f.Frame, Time: f.Time, SceneHash: f.SceneHash, Draws: f.Draws, Input: answer.input, Record: f.Record}
		for i, image := range f.Pixels {
			buffer, _ := adapter.BufferNamed(image.Buffer) // checked when it was read
			frame.Width, frame.Height, frame.Pixels[buffer] = image.Width, image.Height, answer.pixels[i]
		}
		return nil
	})
	return frame, err
}

// Status describes the current renderer.
type Status struct {
	Engine, Device string
	Capabilities   []adapter.Capability
	// Width and Height are in pixels.
	Width, Height int
	SceneHash     string
	NextFrame     int
	// FPS is measured over the latest frames.
	FPS float64
	// Latency is the round trip of the last ping; 0 if none has returned.
	Latency time.Duration
	// Rejections counts the deltas that this renderer has rejected.
	Rejections int
	// Restarts counts the client's attempts at a renderer after the first.
	Restarts int
}

// Status asks the renderer how it is. If it is gone, Status waits for the next.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	var status *Status
	err := c.withRenderer(ctx, func(l *link) error {
		var s wire.Status
		if _, err := l.ask(ctx, fmt.Appendf(nil, `{"type":%q}`, wire.TypeStatus), wire.TypeStatus, &s); err != nil {
			return err
		}
		c.reach(s.Frame)
		status = &Status{
			Engine: s.Name, Device: s.Device, Capabilities: s.Capabilities, Width: s.Size[0], Height: s.Size[1],
			SceneHash: s.SceneHash, NextFrame: s.Frame, FPS: s.FPS, Rejections: s.Rejections, Restarts: int(c.starts.Load()) - 1,
		}
		if s.Latency != nil {
			status.Latency = time.Duration(*s.Latency * float64(time.Millisecond))
		}
		return nil
	})
	return status, err
}
