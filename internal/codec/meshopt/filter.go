package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// The specification lets a filter's result be off by one. These round as the
// makers' WebAssembly decoder does, and the same on every processor: each
// product is converted to float32, which keeps it from being fused with a sum.

func (f Filter) check(stride int) error {
	switch f {
	case "", None, Exponential:
	case Octahedral, Color:
		if stride != 4 && stride != 8 {
			return fmt.Errorf("the byteStride is %d, but the filter %s needs 4 or 8", stride, f)
		}
	case Quaternion:
		if stride != 8 {
			return fmt.Errorf("the byteStride is %d, but the filter %s needs 8", stride, f)
		}
	default:
		return fmt.Errorf("the filter %.40q is not one of %s", f, []Filter{None, Octahedral, Quaternion, Exponential, Color})
	}
	return nil
}

func (f Filter) apply(data []byte, stride int) {
	switch f {
	case Octahedral:
		eachQuad(data, stride, octahedral)
	case Quaternion:
		eachQuad(data, stride, quaternion)
	case Color:
		eachQuad(data, stride, color)
	case Exponential:
		for ; len(data) > 0; data = data[4:] {
			v := int32(binary.LittleEndian.Uint32(data))
			power := math.Float32frombits(uint32(v>>24+127) << 23)
			binary.LittleEndian.PutUint32(data, math.Float32bits(power*float32(v<<8>>8)))
		}
	case None:
	}
}

// quad is an element of four components, each with its sign extended.
type quad [4]int32

// eachQuad replaces each element with what filter makes of it. The filter is
// given the largest unsigned component, 255 or 65535.
func eachQuad(data []byte, stride int, filter func(in quad, full int32) quad) {
	for ; len(data) > 0; data = data[stride:] {
		var q quad
		if stride == 4 {
			for c := range q {
				q[c] = int32(int8(data[c]))
			}
			for c, v := range filter(q, math.MaxUint8) {
				data[c] = byte(v)
			}
			continue
		}
		for c := range q {
			q[c] = int32(int16(binary.LittleEndian.Uint16(data[2*c:])))
		}
		for c, v := range filter(q, math.MaxUint16) {
			binary.LittleEndian.PutUint16(data[2*c:], uint16(v))
		}
	}
}

// scaled returns v*scale rounded to even, or 0 if corrupt data has put it out of range.
func scaled(v, scale float32) int32 {
	if product := float64(float32(v * scale)); math.Abs(product) < math.MaxInt32 {
		return int32(math.RoundToEven(product))
	}
	return 0
}

func squaredLength(x, y, z float32) float32 { return float32(x*x) + (float32(y*y) + float32(z*z)) }

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// octahedral unfolds a point of a square, whose half side is in[2], to a unit vector.
func octahedral(in quad, full int32) quad {
	depth := in[2] - max(in[0], -in[0]) - max(in[1], -in[1])
	unfold := func(v int32) float32 {
		if v < 0 {
			return float32(v - min(depth, 0))
		}
		return float32(v + min(depth, 0))
	}
	x, y, z := unfold(in[0]), unfold(in[1]), float32(depth)
	scale := float32(full/2) / sqrt(squaredLength(x, y, z))
	return quad{scaled(x, scale), scaled(y, scale), scaled(z, scale), in[3]}
}

// quaternion restores the largest component, whose place is in the low bits of
// in[3]. The others come in units in which in[3]|3 is the root of a half.
func quaternion(in quad, _ int32) (out quad) {
	x, y, z, unit := float32(in[0]), float32(in[1]), float32(in[2]), float32(in[3]|3)
	w := sqrt(max(float32(2*unit*unit)-squaredLength(x, y, z), 0))
	scale := math.MaxInt16 / sqrt(2) / unit
	for c, v := range [4]float32{w, x, y, z} {
		out[(int(in[3])+c)&3] = scaled(v, scale)
	}
	return out
}

// color turns YCoCg into RGB. The highest bit set in in[3] gives the precision,
// and those below it are alpha.
func color(in quad, full int32) quad {
	luma, orange, green, marked := in[0]&full, in[1], in[2], in[3]&full
	one := int32(1)<<bits.Len32(uint32(marked)) - 1
	alpha := marked<<1&one | marked&1
	scale := float32(full) / float32(one)
	out := quad{luma + orange - green, luma + green, luma - orange - green, alpha}
	for c, v := range out {
		out[c] = scaled(float32(v), scale)
	}
	return out
}
