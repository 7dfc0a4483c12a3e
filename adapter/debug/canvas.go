package debug

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
	"rendercap/internal/floats"
	"rendercap/internal/srgb"
	"rendercap/scene"
)

// canvas is a frame being drawn. Its images run across, then down.
type canvas struct {
	adapter.Output
	gain float32 // the exposure, as a factor

	// Light is the scene before the tone curve. Display is what skips the curve:
	// the background, the layers and, once flattened, the toned scene. Both are
	// linear and premultiplied, and empty unless the frame has a colour buffer.
	light, display []mgl32.Vec4

	z     []float32 // clip z/w: 1 at the near plane, 0 at the far plane
	depth []float32 // metres along the view axis
	ids   []scene.ObjectID
}

func (c *canvas) clear(o *adapter.Output) {
	c.Output, c.gain = *o, float32(math.Exp2(float64(o.Exposure)))
	pixels, colored := o.Width*o.Height, 0
	if o.Buffers.Has(adapter.Color) {
		colored = pixels
	}
	c.z, c.depth, c.ids = zeroed(c.z, pixels), zeroed(c.depth, pixels), zeroed(c.ids, pixels)
	c.light, c.display = zeroed(c.light, colored), zeroed(c.display, colored)
	background := floats.Premultiplied(o.Background)
	for i := range c.display {
		c.display[i] = background
	}
}

// zeroed returns n zeros, in the memory of old if they fit.
func zeroed[T any](old []T, n int) []T {
	s := slices.Grow(old[:0], n)[:n]
	clear(s)
	return s
}

// exposed scales the light of a colour, and leaves its alpha.
func (c *canvas) exposed(color mgl32.Vec4) mgl32.Vec4 {
	for i, v := range color[:3] {
		if color[i] = 0; v > 0 {
			color[i] = min(v*c.gain, half.Max)
		}
	}
	return color
}

// blend lays a premultiplied colour over a pixel of an image, unless that is empty.
func blend(image []mgl32.Vec4, pixel int, color mgl32.Vec4) {
	if len(image) > 0 {
		image[pixel] = color.Add(image[pixel].Mul(1 - color[3]))
	}
}

// flatten lays the scene, through the tone curve, over what is behind it.
func (c *canvas) flatten() {
	for i, light := range c.light {
		if weight := opacity(light); weight > 0 {
			blend(c.display, i, tone(c.Tonemap, light.Vec3().Mul(1/max(weight, 1e-6))).Mul(weight).Vec4(light[3]))
		}
	}
}

// store writes the buffers that the frame asks for, in the memory that f had.
func (c *canvas) store(f *adapter.Frame) {
	old := f.Pixels
	*f = adapter.Frame{}
	for b := range c.Buffers.All() {
		out := slices.Grow(old[b][:0], len(c.ids)*b.PixelBytes())
		switch b {
		case adapter.Color:
			out = c.appendColor(out)
		case adapter.Depth:
			for _, metres := range c.depth {
				out = binary.LittleEndian.AppendUint32(out, math.Float32bits(metres))
			}
		case adapter.ID:
			for _, id := range c.ids {
				out = binary.LittleEndian.AppendUint32(out, uint32(id))
			}
		default:
			continue
		}
		f.Pixels[b] = out
	}
}

func (c *canvas) appendColor(out []byte) []byte {
	bare, background := floats.Premultiplied(c.Background), encode(c.Background)
	// Flat colour comes in runs, and encoding is the dearest step of a pixel.
	last, encoded := bare, background
	for _, color := range c.display {
		if color != last {
			last, encoded = color, background
			if alpha := opacity(color); color != bare && alpha > 0 {
				encoded = encode(color.Vec3().Mul(1 / alpha).Vec4(alpha))
			}
		}
		out = append(out, encoded[:]...)
	}
	return out
}

// encode returns the 8-bit sRGB form of a linear colour with straight alpha.
func encode(c mgl32.Vec4) [4]byte {
	return [4]byte{srgb.Byte(c[0]), srgb.Byte(c[1]), srgb.Byte(c[2]), byte(255*c[3] + 0.5)}
}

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
