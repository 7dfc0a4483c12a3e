package vulkan

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// meridians is a panorama whose red is on in every other run of 4 columns, far
// finer than lighting keeps. Green is the column's place, and blue the row's.
func meridians() *scene.EnvironmentMap {
	m := &scene.EnvironmentMap{Width: 2048, Height: 1024}
	for i := range m.Width * m.Height {
		x, y := i%m.Width, i/m.Width
		m.Pixels = append(m.Pixels, float32(x/4%2), (float32(x)+0.5)/2048, (float32(y)+0.5)/1024)
	}
	return m
}

func TestTheSkyboxShowsTheEnvironment(t *testing.T) {
	const side, fov = 64, 4.0
	o := rt.Options(side, side, adapter.HDR, adapter.Depth, adapter.ID)
	o.Skybox, o.Exposure = true, 2
	r := rt.New(t, New(), o)
	pane := scene.NewMaterial()
	pane.Transmission, pane.Roughness = 1, 0
	r.Do(&scene.SetEnvironment{EnvironmentMap: meridians(), Intensity: new(float32(0.5)), Rotation: new(float32(45))},
		rt.Shape(t, 1, "quad"), &scene.SetMaterial{Asset: 2, Material: pane}, &scene.SetCamera{FOV: new(float32(fov))})
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA, adapter.AATAA} {
		for _, glazed := range []bool{false, true} {
			o.AA, o.Export = aa, aa == adapter.AATAA
			if err := r.SetOutput(o.Output); err != nil {
				t.Fatal(err)
			}
			id, tolerance := scene.ObjectID(0), float32(0.02)
			if glazed {
				id, tolerance = 1, 0.15 // glass reflects a little
				r.Do(rt.Spawn(1, 1, 2, origin, 3))
			}
			s := r.Shoot(&scene.Cut{})
			for x := range side {
				// Turned 45 degrees to the left, the map shows ahead what was 45 degrees to the right.
				u := 0.625 + math.Atan((float64(x)+0.5-side/2)/(side/2)*math.Tan(fov/2*math.Pi/180))/(2*math.Pi)
				if within := math.Mod(2048*u, 4); within > 0.9 && within < 3.1 {
					rt.Near(t, string(aa), s.Halves(adapter.HDR, x, side/2), mgl32.Vec4{2 * float32(int(2048*u)/4%2), 2 * float32(u), 1, 1}, tolerance)
				}
			}
			if s.ID(9, 9) != id || (s.Float(adapter.Depth, 9, 9, 0) != 0) != glazed {
				t.Errorf("%s, glazed %t: id %d at a depth of %g", aa, glazed, s.ID(9, 9), s.Float(adapter.Depth, 9, 9, 0))
			}
			if glazed {
				r.Do(&scene.Remove{ID: 1})
			}
		}
	}
	// Parallel rays all meet the sky at one point.
	s := r.Shoot(&scene.SetCamera{Height: new(float32(3))}, &scene.Cut{})
	rt.Near(t, "orthographic", s.Halves(adapter.HDR, 3, 60), mgl32.Vec4{1, 1.25, 1, 1}, 0.05)
}

func TestTheStudioIsASkyboxToo(t *testing.T) {
	o := rt.Options(32, 32, adapter.Color)
	o.Skybox, o.Background = true, mgl32.Vec4{1, 0, 0, 0}
	s := rt.New(t, New(), o).Shoot()
	if sky, floor := s.Color(16, 2), s.Color(16, 29); sky[0] != sky[1] || sky[3] != 255 || floor[0] < 50 || sky[0] < floor[0]+50 {
		t.Errorf("the sky is %v and the floor %v", sky, floor)
	}
}

func TestAnisotropyKeepsAFloorSharp(t *testing.T) {
	o := rt.Options(64, 64, adapter.Color)
	r := rt.New(t, New(), o)
	m := rt.Unlit(2, white, scene.AlphaOpaque)
	m.ColorMap = &scene.Map{Texture: 3, Scale: &mgl32.Vec2{24, 24}}
	floor := rt.Spawn(1, 1, 2, mgl32.Vec3{0, -1, 0}, 40)
	floor.Rotation = &mgl32.Vec4{-1, 0, 0, 1}
	r.Do(rt.Shape(t, 1, "quad"), cutOut(64, func(x, _ int) byte { return opaqueIf(x < 32) }), m, floor)
	// 14 m away, a pixel spans a ninth of the stripes' period across, and more than one along.
	for _, c := range []struct{ anisotropy, least, most int }{{0, 0, 30}, {16, 150, 255}, {1, 0, 30}} {
		o.Anisotropy = c.anisotropy
		if err := r.SetOutput(o.Output); err != nil {
			t.Fatal(err)
		}
		s, low, high := r.Shoot(), 255, 0
		for x := 22; x < 42; x++ {
			low, high = min(low, int(s.Color(x, 37)[0])), max(high, int(s.Color(x, 37)[0]))
		}
		if high-low < c.least || high-low > c.most {
			t.Errorf("anisotropy %d: the stripes span %d to %d", c.anisotropy, low, high)
		}
	}
}
