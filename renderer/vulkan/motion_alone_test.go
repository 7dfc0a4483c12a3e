package vulkan

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// The passes change with the buffers asked for, and with a material's alpha.
func TestMotionNeedsNoOtherBuffer(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA, adapter.AATAA} {
		o := rt.Options(16, 16, adapter.Motion)
		o.AA = aa
		r := rt.New(t, New(), o)
		for _, alpha := range []scene.AlphaMode{scene.AlphaOpaque, scene.AlphaMask, scene.AlphaBlend} {
			r.Shoot(&scene.Clear{}, &scene.SetCamera{Height: new(float32(16))},
				rt.Shape(t, 1, "quad"), rt.Unlit(2, mgl32.Vec4{1, 1, 1, 0.75}, alpha), rt.Spawn(1, 1, 2, origin, 4))
			s := r.Shoot(&scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{3, -2, 0}}})
			motion := func(x, y int) mgl32.Vec4 {
				return mgl32.Vec4{s.Float(adapter.Motion, x, y, 0), s.Float(adapter.Motion, x, y, 1)}
			}
			what, want := string(aa)+", "+string(alpha), mgl32.Vec4{-3, -2}
			rt.Near(t, what+": the quad's motion", motion(11, 10), want, movingTolerance)
			rt.Near(t, what+": the motion where it was", motion(7, 7), mgl32.Vec4{}, stillTolerance)
		}
	}
}
