package vulkan

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// materialWith returns the op for material 2, with factors set by key.
func materialWith(factors map[string][]float32) *scene.SetMaterial {
	m := scene.NewMaterial()
	for _, p := range scene.MaterialFactors {
		if values, ok := factors[p.Key]; ok {
			m.SetFactor(p, values)
		}
	}
	return &scene.SetMaterial{Asset: 2, Material: m}
}

var lobes = map[string]map[string][]float32{
	"ior":          {"ior": {2.4}},
	"specular":     {"specular": {0.7}, "specular_color": {25, 9, 1}},
	"clearcoat":    {"clearcoat": {1}, "clearcoat_roughness": {0.5}},
	"sheen":        {"sheen_color": {1, 1, 1}, "sheen_roughness": {0.5}},
	"transmission": {"transmission": {1}, "thickness": {1}, "dispersion": {5}},
	"iridescence":  {"iridescence": {1}, "metallic": {0.5}},
	"anisotropy":   {"anisotropy": {0.8}, "metallic": {0.5}},
	"glossiness":   {"specular_glossiness": {1, 0.5, 0.1, 0.5}},
}

func darkSun() scene.Op {
	light := scene.NewLight(scene.Directional)
	light.Intensity = 0
	return &scene.SetLight{ID: 99, Light: light}
}

func TestAWhiteFurnaceGainsNoEnergyUnderAnyLobe(t *testing.T) {
	o := rt.Options(24, 24, adapter.HDR)
	o.Background = white
	r := rt.New(t, New(), o)
	r.Do(rt.Shape(t, 1, "sphere"), materialWith(nil), rt.Spawn(1, 1, 2, origin, 4), darkSun(),
		&scene.SetEnvironment{EnvironmentMap: &scene.EnvironmentMap{Width: 1, Height: 1, Pixels: []float32{1, 1, 1}}})
	for name, factors := range lobes {
		for _, roughness := range []float32{0, 0.4, 1} {
			op := materialWith(factors)
			op.Roughness = roughness
			shot := r.Shoot(op)
			for i := range 24 * 24 {
				// A coloured reflection dims the base by its brightest channel, so that one loses nothing.
				if c := shot.Halves(adapter.HDR, i%24, i/24); slices.Max(c[:3]) > 1.003 || slices.Max(c[:3]) < 0.7 {
					t.Fatalf("%s at roughness %v: pixel %d is %v", name, roughness, i, c)
				}
			}
		}
	}
}

// Suns from all around make the furnace again, through the other half of the shader.
func TestLightsFromAllAroundGainNoEnergyUnderAnyLobe(t *testing.T) {
	const suns = 200
	r := rt.New(t, New(), rt.Options(24, 24, adapter.HDR, adapter.ID))
	ops := []scene.Op{rt.Shape(t, 1, "sphere"), materialWith(nil), rt.Spawn(1, 1, 2, origin, 4), &scene.SetEnvironment{Intensity: new(float32(0))}}
	for i := range suns {
		light, y := scene.NewLight(scene.Directional), 1-(2*float64(i)+1)/suns
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		light.Direction, light.Intensity = mgl32.Vec3{float32(cos * math.Sqrt(1-y*y)), float32(y), float32(sin * math.Sqrt(1-y*y))}, 4*math.Pi/suns
		ops = append(ops, &scene.SetLight{ID: scene.ObjectID(10 + i), Light: light})
	}
	r.Do(ops...)
	for name, factors := range lobes {
		op := materialWith(factors)
		op.Roughness = 0.6
		shot, sum, n := r.Shoot(op), mgl32.Vec4{}, float32(0)
		for i := range 24 * 24 {
			if shot.ID(i%24, i/24) == 1 {
				sum, n = sum.Add(shot.Halves(adapter.HDR, i%24, i/24)), n+1
			}
		}
		// glTF's own mix of Lambert and GGX is up to 2% over.
		if mean := slices.Max(sum[:3]) / n; mean > 1.02 || mean < 0.6 {
			t.Errorf("%s returns %v of the light", name, mean)
		}
	}
}

