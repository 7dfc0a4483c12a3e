package renderer

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

func TestFrameFitsTheBox(t *testing.T) {
	for _, size := range []mgl32.Vec3{{1e-3, 1e-3, 1e-3}, {500, 20, 300}, {1, 9, 0}, {0.1, 0.1, 40}} {
		for _, lens := range [][2]float32{{16.0 / 9, 45}, {0.3, 10}, {1, 100}} {
			box := scene.Box{Min: size, Max: size.Mul(2)}
			c := Frame(box, lens[0], lens[1])
			clip := mgl32.Perspective(mgl32.DegToRad(c.FOV), lens[0], c.Near, c.Far).Mul4(mgl32.LookAtV(c.Eye, c.Target, c.Up))
			var reach float32
			for i := range 8 {
				p := clip.Mul4x1(mgl32.Vec4{size[0] * float32(1+i&1), size[1] * float32(1+i>>1&1), size[2] * float32(1+i>>2), 1})
				reach = max(reach, mgl32.Abs(p[0]/p[3]), mgl32.Abs(p[1]/p[3]))
				if p[3] < c.Near || p[3] > c.Far {
					t.Errorf("%v, %v: a corner at %g is outside %g to %g", size, lens, p[3], c.Near, c.Far)
				}
			}
			if from := c.Eye.Sub(c.Target); !(reach > 0.85 && reach < 0.95) || min(from[0], from[1], from[2]) <= 0 {
				t.Errorf("%v, %v: the box reaches %g of the picture, seen from %v", size, lens, reach, from)
			}
		}
	}
}

func TestOrbit(t *testing.T) {
	box := scene.Box{Max: mgl32.Vec3{2, 4, 4}} // radius 3
	const run, rise = 6.6 * 0.9396926, 6.6 * 0.3420201
	for turns, want := range map[float64]mgl32.Vec3{0: {1, 2 + rise, 2 + run}, 0.25: {1 + run, 2 + rise, 2}} {
		if c := Orbit(box, turns); c.Eye.Sub(want).Len() > 1e-5 || c.Target != box.Center() || c.FOV != 45 {
			t.Errorf("after %g turns: %+v, want the eye at %v", turns, c, want)
		}
	}
}

func TestDegenerateBoxesGiveValidCameras(t *testing.T) {
	far := mgl32.Vec3{1e9, 1e9, 1e9}
	for _, box := range []scene.Box{Bounds(scene.New()), {}, {Min: far, Max: far}, {Min: mgl32.Vec3{0, 1e6, 1e6}, Max: mgl32.Vec3{1e-9, 1e6, 1e6}}} {
		inside := scene.DefaultCamera()
		inside.Eye, inside.Target = box.Center(), mgl32.Vec3{1, 2, 3}
		for _, c := range []scene.Camera{Frame(box, 1, 45), Orbit(box, 0), FitPlanes(inside, box)} {
			if err := c.Check(); err != nil {
				t.Errorf("%v: %+v: %v", box, c, err)
			}
		}
	}
}
