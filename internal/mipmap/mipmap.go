// Package mipmap makes the smaller levels of a texture.
package mipmap

import (
	"encoding/binary"
	"math"
	"slices"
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

// Chain makes mip levels in memory that it reuses. The zero value is ready.
type Chain struct{ memory []byte }

// Make returns the levels after the first of RGBA pixels, down to one texel.
// They are valid until the next call.
func (c *Chain) Make(pixels []byte, width, height int, isSRGB bool) (levels [][]byte) {
	size := 0
	for w, h := width, height; w*h > 1; w, h = half(w), half(h) {
		size += 4 * half(w) * half(h)
	}
	c.memory = slices.Grow(c.memory[:0], size)
	free := c.memory[:size]
	for w, h := width, height; w*h > 1; w, h = half(w), half(h) {
		level := free[:4*half(w)*half(h)]
		halve(level, pixels, w, h, isSRGB)
		levels, pixels, free = append(levels, level), level, free[len(level):]
	}
	return levels
}

// Release lets go of the memory.
func (c *Chain) Release() { c.memory = nil }

// Halve returns the next mip level of RGBA pixels, averaged in linear light.
// It runs on the host so that every engine and driver samples the same texels.
func Halve(pixels []byte, width, height int, isSRGB bool) []byte {
	out := make([]byte, 4*half(width)*half(height))
	halve(out, pixels, width, height, isSRGB)
	return out
}

func half(side int) int { return max(side/2, 1) }

func halve(out, pixels []byte, width, height int, isSRGB bool) {
	curve := linearTransfer
	if isSRGB {
		curve = srgbTransfer
	}
	t := curve()
	w, h := half(width), half(height)
	for y := range h {
		// Scaling, rather than doubling, centres an odd size's spare texel.
		lower := (2*y + 1) * height / (2 * h)
		row, above, below := out[4*w*y:][:4*w], pixels[4*width*max(lower-1, 0):], pixels[4*width*lower:]
		if width == 1 {
			t.average(row, slices.Repeat(above[:4], 2), slices.Repeat(below[:4], 2))
			continue
		}
		left, spare := 4*((w+1)/2), 4*(width%2)
		t.average(row[:left], above, below)
		t.average(row[left:], above[2*left+spare:], below[2*left+spare:])
	}
}

// average fills out, each texel with the mean of the next two of each row.
func (t *transfer) average(out, above, below []byte) {
	le := binary.LittleEndian
	for i := 0; i+4 <= len(out); i += 4 {
		a, b := (*[8]byte)(above[2*i:]), (*[8]byte)(below[2*i:])
		if pair := le.Uint64(a[:]); pair == le.Uint64(b[:]) && pair>>32 == pair<<32>>32 {
			le.PutUint32(out[i:], uint32(pair)) // four equal texels
			continue
		}
		mean := func(c int) byte {
			return t.encode[(t.decode[a[c]]+t.decode[a[c+4]]+t.decode[b[c]]+t.decode[b[c+4]]+2)/4%(1<<14)]
		}
		o := (*[4]byte)(out[i:])
		o[0], o[1], o[2] = mean(0), mean(1), mean(2)
		o[3] = byte((int(a[3]) + int(a[7]) + int(b[3]) + int(b[7]) + 2) / 4)
	}
}
