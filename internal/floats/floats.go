// Package floats has what mathgl lacks: conversions between its two precisions,
// a test for finite numbers, and views of numbers as bytes.
package floats

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Widen returns v in double precision.
func Widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow returns v rounded to single precision.
func Narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// WidenMatrix returns m in double precision.
func WidenMatrix(m *mgl32.Mat4) (wide mgl64.Mat4) {
	for i, v := range m {
		wide[i] = float64(v)
	}
	return wide
}

// Premultiplied takes a colour with straight alpha.
func Premultiplied(c mgl32.Vec4) mgl32.Vec4 { return c.Vec3().Mul(c[3]).Vec4(c[3]) }

// Bytes returns the memory of values that hold no pointers. Every supported machine is little-endian.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// Finite reports whether no value is infinite or NaN. It relies on a carry:
// adding one to an exponent overflows into the sign bit only for those.
func Finite(values []float32) bool {
	const exponent, one = 0xff << 23, 1 << 23
	var bits uint32
	for _, v := range values {
		bits |= math.Float32bits(v)&exponent + one
	}
	return bits>>31 == 0
}
