package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"rendercap/adapter"
	"rendercap/renderer"
	"rendercap/renderer/wire"
)

// imageAlignment is that of each image in a slot, in bytes. CUDA's allocations have the same.
const imageAlignment = 256

func alignUp(n, alignment int) int { return (n + alignment - 1) / alignment * alignment }

// layOut places images one after another from offset 0, and returns the bytes that they take.
func layOut(out renderer.Options, names []string) (images []wire.Image, bytes int) {
	for _, name := range names {
		scale, pixelBytes := max(out.ReferenceScale, 1), wire.ReferencePixelBytes
		if b, ok := adapter.BufferNamed(name); ok {
			scale, pixelBytes = 1, b.PixelBytes()
		}
		image := wire.Image{Buffer: name, Width: scale * out.Width, Height: scale * out.Height, Offset: new(bytes)}
		image.Bytes = image.Width * image.Height * pixelBytes
		images, bytes = append(images, image), bytes+alignUp(image.Bytes, imageAlignment)
	}
	return images, bytes
}

// loan is a slot that has been taken for one frame.
type loan struct {
	slot   int
	images []wire.Image
}

// noSlot is why a shared frame cannot be drawn. The session goes on.
type noSlot struct{ error }

// refuseSlot answers a noSlot once no frame is in flight. A ring that has ended is freed first.
func (s *session) refuseSlot(ctx context.Context, cause error) error {
	if s.sharing != nil && s.sharing.Err() != nil {
		if err := s.unshare(); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.refuse(ctx, cause)
}

// mustWait reports whether the next frame of r, which may be nil, would wait for a release.
func (s *session) mustWait(r *request) bool {
	return r != nil && r.shared && s.sharing != nil && !s.sharing.HasFree()
}

// reserve waits for a slot, and has the next frame of r drawn into it. Its error is a noSlot.
func (s *session) reserve(r *request) error {
	h := s.sharing
	if h == nil {
		return noSlot{cmp.Or(s.unshared, errors.New("a shared frame needs a ring: send share first"))}
	}
	if h.pages == nil && slices.Contains(r.pixels, wire.Reference) {
		return noSlot{errors.New("the reference is computed by the host, so device memory cannot hold it")}
	}
	out := s.live.Renderer.Options()
	images, bytes := layOut(out, r.pixels)
	if bytes > h.SlotBytes {
		return noSlot{fmt.Errorf("the frame takes %d bytes and a slot has %d: send share again", bytes, h.SlotBytes)}
	}
	l := loan{images: images}
	if err := s.await(func() (err error) {
		l.slot, err = h.Take(s.talking)
		return err
	}); err != nil {
		return noSlot{err}
	}
	to := adapter.Destination{Memory: h.device, Width: out.Width, Height: out.Height, Keep: r.capture || s.Viewer != nil}
	for _, image := range images {
		*image.Offset += l.slot * h.SlotBytes
		if b, ok := adapter.BufferNamed(image.Buffer); ok {
			to.Buffers, to.Offsets[b] = to.Buffers|adapter.Buffers(b), *image.Offset
		}
	}
	s.live.Renderer.Aim(to)
	r.loans = append(r.loans, l)
	return nil
}

// lend completes the slot of r's oldest frame in flight, and gives it to the peer by way of answer.
func (h *sharing) lend(r *request, result *adapter.Result, answer *wire.Frame) {
	l := r.loans[0]
	r.loans = r.loans[1:]
	for _, image := range l.images {
		if !h.Direct || image.Buffer == wire.Reference {
			_, pixels := imageOf(result, image.Buffer)
			copy(h.pages[*image.Offset:][:image.Bytes], pixels)
		}
	}
	answer.Slot, answer.Pixels = &l.slot, l.images
	h.Lend(l.slot)
}
