package plan

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

func (p *Planner) fillCamera(plan *adapter.Plan, c scene.Camera) {
	parent := mgl32.Ident4()
	if i := p.find(c.Parent); i != none && p.now.state[i].placed {
		parent = p.now.world[i]
	}
	now := adapter.Camera{
		View:       viewMatrix(c, &parent),
		Projection: projection(c, float64(plan.Width)/float64(plan.Height)),
		Near:       c.Near, Far: c.Far, Jitter: jitter(plan),
	}
	if plan.History.Reset != "" {
		p.camera = now
	}
	now.PreviousView, now.PreviousProjection, now.PreviousJitter = p.camera.View, p.camera.Projection, p.camera.Jitter
	plan.Camera, p.camera = now, now
}

// viewMatrix returns a rigid transform: the parent moves and turns the camera,
// but its scale has no effect.
func viewMatrix(c scene.Camera, parent *mgl32.Mat4) mgl32.Mat4 {
	turn := axes(parent)
	for i := range 3 {
		turn.SetCol(i, unitOr(turn.Col(i), mgl64.Ident3().Col(i)))
	}
	eye := turn.Mul3x1(floats.Widen(c.Eye)).Add(floats.Widen(parent.Col(3).Vec3()))
	back := unitOr(turn.Mul3x1(floats.Widen(c.Eye).Sub(floats.Widen(c.Target))), mgl64.Vec3{0, 0, 1})

	// If up lies along the view, the camera is taken to have pitched there from
	// facing -z, so that a view from above or below has x to the right.
	var right mgl64.Vec3
	for _, up := range [...]mgl64.Vec3{turn.Mul3x1(floats.Widen(c.Up)), {0, 0, -back[1]}, {0, 1, 0}} {
		if right = up.Cross(back); right.Len() > 1e-6*up.Len() {
			break
		}
	}
	right = right.Normalize()
	row := func(axis mgl64.Vec3) mgl32.Vec4 { return floats.Narrow(axis).Vec4(float32(-axis.Dot(eye))) }
	return mgl32.Mat4FromRows(row(right), row(back.Cross(right)), row(back), mgl32.Vec4{0, 0, 0, 1})
}

// projection has reversed depth, as [adapter.Camera] says.
func projection(c scene.Camera, aspect float64) mgl32.Mat4 {
	near, far := float64(c.Near), float64(c.Far)
	depth := far - near
	if c.Height > 0 {
		y := 2 / float64(c.Height)
		return mgl32.Mat4{0: float32(y / aspect), 5: float32(y), 10: float32(1 / depth), 14: float32(far / depth), 15: 1}
	}
	y := 1 / math.Tan(mgl64.DegToRad(float64(c.FOV))/2)
	return mgl32.Mat4{0: float32(y / aspect), 5: float32(y), 10: float32(near / depth), 11: -1, 14: float32(near * far / depth)}
}

// frustum holds six planes in world space, facing inwards.
type frustum [6]plane

const nearPlane = 4 // in a frustum

// plane holds the points p where normal·p + offset is 0.
type plane struct {
	normal, spread mgl32.Vec3 // spread is the normal without its signs
	offset         float32
}

// newFrustum returns what the camera sees, and a pixel more on each side for
// jitter and for the width of lines and points.
func newFrustum(c *adapter.Camera, width, height int) (f frustum) {
	x, y, z, w := c.Projection.Mul4(c.View).Rows()
	wide, tall := w.Mul(1+2/float32(width)), w.Mul(1+2/float32(height))
	for i, v := range [...]mgl32.Vec4{wide.Add(x), wide.Sub(x), tall.Add(y), tall.Sub(y), w.Sub(z), z} {
		const rounding = 1e-6
		f[i] = plane{v.Vec3(), mgl32.Vec3{mgl32.Abs(v[0]), mgl32.Abs(v[1]), mgl32.Abs(v[2])}, v[3] + rounding*mgl32.Abs(v[3])}
	}
	return f
}

// excludes reports whether a box in world space is wholly behind some plane.
func (f *frustum) excludes(b *scene.Box) bool {
	cx, cy, cz := (b.Min[0]+b.Max[0])/2, (b.Min[1]+b.Max[1])/2, (b.Min[2]+b.Max[2])/2
	ex, ey, ez := b.Max[0]-cx, b.Max[1]-cy, b.Max[2]-cz
	for i := range f {
		p := &f[i]
		if p.normal[0]*cx+p.normal[1]*cy+p.normal[2]*cz+p.offset < -(p.spread[0]*ex + p.spread[1]*ey + p.spread[2]*ez) {
			return true
		}
	}
	return false
}
