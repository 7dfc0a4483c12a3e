package vulkan

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// ggx returns glTF's specular BRDF without Fresnel, and Schlick's weight, about the normal +z.
func ggx(roughness float64, toEye, toLight mgl64.Vec3) (specular, schlick float64) {
	a2, h := math.Pow(roughness, 4), toEye.Add(toLight).Normalize()
	smith := func(a, b float64) float64 { return a * math.Sqrt(b*b*(1-a2)+a2) }
	d := h[2]*h[2]*(a2-1) + 1
	density := a2 / (math.Pi * d * d)
	return density * 0.5 / (smith(toLight[2], toEye[2]) + smith(toEye[2], toLight[2])), math.Pow(1-h.Dot(toEye), 5)
}

// singleBounce integrates the specular lobe, for a reflectance f0, over half vectors.
func singleBounce(roughness, f0 float64, toEye mgl64.Vec3) (sum float64) {
	const n = 200
	for i := range n {
		tilt := math.Pi / 2 * (float64(i) + 0.5) / n
		for j := range n {
			h := mgl64.SphericalToCartesian(1, tilt, 2*math.Pi*(float64(j)+0.5)/n)
			if toLight := h.Mul(2 * h.Dot(toEye)).Sub(toEye); toLight[2] > 0 {
				specular, schlick := ggx(roughness, toEye, toLight)
				sum += specular * (f0 + (1-f0)*schlick) * toLight[2] * 4 * h.Dot(toEye) * math.Sin(tilt)
			}
		}
	}
	return sum * math.Pi * math.Pi / (n * n)
}

// swatch shows a large quad that faces +z, at the middle pixel of a 3x3 frame.
func swatch(t *testing.T, light ...scene.Op) *rt.Rig {
	r := rt.New(t, New(), rt.Options(3, 3, adapter.HDR))
	r.Do(append(light, rt.Shape(t, 1, "quad"), surface(0, 0), rt.Spawn(1, 1, 2, origin, 9))...)
	return r
}

func seenFrom(toEye mgl64.Vec3) *scene.SetCamera {
	return &scene.SetCamera{Eye: &mgl32.Vec3{float32(toEye[0]), float32(toEye[1]), float32(toEye[2])}, Target: new(mgl32.Vec3)}
}

func evenLight(radiance float32) []scene.Op {
	off := scene.NewLight(scene.Directional)
	off.Intensity = 0
	return []scene.Op{
		&scene.SetLight{ID: 9, Light: off},
		&scene.SetEnvironment{EnvironmentMap: &scene.EnvironmentMap{Width: 8, Height: 4, Pixels: slices.Repeat([]float32{radiance}, 96)}},
	}
}

func TestMetalReturnsTheIntegralOfItsLobe(t *testing.T) {
	r, f0 := swatch(t, evenLight(1)...), mgl32.Vec4{0.04, 0.4, 0.8, 1}
	for _, degrees := range []float64{0, 35, 60, 80} {
		toEye := mgl64.SphericalToCartesian(1, mgl64.DegToRad(degrees), 0)
		for _, roughness := range []float64{0.25, 0.5, 0.75, 1} {
			want, lost := mgl32.Vec4{3: 1}, 1-singleBounce(roughness, 1, toEye)
			for c := range 3 {
				again := lost * (20*float64(f0[c]) + 1) / 21
				want[c] = float32(singleBounce(roughness, float64(f0[c]), toEye) / (1 - again))
			}
			metal := surface(1, float32(roughness))
			metal.Color = f0
			rt.Near(t, fmt.Sprint(degrees, " degrees, roughness ", roughness), r.Shoot(metal, seenFrom(toEye)).Halves(adapter.HDR, 1, 1), want, 0.01)
		}
	}
}

func TestSunlightFollowsTheSpecificationAtEveryMetalness(t *testing.T) {
	sun, base := scene.NewLight(scene.Directional), mgl32.Vec4{1, 0.5, 0.1, 1}
	sun.Intensity, sun.Direction = 1, mgl32.Vec3{0.8, 0, -0.6}
	toEye, toLight := mgl64.Vec3{0.96, 0, 0.28}, mgl64.Vec3{-0.8, 0, 0.6}
	r := swatch(t, &scene.SetEnvironment{Intensity: new(float32(0))}, &scene.SetLight{ID: 9, Light: sun}, seenFrom(toEye))
	specular, schlick := ggx(0.8, toEye, toLight)
	for _, metallic := range []float64{0, 0.25, 0.5, 0.9, 1} {
		want := mgl32.Vec4{3: 1}
		for c := range 3 {
			b, fresnel := float64(base[c]), 0.04+0.96*schlick
			dielectric, metal := (1-fresnel)*b/math.Pi+fresnel*specular, (b+(1-b)*schlick)*specular
			want[c] = float32(toLight[2] * ((1-metallic)*dielectric + metallic*metal))
		}
		m := surface(float32(metallic), 0.8)
		m.Color = base
		rt.Near(t, fmt.Sprint("metallic ", metallic), r.Shoot(m).Halves(adapter.HDR, 1, 1), want, 0.002)
	}
}

func TestMirrorKeepsAThinStripeSharp(t *testing.T) {
	// Two columns of the prefiltered map's 512 are lit, where the mirror looks: at +z.
	m := &scene.EnvironmentMap{Width: 512, Height: 256, Pixels: make([]float32, 3*512*256)}
	for y := range 256 {
		m.Pixels[3*512*y], m.Pixels[3*(512*y+511)] = 1, 1
	}
	r := swatch(t, evenLight(0)[0], &scene.SetEnvironment{EnvironmentMap: m}, seenFrom(mgl64.Vec3{0, 0, 1}))
	rt.Near(t, "the stripe", r.Shoot(surface(1, 0)).Halves(adapter.HDR, 1, 1), mgl32.Vec4{1, 0, 0, 1}, 0.01)
}

func TestLinesAndPointsGlow(t *testing.T) {
	for _, topology := range []scene.Topology{scene.Lines, scene.Points} {
		r := rt.New(t, New(), rt.Options(3, 3, adapter.HDR))
		m := surface(0, 1)
		m.Color, m.Emissive, m.EmissiveMap = mgl32.Vec4{0, 0, 0.25, 1}, mgl32.Vec3{2, 2, 0}, &scene.Map{Texture: 3}
		s := r.Shoot(&scene.SetCamera{Height: new(float32(3))},
			&scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: 1, Height: 1, Pixels: []byte{255, 0, 0, 255}}}, m,
			&scene.SetMesh{Asset: 1, Mesh: &scene.Mesh{Topology: topology, Positions: []mgl32.Vec3{{-9, 0, 0}, {9, 0, 0}, {}, {}}}},
			rt.Spawn(1, 1, 2, origin, 1))
		rt.Near(t, string(topology), s.Halves(adapter.HDR, 1, 1), mgl32.Vec4{2, 0, 0.25, 1}, 0)
		unlit := rt.Unlit(2, m.Color, scene.AlphaOpaque)
		unlit.Emissive = m.Emissive
		rt.Near(t, "an unlit material", r.Shoot(unlit).Halves(adapter.HDR, 1, 1), m.Color, 0)
	}
}
