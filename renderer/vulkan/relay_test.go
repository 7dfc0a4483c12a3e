package vulkan

import (
	"bytes"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
	"rendercap/shaders"
)

func TestRelayingConstantsChangesNoPixel(t *testing.T) {
	o := rt.Options(160, 120, adapter.Color, adapter.HDR, adapter.Depth, adapter.Motion)
	o.Exposure = 0.5
	sky := &scene.EnvironmentMap{Width: 16, Height: 8}
	for i := range 3 * 16 * 8 {
		sky.Pixels = append(sky.Pixels, float32(i*i%11)/5)
	}
	m := surface(0.3, 0.6)
	m.Color, m.Emissive = mgl32.Vec4{0.9, 0.5, 0.2, 1}, mgl32.Vec3{0.01, 0.02, 0.03}
	for _, environment := range []*scene.SetEnvironment{{}, {EnvironmentMap: sky}} {
		e := New()
		r := rt.New(t, e, o)
		few := r.Shoot(rt.Shape(t, 1, "cube"), m, rt.Spawn(1, 1, 2, mgl32.Vec3{1, 1, 0}, 1.5), environment)
		relayed := e.latest.mode&shaders.ModeRelay != 0
		many := r.Shoot(rt.Shape(t, 3, "sphere"), rt.Spawn(2, 3, 2, mgl32.Vec3{1, 1, 0}, 0.1)) // inside the cube
		if relayed != e.gpu.Software() || e.latest.mode&shaders.ModeRelay != 0 {
			t.Fatalf("relayed with few triangles: %v; the mode with many: %#x", relayed, e.latest.mode)
		}
		for b := range o.Buffers.All() {
			if !bytes.Equal(few.Pixels[b], many.Pixels[b]) {
				t.Errorf("%s differs", b)
			}
		}
	}
}
