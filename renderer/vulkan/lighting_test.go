package vulkan

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

func surface(metallic, roughness float32) *scene.SetMaterial {
	m := scene.NewMaterial()
	m.Metallic, m.Roughness = metallic, roughness
	return &scene.SetMaterial{Asset: 2, Material: m}
}

func TestWhiteSphereVanishesInAWhiteEnvironment(t *testing.T) {
	o := rt.Options(32, 32, adapter.HDR)
	o.Background = white
	r := rt.New(t, New(), o)
	r.Do(rt.Shape(t, 1, "sphere"), surface(0, 0), rt.Spawn(1, 1, 2, origin, 3.5),
		&scene.SetEnvironment{EnvironmentMap: &scene.EnvironmentMap{Width: 8, Height: 4, Pixels: slices.Repeat([]float32{1}, 96)}})
	for i := range 33 {
		metallic, roughness := float32(i%3)/2, float32(i/3)/10
		s := r.Shoot(surface(metallic, roughness))
		for p := range 32 * 32 {
			rt.Near(t, fmt.Sprint("metallic ", metallic, " roughness ", roughness), s.Halves(adapter.HDR, p%32, p/32), white, 0.05)
		}
	}
}

func TestMirrorShowsTheEnvironmentAsItIsTurned(t *testing.T) {
	// Red lies towards +x and green towards -x.
	m := &scene.EnvironmentMap{Width: 64, Height: 32}
	for i := range 64 * 32 {
		m.Pixels = append(m.Pixels, float32(i%64/32), float32(1-i%64/32), 0)
	}
	r := rt.New(t, New(), rt.Options(32, 32, adapter.HDR))
	s := r.Shoot(rt.Shape(t, 1, "sphere"), surface(1, 0), rt.Spawn(1, 1, 2, origin, 3.5), &scene.SetEnvironment{EnvironmentMap: m})
	rt.Near(t, "the right side", s.Halves(adapter.HDR, 24, 16), mgl32.Vec4{1, 0, 0, 1}, 0.05)
	// A quarter turn about +y carries -x to +z, behind the camera.
	s = r.Shoot(&scene.SetEnvironment{Rotation: new(float32(90)), Intensity: new(float32(2))})
	rt.Near(t, "the middle", s.Halves(adapter.HDR, 16, 16), mgl32.Vec4{0, 2, 0, 1}, 0.1)
}

func TestPointLightFallsOffWithTheSquare(t *testing.T) {
	r := rt.New(t, New(), rt.Options(9, 9, adapter.HDR))
	r.Do(rt.Shape(t, 1, "quad"), surface(0, 1), rt.Spawn(1, 1, 2, origin, 9), &scene.SetEnvironment{Intensity: new(float32(0))})
	for _, metres := range []float32{0.5, 1, 2, 7} {
		s := r.Shoot(&scene.SetLight{ID: 9, Props: scene.Props{Position: &mgl32.Vec3{0, 0, metres}}, Light: scene.NewLight(scene.Point)})
		want := 0.97 / math.Pi / (metres * metres) // 96% diffuse, and a quarter of 4% specular
		rt.Near(t, fmt.Sprint(metres, " m"), s.Halves(adapter.HDR, 4, 4), mgl32.Vec4{want, want, want, 1}, want/200)
	}
}

func TestMSAACoversEdgesInPartAndLeavesIDsAlone(t *testing.T) {
	var shots [2]*rt.Shot
	for i, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA} {
		o := rt.Options(8, 8, allBuffers...)
		o.AA, o.Background = aa, mgl32.Vec4{}
		// The quad's right edge is 0.7 of the way across column 4: three of four samples.
		shots[i] = rt.New(t, New(), o).Shoot(&scene.SetCamera{Height: new(float32(8))},
			rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, mgl32.Vec3{-9.3, 0, 0}, 20))
	}
	rt.Near(t, "the edge", shots[1].Halves(adapter.HDR, 4, 3), white.Mul(0.75), 0)
	if edge, outside := shots[1].Color(4, 3), shots[1].Color(5, 3); edge != [4]byte{255, 255, 255, 191} || outside != [4]byte{} {
		t.Errorf("the edge is %v and the background %v", edge, outside)
	}
	for _, b := range []adapter.Buffer{adapter.Depth, adapter.Normal, adapter.ID} {
		if !bytes.Equal(shots[0].Pixels[b], shots[1].Pixels[b]) {
			t.Errorf("MSAA changes %s", b)
		}
	}
}
