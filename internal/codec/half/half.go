// Package half converts IEEE 754 16-bit floats, held as their bits.
package half

import "math"

// Max is the largest finite value.
const Max = 65504

const (
	signBit  = 0x8000
	infinity = 0x7c00
	quietNaN = 0x7e00
	rebias   = (127 - 15) << 23 // between the exponents, as float32 bits
)

// ToFloat32 returns the exact value of h.
func ToFloat32(h uint16) float32 {
	sign, rest := uint32(h&signBit)<<16, uint32(h&^signBit)
	switch {
	case rest >= infinity:
		return math.Float32frombits(sign | 0x7f800000 | rest<<13)
	case rest < 0x400: // subnormal
		return math.Float32frombits(sign | math.Float32bits(float32(rest)*0x1p-24))
	}
	return math.Float32frombits(sign | (rest<<13 + rebias))
}

// FromFloat32 rounds f to the nearest half, ties to even. Values past the
// range become infinite.
func FromFloat32(f float32) uint16 {
	bits := math.Float32bits(f)
	sign := uint16(bits>>16) & signBit
	bits &^= 1 << 31
	switch size := math.Float32frombits(bits); {
	case bits > 0x7f800000:
		return sign | quietNaN
	case size >= 0x1p16:
		return sign | infinity
	case size < 0x1p-14:
		return sign | uint16(math.RoundToEven(float64(size)*0x1p24))
	}
	return sign | uint16((bits-rebias+0xfff+bits>>13&1)>>13)
}
