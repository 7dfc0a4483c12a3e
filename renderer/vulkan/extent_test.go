package vulkan

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// Many draws turn the extent off, so hidden ones give the same frames without it.
func TestBoundingPassesByTheExtentChangesNoPixel(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA, adapter.AATAA} {
		o := rt.Options(301, 175, adapter.Color, adapter.HDR)
		o.AA, o.Background = aa, mgl32.Vec4{0.02, 0.3, 0.7, 0.9}
		e := New()
		bounded, whole, random, small := rt.New(t, e, o), rt.New(t, New(), o), rand.New(rand.NewPCG(1, 2)), 0
		for _, r := range []*rt.Rig{bounded, whole} {
			r.Do(rt.Shape(t, 1, "torus"), rt.Unlit(2, mgl32.Vec4{1, 0.5, 0, 0.75}, scene.AlphaBlend), rt.Spawn(1, 1, 2, origin, 1))
		}
		ghosts := []scene.Op{rt.Shape(t, 3, "quad"), rt.Unlit(4, mgl32.Vec4{}, scene.AlphaMask)}
		for i := range mostBounded {
			ghosts = append(ghosts, rt.Spawn(scene.ObjectID(10+i), 3, 4, origin, 0.01))
		}
		whole.Do(ghosts...)
		for frame := range 24 {
			move := &scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{6*random.Float32() - 3, 4*random.Float32() - 2, random.Float32()}}}
			turn := &scene.Update{ID: 1, Props: scene.Props{Rotation: &mgl32.Vec4{0.6, 0.8, 0, float32(frame) / 4}, Scale: &mgl32.Vec3{2, 2, 2}}}
			ops := []scene.Op{move, turn}
			if frame%8 > 4 { // at rest
				ops = nil
			} else if frame > 16 {
				ops = append(ops, &scene.SetCamera{Target: &mgl32.Vec3{float32(frame%3) / 4, 0, 0}})
			}
			got, want := bounded.Shoot(ops...), whole.Shoot(ops...)
			if e.latest.tiles.bounds(e.latest.scene).Dx() < 301 {
				small++
			}
			for b := range o.Buffers.All() {
				if !bytes.Equal(got.Pixels[b], want.Pixels[b]) {
					t.Errorf("%s, frame %d: %s differs", aa, frame, b)
				}
			}
		}
		if small < 6 {
			t.Errorf("%s: only %d frames were bounded", aa, small)
		}
	}
}
