// Package floats has what mathgl lacks: conversions between its two precisions,
// and a test for finite numbers.
package floats

import (
	"math"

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