// Each map has one channel that counts, so a texture of 0.6 in that one must equal the factors scaled by 0.6.
func TestEachMapScalesItsFactorByItsOwnChannel(t *testing.T) {
	r := rt.New(t, New(), rt.Options(16, 16, adapter.HDR))
	all := func() *scene.SetMaterial {
		return materialWith(map[string][]float32{
			"specular": {0.9}, "specular_color": {9, 5, 2}, "clearcoat": {1}, "clearcoat_roughness": {0.5}, "sheen_color": {0.5, 0.4, 0.1}, "sheen_roughness": {0.8},
			"transmission": {0.8}, "thickness": {1}, "attenuation_distance": {2}, "attenuation_color": {1, 0.5, 0.2},
			"iridescence": {0.9}, "iridescence_thickness_min": {0}, "anisotropy": {0.9},
		})
	}
	backdrop := rt.Unlit(4, white, scene.AlphaOpaque)
	r.Do(rt.Shape(t, 1, "sphere"), rt.Shape(t, 5, "quad"), all(), backdrop, rt.Spawn(1, 1, 2, origin, 4), rt.Spawn(2, 5, 4, mgl32.Vec3{0, 0, -5}, 40))
	property := func(key string) *scene.MaterialProperty {
		return scene.MaterialProperties[slices.IndexFunc(scene.MaterialProperties, func(p *scene.MaterialProperty) bool { return p.Key == key })]
	}
	const grey = 203 // 0.6 in sRGB
	for key, c := range map[string]struct {
		factor string
		texel  []byte
	}{
		"specular_map": {"specular", []byte{0, 0, 0, 153}}, "specular_color_map": {"specular_color", []byte{grey, grey, grey, 0}},
		"clearcoat_map": {"clearcoat", []byte{153, 0, 0, 0}}, "clearcoat_roughness_map": {"clearcoat_roughness", []byte{0, 153, 0, 0}},
		"sheen_color_map": {"sheen_color", []byte{grey, grey, grey, 0}}, "sheen_roughness_map": {"sheen_roughness", []byte{0, 0, 0, 153}},
		"transmission_map": {"transmission", []byte{153, 0, 0, 0}}, "thickness_map": {"thickness", []byte{0, 153, 0, 0}},
		"iridescence_map": {"iridescence", []byte{153, 0, 0, 0}}, "iridescence_thickness_map": {"iridescence_thickness_max", []byte{0, 153, 0, 0}},
		"anisotropy_map": {"anisotropy", []byte{255, 128, 153, 0}},
	} {
		plain, scaled, mapped := r.Shoot(all()), all(), all()
		values := slices.Clone(scaled.Factor(property(c.factor)))
		for i := range values {
			values[i] *= 0.6
		}
		scaled.SetFactor(property(c.factor), values)
		// The transform takes every coordinate to the second texel.
		mapped.SetMap(property(key), &scene.Map{Texture: 3, Scale: &mgl32.Vec2{0.01, 1}, Offset: mgl32.Vec2{0.7, 0}, Sampler: scene.Sampler{Mag: scene.FilterNearest}})
		want := r.Shoot(scaled)
		got := r.Shoot(&scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: 2, Height: 1, Pixels: append([]byte{9, 9, 9, 9}, c.texel...)}}, mapped)
		var off, effect float32
		for i := range 16 * 16 {
			w := want.Halves(adapter.HDR, i%16, i/16)
			off, effect = off+got.Halves(adapter.HDR, i%16, i/16).Sub(w).Len(), effect+plain.Halves(adapter.HDR, i%16, i/16).Sub(w).Len()
		}
		if !(off < effect/10) {
			t.Errorf("%s is off by %v, where its factor changes %v", key, off, effect)
		}
	}
}

func TestGlassShowsWhatLiesBehindItAndIsCoveredByWhatLiesBefore(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA, adapter.AATAA} {
		o := rt.Options(16, 16, adapter.HDR, adapter.ID)
		o.AA, o.Export, o.Exposure = aa, aa == adapter.AATAA, 1
		var first []byte
		for range 2 {
			r := rt.New(t, New(), o)
			pane := materialWith(map[string][]float32{"transmission": {1}, "ior": {1}, "roughness": {0}, "color": {1, 1, 0.5, 1},
				"thickness": {1}, "attenuation_distance": {4}, "attenuation_color": {0.25, 1, 1}})
			at := func(z float32) mgl32.Vec3 { return mgl32.Vec3{0, 0, z} }
			r.Do(rt.Shape(t, 1, "quad"), darkSun(), &scene.SetEnvironment{Intensity: new(float32(0))}, pane, rt.Spawn(2, 1, 2, at(0), 4),
				rt.Unlit(3, mgl32.Vec4{0.8, 0, 0.4, 1}, scene.AlphaOpaque), rt.Spawn(3, 1, 3, at(-2), 40),
				rt.Unlit(4, mgl32.Vec4{0, 1, 0, 0.5}, scene.AlphaBlend), rt.Spawn(4, 1, 4, at(-1), 40),
				rt.Unlit(5, mgl32.Vec4{0, 0, 1, 0.25}, scene.AlphaBlend), rt.Spawn(5, 1, 5, at(1), 40))
			r.Shoot()
			shot := r.Shoot()
			// The pane is 4 m thick, at its scale.
			through := mgl32.Vec3{0.4 * 0.25, 0.5, 0.2 * 0.5}
			rt.Near(t, string(aa)+" through", shot.Halves(adapter.HDR, 8, 8), through.Mul(0.75).Add(mgl32.Vec3{0, 0, 0.25}).Mul(2).Vec4(1), 0.005)
			if id := shot.ID(8, 8); id != 2 {
				t.Errorf("%s: the pane's pixel has id %d", aa, id)
			}
			if first != nil && !bytes.Equal(first, shot.Pixels[adapter.HDR]) {
				t.Errorf("%s: two runs differ", aa)
			}
			first = shot.Pixels[adapter.HDR]
		}
	}
}

