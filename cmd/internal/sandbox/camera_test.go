package sandbox

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

var tilted = scene.Camera{Eye: mgl32.Vec3{3, 4, 9}, Target: mgl32.Vec3{1, 1, -1}, Up: mgl32.Vec3{0, 1, 0}, FOV: 50, Near: 0.1, Far: 100}

func viewOf(c scene.Camera) mgl32.Mat4 { return mgl32.LookAtV(c.Eye, c.Target, c.Up) }

// seen returns where a point appears, in window heights from the centre, x right and y down.
func seen(c scene.Camera, p mgl32.Vec3) mgl32.Vec2 {
	projection := mgl32.Perspective(mgl32.DegToRad(c.FOV), 1, c.Near, c.Far)
	if h := c.Height / 2; h > 0 {
		projection = mgl32.Ortho(-h, h, -h, h, c.Near, c.Far)
	}
	clip := mgl32.TransformCoordinate(p, projection.Mul4(viewOf(c)))
	return mgl32.Vec2{clip[0] / 2, -clip[1] / 2}
}

func TestPanAndZoomFollowThePointer(t *testing.T) {
	for _, height := range []float32{0, 6} {
		c, drag := tilted, mgl32.Vec2{0.2, -0.1}
		c.Height = height
		panned := pan(c, drag)
		if got := seen(panned, c.Target); got.Sub(drag).Len() > 1e-5 {
			t.Errorf("height %g: a pan of %v took the target to %v", height, drag, got)
		}
		if got := seen(zoom(panned, 2), c.Target); got.Sub(drag.Mul(2)).Len() > 1e-5 {
			t.Errorf("height %g: a zoom of 2 took %v to %v", height, drag, got)
		}
	}
}

func TestOrbit(t *testing.T) {
	c := scene.DefaultCamera()
	if got := orbit(c, math.Pi/2, math.Pi/6).Eye; got.Sub(mgl32.Vec3{2.5 * float32(math.Sqrt(3)), 2.5, 0}).Len() > 1e-5 {
		t.Errorf("a quarter turn and 30 degrees up give %v", got)
	}
	for _, pitch := range []float32{-10, 10} {
		got := orbit(orbit(c, 0, pitch), 0, pitch).Eye
		if got[2] <= 0 || mgl32.Abs(got[1]-pitch/2) > 0.01 {
			t.Errorf("a pitch of %g must stop short of the pole; the eye is at %v", pitch, got)
		}
	}
}

func TestDetachKeepsThePicture(t *testing.T) {
	carried, above := tilted, scene.Camera{Eye: mgl32.Vec3{0, 5, 0}, Up: mgl32.Vec3{0, 1, 0}}
	carried.Parent = 4
	parent := mgl32.Translate3D(5, 0, 2).Mul4(mgl32.HomogRotate3D(1, mgl32.Vec3{1, 2, 3}.Normalize()))
	for c, view := range map[scene.Camera]mgl32.Mat4{
		tilted:  viewOf(tilted),
		carried: viewOf(tilted).Mul4(parent.Inv()),
		above:   mgl32.LookAtV(above.Eye, above.Target, mgl32.Vec3{0, 0, -1}),
	} {
		free := detach(c, view)
		if got := viewOf(free); free.Parent != 0 || !got.ApproxFuncEqual(view, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-4 }) {
			t.Errorf("%+v: the view is\n%v; want\n%v", c, got, view)
		}
	}
}
