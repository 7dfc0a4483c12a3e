package ktx2

import (
	"encoding/binary"
	"strings"
)

// block is 4x4 texels by rows, each with red in its low byte and alpha in its high one.
type block [16]uint32

const opaque = 0xff << 24

// blocksIn returns how many blocks cover a side.
func blocksIn(texels int) int { return (texels + 3) / 4 }

// canvas is a level that is being decoded.
type canvas struct {
	width, height int
	pixels        []byte
}

// put stores the part of block (x, y) that lies inside the level.
func (c canvas) put(x, y int, b *block) {
	columns := min(c.width-4*x, 4)
	for row := range min(c.height-4*y, 4) {
		out, in := c.pixels[4*((4*y+row)*c.width+4*x):], (*[4]uint32)(b[4*row:])
		if columns == 4 {
			binary.LittleEndian.PutUint64(out[8:], uint64(in[2])|uint64(in[3])<<32)
			binary.LittleEndian.PutUint64(out, uint64(in[0])|uint64(in[1])<<32)
			continue
		}
		for i, texel := range in[:columns] {
			binary.LittleEndian.PutUint32(out[4*i:], texel)
		}
	}
}

// putAlpha is put that stores only the block's green, as alpha.
func (c canvas) putAlpha(x, y int, b *block) {
	for row := range min(c.height-4*y, 4) {
		out := c.pixels[4*((4*y+row)*c.width+4*x):]
		for i := range min(c.width-4*x, 4) {
			out[4*i+3] = byte(b[4*row+i] >> 8)
		}
	}
}

// swizzle names the source of each of the four channels, from swizzleSources.
type swizzle string

const (
	swizzleSources         = "rgba01"
	unchanged      swizzle = "rgba"
)

func (s swizzle) apply(pixels []byte) {
	switch s {
	case unchanged:
		return
	case "rgb1": // most UASTC files
		for i := 3; i < len(pixels); i += 4 {
			pixels[i] = 0xff
		}
		return
	}
	var from [4]int
	for i := range from {
		from[i] = strings.IndexByte(swizzleSources, s[i])
	}
	for p := pixels; len(p) >= 4; p = p[4:] {
		in := [...]byte{p[0], p[1], p[2], p[3], 0, 0xff}
		p[0], p[1], p[2], p[3] = in[from[0]], in[from[1]], in[from[2]], in[from[3]]
	}
}
