package vulkan

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// inBothEngines runs a test in this engine and in the debug one, on a black background.
func inBothEngines(t *testing.T, side int, test func(*testing.T, *rt.Rig)) {
	for name, engine := range map[string]adapter.Engine{"vulkan": New(), "debug": debug.New(debug.Options{})} {
		t.Run(name, func(t *testing.T) {
			o := rt.Options(side, side, adapter.Color, adapter.ID)
			if o.Background, o.Tonemap = (mgl32.Vec4{0, 0, 0, 1}), adapter.TonemapNone; name == "debug" {
				o.Validation = adapter.ValidationOff
			}
			test(t, rt.New(t, engine, o))
		})
	}
}

// cutOut returns texture 3: white where it has alpha, and black elsewhere.
func cutOut(side int, alpha func(x, y int) byte) scene.Op {
	var pixels []byte
	for i := range side * side {
		a := alpha(i%side, i/side)
		grey := 255 * min(a, 1)
		pixels = append(pixels, grey, grey, grey, a)
	}
	return &scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: side, Height: side, Pixels: pixels}}
}

func tiled(mode scene.AlphaMode, repeats, cutoff, alpha float32) scene.Op {
	m := rt.Unlit(2, mgl32.Vec4{1, 1, 1, alpha}, mode)
	m.Cutoff, m.ColorMap = cutoff, &scene.Map{Texture: 3, Scale: &mgl32.Vec2{repeats, repeats}, Rotation: 0.3}
	return m
}

func opaqueIf(shown bool) byte {
	if shown {
		return 255
	}
	return 0
}

func TestMasksKeepTheirCoverageAndColour(t *testing.T) {
	const side = 96
	inBothEngines(t, side, func(t *testing.T, r *rt.Rig) {
		random := rand.New(rand.NewPCG(1, 2))
		r.Do(rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Spawn(1, 1, 2, origin, 5))
		var leaves [32][32]bool
		for i := range 32 * 32 {
			leaves[i/32][i%32] = random.IntN(5) == 0
		}
		for name, texture := range map[string]scene.Op{
			"bars":   cutOut(256, func(x, _ int) byte { return opaqueIf(x%16 < 5) }),
			"net":    cutOut(200, func(x, y int) byte { return opaqueIf(x%10 < 5 || y%10 < 5) }),
			"leaves": cutOut(256, func(x, y int) byte { return opaqueIf(leaves[y/8][x/8]) }),
		} {
			r.Do(texture)
			for _, test := range [][2]float32{{0.5, 1}, {0.15, 1}, {0.5, 0.6}} {
				coverage := func(repeats float32, mip scene.Filter) float64 {
					m := tiled(scene.AlphaMask, repeats, test[0], test[1]).(*scene.SetMaterial)
					m.ColorMap.Mip = mip
					s, shown := r.Shoot(m), 0.0
					for i := range side * side {
						if s.ID(i%side, i/side) == 0 {
							continue
						}
						if shown++; s.Color(i%side, i/side)[0] < 254 {
							t.Fatalf("%s, %g repeats: a pixel is %v, want white", name, repeats, s.Color(i%side, i/side))
						}
					}
					return shown / (side * side)
				}
				want := coverage(3.3, scene.FilterNone) // points of the first level
				for _, repeats := range []float32{1.3, 3.3, 7.7, 19, 230} {
					if got := coverage(repeats, ""); math.Abs(got-want) > 0.07 {
						t.Errorf("%s, cutoff and alpha %v, %g repeats: %.2f is covered, want %.2f", name, test, repeats, got, want)
					}
				}
			}
		}
	})
}

func TestHiddenTexelsDarkenOnlyOpaqueMaterials(t *testing.T) {
	inBothEngines(t, 32, func(t *testing.T, r *rt.Rig) {
		// Before a white wall, a white surface cannot be seen, whatever its alpha.
		r.Do(rt.Shape(t, 1, "quad"), rt.Unlit(2, white, scene.AlphaOpaque), rt.Unlit(4, white, scene.AlphaOpaque),
			rt.Spawn(1, 1, 2, origin, 5), rt.Spawn(2, 1, 4, mgl32.Vec3{0, 0, -1}, 9), cutOut(8, func(x, _ int) byte { return opaqueIf(x < 4) }))
		for _, repeats := range []float32{1, 9, 100} {
			for _, mode := range []scene.AlphaMode{scene.AlphaBlend, scene.AlphaMask} {
				s := r.Shoot(tiled(mode, repeats, 0.5, 1))
				for i := range 32 * 32 {
					if c := s.Color(i%32, i/32); c[0] < 254 {
						t.Fatalf("%s, %g repeats: a pixel is %v, want white", mode, repeats, c)
					}
				}
			}
		}
		if c := r.Shoot(tiled(scene.AlphaOpaque, 100, 0.5, 1)).Color(16, 16); c[0] < 187 || c[0] > 189 {
			t.Errorf("opaque: %v, want half of white", c)
		}
	})
}

func TestAnAnimatedCutoffKeepsOneVersion(t *testing.T) {
	e := New()
	r := rt.New(t, e, rt.Options(8, 8, adapter.Color))
	r.Do(rt.Shape(t, 1, "quad"), cutOut(8, func(x, _ int) byte { return byte(30 * x) }), tiled(scene.AlphaMask, 1, 0.5, 1), rt.Spawn(1, 1, 2, origin, 5))
	for i := range 9 {
		if r.Shoot(tiled(scene.AlphaMask, 1, float32(i+1)/10, 1)); len(e.textures[3].readings) != 1 {
			t.Fatalf("step %d: %d versions", i, len(e.textures[3].readings))
		}
	}
}
