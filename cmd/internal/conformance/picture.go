package conformance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/srgb"
	"rendercap/scene"
)

// picture is what a frame should show. It is traced ray by ray, without the
// plan, so it shares no method with an engine.
type picture struct {
	cards  []card
	sheets []sheet
	// anonymousBlends has a blended card write colour alone, as an engine may choose.
	anonymousBlends bool
}

// sample is a point of a picture, in the units of the buffers.
type sample struct {
	light  mgl32.Vec4 // linear, premultiplied
	id     scene.ObjectID
	depth  float32
	normal mgl32.Vec3
	motion mgl32.Vec2
}

// pixel returns the sample at a pixel's centre. It is not sure within an eighth
// of a pixel of an edge, where rasterisers may differ.
func (p picture) pixel(out *adapter.Output, x, y int) (s sample, sure bool) {
	const margin = 0.125
	centre := mgl32.Vec2{float32(x) + 0.5, float32(y) + 0.5}
	s = p.trace(out, centre)
	for _, offset := range []mgl32.Vec2{{-margin, -margin}, {margin, -margin}, {-margin, margin}, {margin, margin}} {
		if other := p.trace(out, centre.Add(offset)); other.id != s.id || other.light != s.light || other.normal != s.normal {
			return s, false
		}
	}
	return s, true
}

// trace paints what lies under a point, given in pixels, from far to near.
func (p picture) trace(out *adapter.Output, point mgl32.Vec2) sample {
	s := sample{light: premultiply(out.Background)}
	paintSheets := func(front bool) {
		for _, sheet := range p.sheets {
			if color, covered := sheet.at(int(point[0]), int(point[1])); covered && sheet.front == front {
				s.light, s.id = color, sheet.id
			}
		}
	}
	paintSheets(false)
	for _, h := range p.hits(out, point) {
		switch {
		case h.alpha == scene.AlphaBlend:
			if s.light = premultiply(h.color).Add(s.light.Mul(1 - h.color[3])); h.color[3] >= 0.5 && !p.anonymousBlends {
				s = sample{s.light, h.id, h.depth, h.normal, h.motion}
			}
		case h.alpha == scene.AlphaOpaque || h.color[3] >= scene.NewMaterial().Cutoff:
			s = sample{h.color.Vec3().Vec4(1), h.id, h.depth, h.normal, h.motion}
		}
	}
	paintSheets(true)
	return s
}

// hit is where a ray meets a card.
type hit struct {
	card
	depth  float32
	normal mgl32.Vec3
	motion mgl32.Vec2
}

// hits lists the visible faces under a point, from far to near.
func (p picture) hits(out *adapter.Output, point mgl32.Vec2) []hit {
	focal := float32(out.Height) / 2 // pixels
	ray := mgl32.Vec3{(point[0] - float32(out.Width)/2) / focal, 1 - point[1]/focal, -1}
	var hits []hit
	for _, c := range p.cards {
		toCard := c.place.Inv()
		eye, direction := toCard.Col(3).Vec3(), toCard.Mat3().Mul3x1(ray)
		depth := -eye[2] / direction[2]
		at := eye.Add(direction.Mul(depth))
		inside := depth > near && depth < far && max(mgl32.Abs(at[0]), mgl32.Abs(at[1])) < c.half
		if !inside || eye[2] < 0 && !c.doubleSided {
			continue
		}
		before := ray.Mul(depth).Sub(c.step)
		hits = append(hits, hit{
			card: c, depth: depth, normal: toCard.Row(2).Vec3().Mul(eye[2]).Normalize(),
			motion: mgl32.Vec2{before[0]/-before[2] - ray[0], ray[1] - before[1]/-before[2]}.Mul(focal),
		})
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(b.depth, a.depth) })
	return hits
}

func premultiply(c mgl32.Vec4) mgl32.Vec4 { return c.Vec3().Mul(c[3]).Vec4(c[3]) }

// tolerances are in each buffer's unit; that of depth is also relative.
var tolerances = [adapter.BufferCount]float64{
	adapter.Color: 2, adapter.HDR: 0.005, adapter.Depth: 0.01, adapter.Normal: 0.02, adapter.Motion: 0.05,
}

// mismatch counts the wrong pixels of a buffer, and describes the first.
type mismatch struct {
	count, x, y int
	got, want   []float64
}

// compare reports one fault for each buffer that is not as in want.
func (p *probe) compare(what string, out *adapter.Output, frame *adapter.Frame, want picture) {
	wrong, same := want.mismatches(out, frame)
	if want.anonymousBlends = true; !same && slices.ContainsFunc(want.cards, func(c card) bool { return c.alpha == scene.AlphaBlend }) {
		if _, same := want.mismatches(out, frame); same {
			wrong = [adapter.BufferCount]mismatch{}
		}
	}
	for b, w := range wrong {
		p.require(w.count == 0, "%s: %s is wrong in %d of %d pixels; (%d, %d) is %s, want %s",
			what, adapter.Buffer(b), w.count, out.Width*out.Height, w.x, w.y, describe(adapter.Buffer(b), w.got), describe(adapter.Buffer(b), w.want))
	}
}

func (p picture) mismatches(out *adapter.Output, frame *adapter.Frame) (wrong [adapter.BufferCount]mismatch, same bool) {
	same = true
	for i := range out.Width * out.Height {
		x, y := i%out.Width, i/out.Width
		s, sure := p.pixel(out, x, y)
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
				w.x, w.y, w.got, w.want, same = x, y, got, want, false
			}
		}
	}
	return wrong, same
}

// channels decodes pixel i of a buffer, less any unused channel.
func channels(b adapter.Buffer, pixels []byte, i int) []float64 {
	spec := b.Spec()
	values := make([]float64, len(spec.Channels))
	for c := range values {
		values[c] = spec.Sample.Value(pixels[i*b.PixelBytes()+c*spec.Sample.Bytes():])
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
