package debug

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// varying is what is interpolated across a primitive.
type varying struct {
	depth float32 // metres along the view axis
	uv    mgl32.Vec2
	color mgl32.Vec4 // linear, with straight alpha
}

// move adds t * (to - from), which leaves a constant exact.
func (v *varying) move(from, to *varying, t float32) {
	v.depth += t * (to.depth - from.depth)
	for i := range v.uv {
		v.uv[i] += t * (to.uv[i] - from.uv[i])
	}
	for i := range v.color {
		v.color[i] += t * (to.color[i] - from.color[i])
	}
}

// vertex is a corner in clip space.
type vertex struct {
	clip mgl64.Vec4
	varying
}

// guardBand is how far x/w and y/w may reach before a primitive is cut. Few
// then are, and the rasteriser's integers still cannot overflow.
const guardBand = 8

// planes bound clip space: a point is inside where its dot product is not negative.
var planes = [...]mgl64.Vec4{
	{0, 0, -1, 1}, {0, 0, 1, 0}, // near and far
	{1, 0, 0, guardBand}, {-1, 0, 0, guardBand}, {0, 1, 0, guardBand}, {0, -1, 0, guardBand},
}

func (v *vertex) inside() bool {
	x, y, z, w := v.clip.Elem()
	return z >= 0 && z <= w && max(x, -x, y, -y) <= guardBand*w
}

// crossing returns where the edge from a vertex inside to one outside meets a
// plane. The fixed direction gives both triangles of an edge the same point.
func crossing(plane mgl64.Vec4, in, out *vertex) vertex {
	a, b := plane.Dot(in.clip), plane.Dot(out.clip)
	t := a / (a - b)
	v := vertex{in.clip.Add(out.clip.Sub(in.clip).Mul(t)), in.varying}
	v.move(&in.varying, &out.varying, float32(t))
	return v
}

// clipPolygon returns the part of a convex polygon that is inside.
func clipPolygon(polygon ...vertex) []vertex {
	for _, plane := range planes {
		var kept []vertex
		for i := range polygon {
			a, b := &polygon[i], &polygon[(i+1)%len(polygon)]
			aIn, bIn := plane.Dot(a.clip) >= 0, plane.Dot(b.clip) >= 0
			switch {
			case aIn && bIn:
				kept = append(kept, *a)
			case aIn:
				kept = append(kept, *a, crossing(plane, a, b))
			case bIn:
				kept = append(kept, crossing(plane, b, a))
			}
		}
		polygon = kept
	}
	return polygon
}

// clipLine shortens a line to its part inside, and reports whether it has one.
func clipLine(a, b *vertex) bool {
	for _, plane := range planes {
		switch aIn, bIn := plane.Dot(a.clip) >= 0, plane.Dot(b.clip) >= 0; {
		case !aIn && !bIn:
			return false
		case !aIn:
			*a = crossing(plane, b, a)
		case !bIn:
			*b = crossing(plane, a, b)
		}
	}
	return true
}
