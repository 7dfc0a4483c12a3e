package conformance

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
	"rendercap/internal/srgb"
)

// tolerances are in each buffer's unit; that of depth is also relative.
var tolerances = [adapter.BufferCount]float64{
	adapter.Color: 2, adapter.HDR: 0.005, adapter.Depth: 0.01, adapter.Normal: 0.02, adapter.Motion: 0.05,
}

// compare reports one fault for each buffer that is not as in want.
func (p *probe) compare(what string, out *adapter.Output, frame *adapter.Frame, want picture) {
	var wrong [adapter.BufferCount]struct {
		count, x, y int
		got, want   []float64
	}
	for i := range out.Width * out.Height {
		x, y := i%out.Width, i/out.Width
		s, sure := want.pixel(out, x, y)
		if !sure {
			continue
		}
		for b := range out.Buffers.All() {
			got, want := channels(b, frame.Pixels[b], i), s.channels(b)
			tolerance := tolerances[b]
			if b == adapter.Depth {
				tolerance *= want[0]
			}
			if len(want) == 0 || slices.EqualFunc(got, want, func(g, w float64) bool { return math.Abs(g-w) <= tolerance }) {
				continue
			}
			w := &wrong[b]
			if w.count++; w.count == 1 {
				w.x, w.y, w.got, w.want = x, y, got, want
			}
		}
	}
	for b, w := range wrong {
		p.require(w.count == 0, "%s: %s is wrong in %d of %d pixels; (%d, %d) is %s, want %s",
			what, adapter.Buffer(b), w.count, out.Width*out.Height, w.x, w.y, describe(adapter.Buffer(b), w.got), describe(adapter.Buffer(b), w.want))
	}
}

// channels decodes pixel i of a buffer, less any unused channel.
func channels(b adapter.Buffer, pixels []byte, i int) []float64 {
	spec := b.Spec()
	values := make([]float64, len(spec.Channels))
	for c := range values {
		switch v := pixels[i*b.PixelBytes()+c*spec.Sample.Bytes():]; spec.Sample {
		case adapter.SampleByte:
			values[c] = float64(v[0])
		case adapter.SampleHalf:
			values[c] = float64(half.ToFloat32(binary.LittleEndian.Uint16(v)))
		case adapter.SampleFloat:
			values[c] = float64(math.Float32frombits(binary.LittleEndian.Uint32(v)))
		case adapter.SampleUint:
			values[c] = float64(binary.LittleEndian.Uint32(v))
		}
	}
	return values
}

// channels returns the sample as a buffer holds it, or nothing for a buffer whose
// values are not judged. Its alpha is above 0.
func (s sample) channels(b adapter.Buffer) []float64 {
	var values []float32
	switch b {
	case adapter.Color:
		for _, v := range s.light[:3] {
			values = append(values, float32(srgb.Byte(v/s.light[3])))
		}
		values = append(values, 255*s.light[3])
	case adapter.HDR:
		values = s.light[:]
	case adapter.Depth:
		values = []float32{s.depth}
	case adapter.Normal:
		values = s.normal[:]
	case adapter.Motion:
		values = s.motion[:]
	case adapter.ID:
		return []float64{float64(s.id)}
	}
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

// describe prints a pixel: an id in full, and the rest to four digits.
func describe(b adapter.Buffer, values []float64) string {
	if b.Spec().Sample == adapter.SampleUint {
		return fmt.Sprintf("%.0f", values)
	}
	return fmt.Sprintf("%.4g", values)
}