func TestABlendedSurfaceWritesTheOtherBuffersWhereItIsHalfOpaque(t *testing.T) {
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA} {
		o := rt.Options(32, 32, adapter.HDR, adapter.ID, adapter.Depth, adapter.Normal)
		o.AA = aa
		r := rt.New(t, New(), o)
		r.Do(rt.Shape(t, 1, "quad"), rt.Unlit(3, mgl32.Vec4{0, 0, 1, 1}, scene.AlphaOpaque), rt.Spawn(2, 1, 3, mgl32.Vec3{0, 0, -1}, 40),
			rt.Unlit(2, white, scene.AlphaBlend), rt.Spawn(1, 1, 2, origin, 40))
		far := r.Shoot(&scene.Update{ID: 1, Props: scene.Props{Visible: new(false)}}).Float(adapter.Depth, 16, 16, 0)
		r.Do(&scene.Update{ID: 1, Props: scene.Props{Visible: new(true)}})
		for alpha, id := range map[byte]scene.ObjectID{0: 2, 127: 2, 128: 1, 254: 1, 255: 1} {
			m := rt.Unlit(2, white, scene.AlphaBlend)
			m.ColorMap = &scene.Map{Texture: 4}
			shot, a := r.Shoot(&scene.SetTexture{Asset: 4, Texture: &scene.Texture{Width: 1, Height: 1, Pixels: []byte{255, 0, 0, alpha}}}, m), float32(alpha)/255
			rt.Near(t, "colour", shot.Halves(adapter.HDR, 16, 16), mgl32.Vec4{a, 0, 1 - a, 1}, 0.002)
			if depth := shot.Float(adapter.Depth, 16, 16, 0); shot.ID(16, 16) != id || mgl32.Abs(depth-(far-2+float32(id))) > 1e-3 {
				t.Errorf("%s, alpha %d: id %d at %v m, want id %d", aa, alpha, shot.ID(16, 16), depth, id)
			}
		}
	}
}

// Two sheets of one mesh, the nearer first in its indices, as a cube or a tree has them.
func TestADoubleSidedBlendedMeshIsNotInsideOut(t *testing.T) {
	r := rt.New(t, New(), rt.Options(8, 8, adapter.HDR))
	m := rt.Unlit(2, white, scene.AlphaBlend)
	m.DoubleSided = true
	for name, c := range map[string]struct {
		far   []uint32
		alpha float32
		want  mgl32.Vec4
	}{
		"a back face":            {[]uint32{5, 4, 3}, 0.5, mgl32.Vec4{0.5, 0.25, 0, 1}},
		"behind an opaque texel": {[]uint32{3, 4, 5}, 1, mgl32.Vec4{1, 0, 0, 1}},
	} {
		mesh := &scene.Mesh{
			Positions: []mgl32.Vec3{{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}, {-9, -9, -1}, {9, -9, -1}, {0, 9, -1}}, Indices: append([]uint32{0, 1, 2}, c.far...),
			Colors: append(slices.Repeat([]mgl32.Vec4{{1, 0, 0, c.alpha}}, 3), slices.Repeat([]mgl32.Vec4{{0, 1, 0, 0.5}}, 3)...),
		}
		shot := r.Shoot(&scene.Clear{}, &scene.SetMesh{Asset: 1, Mesh: mesh}, m, rt.Spawn(1, 1, 2, origin, 1))
		rt.Near(t, name, shot.Halves(adapter.HDR, 4, 4), c.want, 0.002)
	}
}
