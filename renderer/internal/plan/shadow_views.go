package plan

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

const (
	maxCascades = 8
	// widestSpot is the outer angle, in degrees, past which six views are sharper than one.
	widestSpot = 60
	// lampDepths is the ratio of a lamp's far plane to its near plane.
	lampDepths = 1 << 18
)

// cubeFaces is in the order that [adapter.Shadows] gives.
var cubeFaces = [...]mgl64.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}

func mostViews(l *adapter.Light) int {
	switch {
	case l.Type == scene.Directional:
		return maxCascades
	case l.Type == scene.Spot && l.OuterAngle <= widestSpot:
		return 1
	}
	return len(cubeFaces)
}

// volume is the space that a shadow view covers.
type volume struct {
	light int
	until float32    // as in adapter.ShadowView; 0 for a lamp
	view  mgl32.Mat4 // world space to view space
	// spread is half the width: in metres for a cascade, and a metre away for a lamp.
	spread float64
	// near and far are in metres along -z. A cascade's near recedes to hold its casters.
	near, far float64
	bounds    frustum
}

func (v *volume) camera() adapter.Camera {
	scale, depth := float32(1/v.spread), v.far-v.near
	projection := mgl32.Mat4{0: scale, 5: scale, 10: float32(v.near / depth), 11: -1, 14: float32(v.near * v.far / depth)}
	if v.until > 0 {
		projection = mgl32.Mat4{0: scale, 5: scale, 10: float32(1 / depth), 14: float32(v.far / depth), 15: 1}
	}
	return adapter.Camera{
		View: v.view, Projection: projection, PreviousView: v.view, PreviousProjection: projection,
		Near: float32(v.near), Far: float32(v.far),
	}
}

// bounded returns v with its bounds, for a map's size in texels.
func (v volume) bounded(size int) volume {
	c := v.camera()
	if v.bounds = newFrustum(&c, size, size); v.until > 0 {
		v.bounds[nearPlane] = plane{} // a caster may be any way off towards the light
	}
	return v
}

// admit reports whether a box in world space may cast into the volume, and makes room for it.
func (v *volume) admit(b *scene.Box) bool {
	if v.bounds.excludes(b) {
		return false
	}
	if v.until > 0 {
		// In large steps, so that a caster that moves seldom changes the view.
		for top := float64(b.Transform(&v.view).Max[2]); -v.near <= top && -v.near < math.MaxFloat32/16; {
			v.near *= 16
		}
	}
	return true
}

// lookAlong returns the rotation from world space to a view along a unit direction.
func lookAlong(direction mgl64.Vec3) mgl64.Mat3 {
	back, up := direction.Mul(-1), mgl64.Vec3{0, 1, 0}
	if math.Abs(back[1]) > 0.999 {
		up = mgl64.Vec3{0, 0, -back[1]}
	}
	right := up.Cross(back).Normalize()
	return mgl64.Mat3FromRows(right, back.Cross(right), back)
}

// viewFrom returns the view with a rotation whose origin is at a point of the rotated space.
func viewFrom(turn mgl64.Mat3, origin mgl64.Vec3) mgl32.Mat4 {
	row := func(i int) mgl32.Vec4 { return floats.Narrow(turn.Row(i)).Vec4(float32(-origin[i])) }
	return mgl32.Mat4FromRows(row(0), row(1), row(2), mgl32.Vec4{0, 0, 0, 1})
}

// withMargin widens a view's spread by adapter.ShadowMargin.
func withMargin(spread float64, size int) float64 {
	return spread * float64(size) / float64(size-2*adapter.ShadowMargin)
}

// appendLampViews appends the views of a spot or a point light, which reach past the receivers.
func appendLampViews(out []volume, index int, l *adapter.Light, receivers *scene.Box, size int) []volume {
	position := floats.Widen(l.Position)
	far := floats.Widen(receivers.Center()).Sub(position).Len() + floats.Widen(receivers.Max).Sub(floats.Widen(receivers.Min)).Len()/2
	// In large steps, so that a receiver that moves seldom changes the view.
	far = math.Pow(16, math.Ceil(math.Log2(min(max(far, 1e-6), 1e30))/4))
	if l.Range > 0 {
		far = min(far, max(float64(l.Range), 1e-6))
	}
	directions, spread := cubeFaces[:], 1.0
	if mostViews(l) == 1 {
		directions, spread = []mgl64.Vec3{floats.Widen(l.Direction)}, math.Tan(mgl64.DegToRad(max(float64(l.OuterAngle), 0.1)))
	}
	for _, direction := range directions {
		turn := lookAlong(direction)
		v := volume{light: index, view: viewFrom(turn, turn.Mul3x1(position)), spread: withMargin(spread, size), near: far / lampDepths, far: far}
		out = append(out, v.bounded(size))
	}
	return out
}

