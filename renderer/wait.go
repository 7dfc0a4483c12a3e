package renderer

import (
	"slices"
	"time"

	"rendercap/adapter"
)

// wait completes the Result in s. It may run beside the other methods.
func (r *Renderer) wait(s *slot) error {
	frame, err := r.receive(s.index, &s.plan)
	if err != nil {
		return err
	}
	if len(s.messages) > 0 {
		merged := *frame // the frame is the engine's
		merged.Messages = slices.Concat(s.messages, frame.Messages)
		frame = &merged
	}
	s.result.Frame, s.result.Timings.Wait = frame, time.Since(s.submitted)
	return nil
}

// receive waits for an engine slot, and checks that it holds what p asked for.
func (r *Renderer) receive(slot int, p *adapter.Plan) (*adapter.Frame, error) {
	frame, err := r.engine.Wait(slot)
	switch {
	case err != nil:
		return nil, err
	case frame == nil:
		return nil, adapter.Environmentf("adapter %s returned nothing for frame %d", r.info.Name, p.Frame)
	case p.Temporal && frame.Temporal == nil:
		return nil, adapter.Environmentf("adapter %s returned no temporal buffers for frame %d", r.info.Name, p.Frame)
	case !p.Temporal && frame.Temporal != nil:
		return nil, adapter.Environmentf("adapter %s returned temporal buffers that frame %d did not ask for", r.info.Name, p.Frame)
	}
	check := func(name string, pixels []byte, pixelBytes int) {
		if want := p.Width * p.Height * pixelBytes; err == nil && len(pixels) != want {
			err = adapter.Environmentf("adapter %s returned %d bytes of %s for frame %d; want %d", r.info.Name, len(pixels), name, p.Frame, want)
		}
	}
	for b := range p.Buffers.All() {
		check(b.String(), frame.Pixels[b], b.PixelBytes())
	}
	if t := frame.Temporal; t != nil {
		color, normal := adapter.HDR.PixelBytes(), adapter.Normal.PixelBytes()
		check("current colour", t.Color, color)
		check("history colour", t.HistoryColor, color)
		check("current normals", t.Normal, normal)
		check("history normals", t.HistoryNormal, normal)
		check("geometry", t.Geometry, adapter.TemporalPixelBytes-2*color-2*normal)
	}
	return frame, err
}
