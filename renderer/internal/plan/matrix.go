package plan

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
)

// mulAffine returns a·b, taking the last row of each to be 0, 0, 0, 1.
func mulAffine(a, b *mgl32.Mat4) (m mgl32.Mat4) {
	for c := 0; c < 16; c += 4 {
		x, y, z := b[c], b[c+1], b[c+2]
		m[c] = a[0]*x + a[4]*y + a[8]*z
		m[c+1] = a[1]*x + a[5]*y + a[9]*z
		m[c+2] = a[2]*x + a[6]*y + a[10]*z
	}
	m[12], m[13], m[14], m[15] = m[12]+a[12], m[13]+a[13], m[14]+a[14], 1
	return m
}

// mirrors reports whether m has a negative determinant. It works in float64,
// where the cube of no float32 scale underflows.
func mirrors(m *mgl32.Mat4) bool {
	at := func(i int) float64 { return float64(m[i]) }
	return at(0)*(at(5)*at(10)-at(6)*at(9))+at(1)*(at(6)*at(8)-at(4)*at(10))+at(2)*(at(4)*at(9)-at(5)*at(8)) < 0
}

// mostlyMirror reports whether more than half of a skin's joints mirror: a draw
// has one winding, whatever its joints do.
func mostlyMirror(joints []mgl32.Mat4) bool {
	n := 0
	for i := range joints {
		if mirrors(&joints[i]) {
			n++
		}
	}
	return 2*n > len(joints)
}

func allFinite(matrices []mgl32.Mat4) bool {
	for i := range matrices {
		if !floats.Finite(matrices[i][:]) {
			return false
		}
	}
	return true
}

// unitOr returns v at unit length, or fallback if v has no direction.
func unitOr(v, fallback mgl64.Vec3) mgl64.Vec3 {
	if length := v.Len(); length > 0 {
		return v.Mul(1 / length)
	}
	return fallback
}

// axes returns the first three columns of m.
func axes(m *mgl32.Mat4) mgl64.Mat3 {
	return mgl64.Mat3FromCols(floats.Widen(m.Col(0).Vec3()), floats.Widen(m.Col(1).Vec3()), floats.Widen(m.Col(2).Vec3()))
}
