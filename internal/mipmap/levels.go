package mipmap

import (
	"math"
	"slices"
)

// Level is an RGBA image with straight alpha, top row first.
type Level struct {
	Width, Height int
	Pixels        []byte
}

// Alpha says what the alpha of a colour map does. The zero value ignores it.
type Alpha struct {
	// Least is the least alpha that shows.
	Least byte
	// Mask is true if what shows is opaque.
	Mask bool
	// Nearest is true for a mask that is minified without filtering.
	Nearest bool
}

// Blended is the Alpha of a blended material.
var Blended = Alpha{Least: 1}

// Masked returns the Alpha of a material that drops texels whose alpha, times
// factor, is under cutoff.
func Masked(cutoff, factor float32, nearest bool) Alpha {
	if cutoff <= 0 || cutoff > factor {
		return Alpha{} // the texture decides nothing
	}
	return Alpha{byte(math.Ceil(255 * float64(cutoff) / float64(factor))), true, nearest}
}

// Solid reports whether RGBA pixels are all opaque, so that no Alpha changes their levels.
func Solid(pixels []byte) bool {
	for i := 3; i < len(pixels); i += 4 {
		if pixels[i] != 255 {
			return false
		}
	}
	return true
}

// Levels returns all the levels of an sRGB colour map, given the first few, which it leaves alone.
//
// Texels count in a mean as much as they show, and hidden ones take the colour
// of those nearby, so that filtering brings no hidden colour into an edge. Each
// level of a mask shows as much as the first; the last few are left out if they
// have too few texels for that.
func (a Alpha) Levels(width, height int, stored [][]byte) []Level {
	var levels []veiled
	for w, h := width, height; ; w, h = half(w), half(h) {
		switch i := len(levels); {
		case a == Alpha{} && i < len(stored):
			levels = append(levels, veiled{Level: Level{w, h, stored[i]}})
		case a == Alpha{}:
			last := levels[i-1]
			levels = append(levels, veiled{Level: Level{w, h, Halve(last.Pixels, last.Width, last.Height, true)}})
		case i == 0:
			levels = append(levels, veil(Level{w, h, stored[i]}, a))
		case i < len(stored):
			levels = append(levels, veil(Level{w, h, stored[i]}, Blended)) // any of it may show, once its coverage is mended
		default:
			levels = append(levels, levels[i-1].halve())
		}
		if w*h == 1 {
			break
		}
	}
	out := make([]Level, len(levels))
	var smaller *veiled
	for i := range slices.Backward(levels) {
		levels[i].bleed(smaller)
		out[i], smaller = levels[i].Level, &levels[i]
	}
	if a.Mask {
		return a.keepCoverage(out)
	}
	return out
}

// veiled is a level with a weight for each texel's colour, which is 0 where it is hidden.
type veiled struct {
	Level
	weights []byte
}

// dark is the 8-bit value below which a hidden texel's colour is taken for filler, or as premultiplied.
const dark = 128

// veil copies a level, and weighs its colours. What a mask shows counts in full. So does a
// bright texel that is only partly clear, whose colour was painted, as in other renderers.
func veil(l Level, a Alpha) veiled {
	v := veiled{Level{l.Width, l.Height, slices.Clone(l.Pixels)}, make([]byte, l.Width*l.Height)}
	for i := range v.weights {
		switch p := l.Pixels[4*i:][:4]; {
		case !a.Mask:
			v.weights[i] = p[3]
		case p[3] >= a.Least || p[3] > 0 && max(p[0], p[1], p[2]) >= dark:
			v.weights[i] = 255
		}
	}
	return v
}

// halve returns the next level. Each texel is the mean of all that it covers.
func (v *veiled) halve() veiled {
	w, h, t := half(v.Width), half(v.Height), srgbTransfer()
	next := veiled{Level{w, h, make([]byte, 4*w*h)}, make([]byte, w*h)}
	for y := range h {
		top, bottom := y*v.Height/h, (y+1)*v.Height/h
		for x := range w {
			left, right := x*v.Width/w, (x+1)*v.Width/w
			var color mean
			alpha, n := 0, (bottom-top)*(right-left)
			for row := top; row < bottom; row++ {
				for i := row*v.Width + left; i < row*v.Width+right; i++ {
					color.add(t, v, i)
					alpha += int(v.Pixels[4*i+3])
				}
			}
			i := y*w + x
			color.store(t, next.Pixels[4*i:])
			// A weight rounds up, so that the faintest texel keeps its colour.
			next.Pixels[4*i+3], next.weights[i] = byte((alpha+n/2)/n), byte((int(color.weight)+n-1)/n)
		}
	}
	return next
}

// bleed gives each hidden texel the colour of its neighbours that show, or else
// that of a smaller level, which may be nil.
func (v *veiled) bleed(smaller *veiled) {
	t := srgbTransfer()
	for i, weight := range v.weights {
		if weight > 0 {
			continue
		}
		x, y := i%v.Width, i/v.Width
		var color mean
		for row := max(y-1, 0); row <= min(y+1, v.Height-1); row++ {
			for column := max(x-1, 0); column <= min(x+1, v.Width-1); column++ {
				color.add(t, v, row*v.Width+column)
			}
		}
		if color.weight == 0 && (x == 0 || y == 0 || x == v.Width-1 || y == v.Height-1) {
			for n := range 9 { // a texture that repeats has neighbours across its border
				color.add(t, v, (y+n/3-1+v.Height)%v.Height*v.Width+(x+n%3-1+v.Width)%v.Width)
			}
		}
		if color.store(t, v.Pixels[4*i:]); color.weight == 0 && smaller != nil {
			copy(v.Pixels[4*i:][:3], smaller.Pixels[4*(min(y/2, smaller.Height-1)*smaller.Width+min(x/2, smaller.Width-1)):])
		}
	}
}

// mean gathers weighted colours, in linear light.
type mean struct{ r, g, b, weight uint32 }

func (m *mean) add(t *transfer, v *veiled, texel int) {
	if w := uint32(v.weights[texel]); w > 0 {
		p := v.Pixels[4*texel:][:3]
		m.r, m.g, m.b, m.weight = m.r+w*t.decode[p[0]], m.g+w*t.decode[p[1]], m.b+w*t.decode[p[2]], m.weight+w
	}
}

// store writes the mean, if there is one.
func (m *mean) store(t *transfer, rgb []byte) {
	if w := m.weight; w > 0 {
		rgb[0], rgb[1], rgb[2] = t.encode[(m.r+w/2)/w], t.encode[(m.g+w/2)/w], t.encode[(m.b+w/2)/w]
	}
}
