package exr

import (
	"image"
	"math"

	"rendercap/internal/codec/half"
)

// decodeB44 reads B44 and B44A, which store each channel in turn: halves in
// blocks of 4x4, and other types as they are.
func (d *decoder) decodeB44(src []byte, size image.Point) error {
	c := cursor{data: src}
	for _, ch := range d.strips(size) {
		if ch.kind != Half {
			ch.fill(c.take(ch.bytes()))
			continue
		}
		for top := 0; top < size.Y && !c.short; top += 4 {
			for left := 0; left < size.X; left += 4 {
				for i, v := range readB44Block(&c) {
					if x, y := left+i%4, top+i/4; x < size.X && y < size.Y {
						if ch.perceptual {
							v = b44Logarithm(v)
						}
						le.PutUint16(ch.row(y)[2*x:], v)
					}
				}
			}
		}
	}
	if c.short || len(c.data) > 0 {
		return errDamaged
	}
	return nil
}

// readB44Block returns 16 halves, row by row. A block has its first sample, a
// shift, and steps of 6 bits: down the first column, then from each column to
// the next. An impossible shift ends a flat block early.
func readB44Block(c *cursor) (block [16]uint16) {
	const flat, noStep = 13, 32
	r := bitReader{data: c.data}
	block[0] = uint16(r.bits(16))
	if shift := r.bits(6); shift >= flat {
		c.take(3)
		for i := range block {
			block[i] = block[0]
		}
	} else {
		c.take(14)
		for n := 1; n < 16; n++ {
			i, from := n%4*4+n/4, 1
			if n < 4 {
				from = 4
			}
			block[i] = block[i-from] + uint16((r.bits(6)-noStep)<<shift)
		}
	}
	for i, v := range block { // they were mapped so as to sort like integers
		if block[i] = ^v; v >= 0x8000 {
			block[i] = v - 0x8000
		}
	}
	return block
}

// b44Logarithm undoes the exponential that B44 applies to a perceptual channel.
func b44Logarithm(h uint16) uint16 {
	if v := float64(half.ToFloat32(h)); v >= 0 && !math.IsInf(v, 0) {
		return half.FromFloat32(float32(8 * math.Log(v)))
	}
	return 0
}
