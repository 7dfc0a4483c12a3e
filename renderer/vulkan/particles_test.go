package vulkan

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

func TestParticleIsADiscThatSurfacesHide(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA} {
		o := rt.Options(17, 17, allBuffers...)
		o.AA = aa
		r := rt.New(t, New(), o)
		e := scene.NewEmitter()
		e.Rate, e.Velocity, e.Gravity, e.Size, e.EndSize, e.Color, e.EndColor = 0, origin, origin, 8, 8, white, white
		r.Shoot(&scene.SetCamera{Height: new(float32(17))}, &scene.FXCreate{ID: 5, Emitter: e}, &scene.FXEmit{ID: 5, Count: 1})
		s := r.Shoot(rt.Shape(t, 1, "quad"), rt.Unlit(2, mgl32.Vec4{1, 0, 0, 1}, scene.AlphaOpaque), rt.Spawn(1, 1, 2, mgl32.Vec3{-2, 0, 1}, 1))
		for x, want := range map[int]mgl32.Vec4{6: {1, 0, 0, 1}, 8: white, 10: {0.75, 0.75, 0.75, 1}, 13: {0, 0, 0, 1}} {
			rt.Near(t, string(aa), s.Halves(adapter.HDR, x, 8), want, 0.01)
		}
		if s.ID(8, 8) != 5 || s.ID(6, 8) != 1 || s.ID(11, 11) != 0 || s.Float(adapter.Depth, 8, 8, 0) != 0 {
			t.Errorf("%s: ids %d %d %d", aa, s.ID(8, 8), s.ID(6, 8), s.ID(11, 11))
		}
	}
}
