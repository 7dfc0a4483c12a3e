package ibl

import (
	"math"
	"math/bits"
	"math/cmplx"
)

// roots holds exp(-2πik/n) for each k below n, a power of two.
type roots []complex128

func newRoots(n int) roots {
	r := make(roots, n)
	for k := range r {
		r[k] = cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n))
	}
	return r
}

// transform replaces n values with their discrete Fourier transform. Doing so
// twice gives n times the values, with index k moved to -k.
func (r roots) transform(v []complex128) {
	n := len(r)
	shift := bits.LeadingZeros32(uint32(n - 1))
	for i := range v {
		if j := int(bits.Reverse32(uint32(i)) >> shift); i < j {
			v[i], v[j] = v[j], v[i]
		}
	}
	for span, step := 1, n/2; span < n; span, step = 2*span, step/2 {
		for k := range span {
			w := r[k*step]
			for i := k; i < n; i += 2 * span {
				a, b := v[i], v[i+span]*w
				v[i], v[i+span] = a+b, a-b
			}
		}
	}
}