// sight is what the frame's camera sees: at each depth z along its axis, a rectangle
// whose half sides are base + z*slope. Lengths are in metres.
type sight struct {
	eye, right, up, forward mgl64.Vec3 // world space
	base, slope             mgl64.Vec2
	near, far               float64
}

func newSight(c *adapter.Camera) sight {
	turn := axes(&c.View)
	s := sight{
		eye:   turn.Transpose().Mul3x1(floats.Widen(c.View.Col(3).Vec3())).Mul(-1),
		right: turn.Row(0), up: turn.Row(1), forward: turn.Row(2).Mul(-1), near: float64(c.Near), far: float64(c.Far),
	}
	if half := (mgl64.Vec2{1 / float64(c.Projection[0]), 1 / float64(c.Projection[5])}); c.Projection[15] == 0 {
		s.slope = half
	} else {
		s.base = half
	}
	return s
}

// depths bounds those at which a box in world space is in sight. If it is not, near may be past far.
func (s *sight) depths(b *scene.Box) (near, far float64) {
	low, high := floats.Widen(b.Min).Sub(s.eye), floats.Widen(b.Max).Sub(s.eye)
	for i, f := range s.forward {
		near, far = near+min(f*low[i], f*high[i]), far+max(f*low[i], f*high[i])
	}
	near, far = max(near, s.near), min(far, s.far)
	// A floor passes under the eye, but comes into sight only where the rectangle reaches it.
	atLeast := func(rate, bound float64) { // z*rate >= bound
		if rate > 0 {
			near = max(near, bound/rate)
		} else if rate < 0 {
			far = min(far, bound/rate)
		}
	}
	for i, f := range s.forward {
		const slack = 1.01 // for jitter and rounding
		sides := mgl64.Vec2{math.Abs(s.right[i]), math.Abs(s.up[i])}.Mul(slack)
		base, slope := sides.Dot(s.base), sides.Dot(s.slope)
		atLeast(slope+f, low[i]-base)
		atLeast(slope-f, -high[i]-base)
	}
	return near, far
}

// The rungs are depths that follow from the projection alone. They part the sight
// into slices that are no deeper than they are wide, nor than they are far away.

func (s *sight) rungRatio() float64 { return 1 + min(1, 2*s.slope.Len()) }

// rungAt returns the number of the last rung that is not past a depth.
func (s *sight) rungAt(depth float64) float64 {
	if width := 2 * s.base.Len(); width > 0 {
		return math.Floor(depth / width)
	}
	return math.Floor(math.Log(depth) / math.Log(s.rungRatio()))
}

func (s *sight) depthOf(rung float64) float64 {
	if width := 2 * s.base.Len(); width > 0 {
		return rung * width
	}
	return math.Pow(s.rungRatio(), rung)
}

// appendCascades appends a view for each slice that may hold a receiver, or for each
// few if there are too many. A view holds the sphere about its slice, which no turn of the
// camera resizes, and moves by whole texels. So neither the camera's motion nor an
// object's makes the edge of another shadow crawl.
func (s *sight) appendCascades(out []volume, light int, direction mgl64.Vec3, r *receivers, size int) []volume {
	first, last, step := s.rungAt(r.near), s.rungAt(r.far), 1.0
	for math.Floor(last/step)-math.Floor(first/step) >= maxCascades {
		step *= 2
	}
	turn := lookAlong(direction)
	first = math.Floor(first / step)
	for i := 0.0; i <= math.Floor(last/step)-first; i++ {
		near, far := s.depthOf((first+i)*step), s.depthOf((first+i+1)*step)
		small, large := s.base.Add(s.slope.Mul(near)).LenSqr(), s.base.Add(s.slope.Mul(far)).LenSqr()
		middle := far
		if far > near {
			middle = min(far, (near+far)/2+(large-small)/(2*(far-near)))
		}
		spread := withMargin(math.Sqrt(large+(far-middle)*(far-middle)), size)
		centre, texel := turn.Mul3x1(s.eye.Add(s.forward.Mul(middle))), 2*spread/float64(size)
		for axis := range centre {
			centre[axis] = texel * math.Round(centre[axis]/texel)
		}
		v := volume{light: light, until: float32(far), view: viewFrom(turn, centre), spread: spread, near: -16 * spread, far: spread}
		out = append(out, v.bounded(size))
	}
	return out
}
