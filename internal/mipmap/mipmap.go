// Package mipmap makes the smaller levels of a texture.
package mipmap

import (
	"math"
	"sync"

	"rendercap/internal/srgb"
)

// transfer maps stored bytes to 14-bit linear values and back.
type transfer struct {
	decode [256]uint32
	encode [1 << 14]byte
}

func newTransfer(decode, encode func(float64) float64) *transfer {
	t := &transfer{}
	top := float64(len(t.encode) - 1)
	for i := range t.decode {
		t.decode[i] = uint32(math.Round(top * decode(float64(i)/255)))
	}
	for i := range t.encode {
		t.encode[i] = byte(math.Round(255 * encode(float64(i)/top)))
	}
	return t
}

var (
	srgbTransfer   = sync.OnceValue(func() *transfer { return newTransfer(srgb.Decode, srgb.Encode) })
	linearTransfer = sync.OnceValue(func() *transfer { return newTransfer(math.Abs, math.Abs) })
)

// Halve returns the next mip level of RGBA pixels, averaged in linear light.
// It runs on the host so that every engine and driver samples the same texels.
func Halve(pixels []byte, width, height int, isSRGB bool) []byte {
	curve := linearTransfer
	if isSRGB {
		curve = srgbTransfer
	}
	t := curve()
	w, h := max(width/2, 1), max(height/2, 1)
	out := make([]byte, 0, 4*w*h)
	right, down := 4*min(width-1, 1), 4*width*min(height-1, 1)
	for y := range h {
		// Scaling, rather than doubling, centres an odd size's spare texel.
		row := 4*width*((2*y+1)*height/(2*h)) - down
		for x := range w {
			at := row + 8*x
			if width%2 == 1 && width > 1 && 2*x >= w {
				at += 4
			}
			a, b, c, d := pixels[at:at+4], pixels[at+right:][:4], pixels[at+down:][:4], pixels[at+down+right:][:4]
			mean := func(i int) byte {
				return t.encode[(t.decode[a[i]]+t.decode[b[i]]+t.decode[c[i]]+t.decode[d[i]]+2)/4]
			}
			out = append(out, mean(0), mean(1), mean(2), byte((int(a[3])+int(b[3])+int(c[3])+int(d[3])+2)/4))
		}
	}
	return out
}
