package debug

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/mipmap"
	"rendercap/scene"
)

// level is an sRGB RGBA image.
type level mipmap.Level

// texture is a colour map's mip levels, from the full size down.
type texture []level

// colorMap returns the levels of a material's colour map, which it makes on first use.
func (e *Engine) colorMap(m *scene.Material) (texture, error) {
	id, alpha := m.ColorMap.Texture, mipmap.Alpha{}
	switch m.Alpha {
	case scene.AlphaBlend:
		alpha = mipmap.Blended
	case scene.AlphaMask:
		alpha = mipmap.Masked(m.Cutoff, m.Color[3], m.ColorMap.Min == scene.FilterNearest)
	case scene.AlphaOpaque:
	}
	if t := e.textures[id][alpha]; t != nil {
		return t, nil
	}
	source, err := committed[*scene.Texture](e, "texture", id)
	if err != nil {
		return nil, err
	}
	if n := len(e.textures[id]); n == 0 || n == mostVersions {
		e.textures[id] = map[mipmap.Alpha]texture{}
	}
	used := alpha
	if mipmap.Solid(source.Pixels) {
		used = mipmap.Alpha{}
	}
	var t texture
	for _, l := range used.Levels(source.Width, source.Height, append([][]byte{source.Pixels}, source.Mips...)) {
		t = append(t, level(l))
	}
	e.textures[id][alpha] = t
	return t, nil
}

// mostVersions bounds those that are kept of a texture, since an animated cutoff asks for many.
const mostVersions = 8

// sample reads the texture at a fragment, choosing levels as Vulkan does.
func (t texture) sample(s *scene.Sampler, f *fragment) mgl32.Vec4 {
	var square float32 // of the texels that a pixel spans
	for _, step := range f.uvSteps {
		square = max(square, mgl32.Vec2{step[0] * float32(t[0].Width), step[1] * float32(t[0].Height)}.LenSqr())
	}
	if !(square > 1) {
		return t[0].sample(s, s.Mag, f.uv)
	}
	lod := min(math.Log2(float64(square))/2, float64(len(t)-1))
	switch s.Mip {
	case scene.FilterNone:
		lod = 0
	case scene.FilterNearest:
		lod = math.Round(lod)
	}
	finer, part := math.Modf(lod)
	color := t[int(finer)].sample(s, s.Min, f.uv)
	if part > 0 {
		color = mix(color, t[int(finer)+1].sample(s, s.Min, f.uv), part)
	}
	return color
}

func (l *level) sample(s *scene.Sampler, filter scene.Filter, uv mgl32.Vec2) mgl32.Vec4 {
	fetch := func(x, y float64) mgl32.Vec4 {
		return texel(l.Pixels, wrap(s.WrapV, y, l.Height)*l.Width+wrap(s.WrapU, x, l.Width))
	}
	x, y := float64(uv[0])*float64(l.Width), float64(uv[1])*float64(l.Height)
	if !(math.Abs(x)+math.Abs(y) < 1<<52) {
		x, y = 0, 0 // no texel is the right one for a coordinate that has overflowed
	}
	if filter == scene.FilterNearest {
		return fetch(math.Floor(x), math.Floor(y))
	}
	left, top := math.Floor(x-0.5), math.Floor(y-0.5)
	row := func(y float64) mgl32.Vec4 { return mix(fetch(left, y), fetch(left+1, y), x-0.5-left) }
	return mix(row(top), row(top+1), y-0.5-top)
}

func mix(a, b mgl32.Vec4, t float64) mgl32.Vec4 { return a.Add(b.Sub(a).Mul(float32(t))) }

// wrap brings a whole texel coordinate into a side of n texels.
func wrap(mode scene.Wrap, at float64, n int) int {
	i := int(at)
	switch {
	case i >= 0 && i < n:
		return i
	case mode == scene.WrapClamp:
		return min(max(i, 0), n-1)
	case mode == scene.WrapMirror:
		i = (i%(2*n) + 2*n) % (2 * n)
		return min(i, 2*n-1-i)
	}
	return (i%n + n) % n
}

// mapTransform returns the matrix that takes (u, v, 1) to a map's coordinates.
func mapTransform(m *scene.Map) mgl32.Mat3 {
	transform := mgl32.Translate2D(m.Offset[0], m.Offset[1]).Mul3(mgl32.HomogRotate2D(-m.Rotation))
	if m.Scale != nil {
		return transform.Mul3(mgl32.Scale2D(m.Scale[0], m.Scale[1]))
	}
	return transform
}
