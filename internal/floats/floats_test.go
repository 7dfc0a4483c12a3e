package floats

import (
	"math"
	"testing"
)

func TestFinite(t *testing.T) {
	inf := float32(math.Inf(1))
	finite := []float32{0, math.SmallestNonzeroFloat32, -1, math.MaxFloat32, -math.MaxFloat32}
	if !Finite(nil) || !Finite(finite) {
		t.Errorf("%v are finite", finite)
	}
	for _, v := range []float32{inf, -inf, float32(math.NaN()), math.Float32frombits(math.MaxUint32)} {
		if Finite([]float32{1, v, -1}) {
			t.Errorf("%v is not finite", v)
		}
	}
}
