package debug

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/srgb"
)

func premultiplied(c mgl32.Vec4) mgl32.Vec4 { return c.Vec3().Mul(c[3]).Vec4(c[3]) }

func tinted(a, b mgl32.Vec4) mgl32.Vec4 {
	return mgl32.Vec4{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}
}

// opacity is the least alpha that can carry a premultiplied colour, since added
// light has none of its own.
func opacity(c mgl32.Vec4) float32 { return min(max(c[0], c[1], c[2], c[3]), 1) }

// tone takes scene light to display light, as shaders/display.glsl does.
func tone(curve adapter.Tonemap, c mgl32.Vec3) mgl32.Vec3 {
	if curve != adapter.TonemapNeutral {
		return mgl32.Vec3{min(c[0], 1), min(c[1], 1), min(c[2], 1)}
	}
	const knee, desaturation = 0.76, 0.15
	grey := func(v float32) mgl32.Vec3 { return mgl32.Vec3{v, v, v} }
	low := min(c[0], c[1], c[2], 0.08)
	c = c.Sub(grey(low - 6.25*low*low))
	peak := max(c[0], c[1], c[2])
	if peak < knee {
		return c
	}
	top := 1 - (1-knee)*(1-knee)/(peak+1-2*knee)
	kept := 1 / (desaturation*(peak-top) + 1)
	return grey(top * (1 - kept)).Add(c.Mul(kept * top / peak))
}

// linear holds the light of each 8-bit sRGB value.
var linear = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(srgb.Decode(float64(i) / 255))
	}
	return table
}()

// texel returns pixel i of an sRGB RGBA image: linear, with straight alpha.
func texel(pixels []byte, i int) mgl32.Vec4 {
	p := pixels[4*i:][:4]
	return mgl32.Vec4{linear[p[0]], linear[p[1]], linear[p[2]], float32(p[3]) / 255}
}
