package conformance

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// picture is what a frame should show. It is traced ray by ray, without the
// plan, so it shares no method with an engine.
type picture struct {
	cards  []card
	sheets []sheet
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
			s.light = premultiply(h.color).Add(s.light.Mul(1 - h.color[3]))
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
