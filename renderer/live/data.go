package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/internal/limit"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

// The protocol's types that the client hands on.
type (
	// Camera is a frame's matrices, jitter and intrinsics.
	Camera = wire.Camera
	// Description is the scene's bounds, objects and clips.
	Description = wire.Description
	// Pointer is the player's pointer and wheel.
	Pointer = wire.Pointer
)

// Reference is the mean of many samples of a frame. Rows run from the top.
type Reference struct {
	// Width and Height are in pixels.
	Width, Height int
	// Pixels holds linear R, G and B, as little-endian float32.
	Pixels []byte
}

// Frame returns the next frame, which in lockstep it has the renderer draw. If
// the renderer is gone, it waits for the next one and asks again.
func (c *Client) Frame(ctx context.Context, r Request) (*Frame, error) {
	frames, err := c.frames(ctx, r, nil)
	if err != nil {
		return nil, err
	}
	return frames[0], nil
}

// Frames returns a frame from each camera, drawn in flight together. A camera takes the
// fields that it lacks from the scene's, which stays as it is. It needs lockstep,
// and for shared frames as many [Options.Slots] as cameras.
// If the renderer is lost, the next draws the frames that are still missing.
func (c *Client) Frames(ctx context.Context, r Request, cameras ...scene.SetCamera) ([]*Frame, error) {
	if len(cameras) == 0 {
		return nil, nil
	}
	return c.frames(ctx, r, cameras)
}

func (c *Client) frames(ctx context.Context, r Request, cameras []scene.SetCamera) ([]*Frame, error) {
	want, err := r.message()
	if err != nil {
		return nil, err
	}
	count := max(len(cameras), 1)
	if r.Shared {
		if err := c.awaitSlots(ctx, count); err != nil {
			return nil, err
		}
	}
	var frames []*Frame
	err = c.withRenderer(ctx, func(l *link) error {
		want.Cameras = cameras[len(frames):]
		request, err := json.Marshal(want)
		if err != nil {
			return err
		}
		l.many.Store(cameras != nil)
		defer l.many.Store(false)
		for ; len(frames) < count; request = nil {
			frame, err := c.nextFrame(ctx, l, request, r.Shared)
			if err != nil {
				return err
			}
			frames = append(frames, frame)
		}
		return nil
	})
	if err == nil {
		return frames, nil
	}
	if r.Shared {
		c.returnSlots(count - len(frames))
	}
	for _, f := range frames {
		f.Release()
	}
	return nil, err
}

// nextFrame returns the first frame of a request, or with nil the next of the last request.
func (c *Client) nextFrame(ctx context.Context, l *link, request []byte, shared bool) (_ *Frame, err error) {
	var f wire.Frame
	var answer reply
	var release func()
	if request == nil {
		answer, err = l.ask(ctx, nil, wire.TypeFrame, &f)
	} else {
		answer, err = c.askFrame(ctx, l, request, shared, &f)
	}
	if err == nil && shared {
		answer.pixels, release, err = c.borrow(l, &f)
	} else if err == nil && f.Slot != nil {
		l.end(errors.New("the renderer shared a frame unasked"))
		err = errLost
	}
	if err != nil {
		return nil, err
	}
	l.drew = true
	c.reach(f.Frame + 1)
	frame := frameOf(&f, &answer)
	frame.release = release
	return frame, nil
}

func (r *Request) message() (*wire.FrameRequest, error) {
	want := &wire.FrameRequest{Type: wire.TypeFrame, Capture: r.Capture, Shared: r.Shared}
	for _, buffer := range r.Pixels {
		if buffer >= adapter.BufferCount {
			return nil, fmt.Errorf("there is no buffer %d", buffer)
		}
		want.Pixels = append(want.Pixels, buffer.String())
	}
	if r.Reference {
		want.Pixels = append(want.Pixels, wire.Reference)
	}
	return want, nil
}

func frameOf(f *wire.Frame, answer *reply) *Frame {
	frame := &Frame{
		Number: f.Frame, Time: f.Time, SceneHash: f.SceneHash, Draws: f.Draws, Camera: f.Camera,
		Input: answer.input, Pointer: answer.pointer, Record: f.Record,
	}
	for i, image := range f.Pixels {
		if buffer, ok := adapter.BufferNamed(image.Buffer); ok {
			frame.Width, frame.Height, frame.Pixels[buffer] = image.Width, image.Height, answer.pixels[i]
		} else { // checked when it was read
			frame.Reference = &Reference{image.Width, image.Height, answer.pixels[i]}
		}
	}
	return frame
}

// checkImages refuses what cannot be the images of one frame.
func checkImages(images []wire.Image) error {
	var first *wire.Image
	for i, image := range images {
		if err := limit.Image(image.Width, image.Height); err != nil {
			return err
		}
		pixelBytes := wire.ReferencePixelBytes
		buffer, ok := adapter.BufferNamed(image.Buffer)
		if ok {
			first, pixelBytes = cmp.Or(first, &images[i]), buffer.PixelBytes()
		}
		if i > int(adapter.BufferCount) || ok && (image.Width != first.Width || image.Height != first.Height) {
			return errors.New("the images are not the buffers of one frame")
		}
		if !ok && image.Buffer != wire.Reference || image.Bytes != image.Width*image.Height*pixelBytes {
			return fmt.Errorf("%d bytes are no %dx%d %q buffer", image.Bytes, image.Width, image.Height, image.Buffer)
		}
	}
	return nil
}

// Describe asks the renderer what the scene holds. If it is gone, Describe waits for the next.
func (c *Client) Describe(ctx context.Context) (*Description, error) {
	var d Description
	err := c.withRenderer(ctx, func(l *link) error {
		_, err := l.ask(ctx, fmt.Appendf(nil, `{"type":%q}`, wire.TypeDescribe), wire.TypeDescribe, &d)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &d, nil
}

// Pointer returns the pointer's latest place, and the wheel's notches since the
// last call. It is neutral while the renderer is gone, and never waits.
func (c *Client) Pointer() Pointer {
	if l := c.link.Load(); l.alive() && c.life.Err() == nil {
		return l.polled.take()
	}
	return Pointer{}
}

// pointerSum gathers input messages until they are read.
type pointerSum struct {
	mu  sync.Mutex
	sum Pointer
}

func (p *pointerSum) add(next Pointer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sum = Pointer{At: next.At, Wheel: p.sum.Wheel + next.Wheel}
}

func (p *pointerSum) take() Pointer {
	p.mu.Lock()
	defer p.mu.Unlock()
	out := p.sum
	if p.sum.Wheel = 0; out.At != nil {
		out.At = new(*out.At)
	}
	return out
}
