package half

import (
	"math"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for h, f := range map[uint16]float32{0: 0, 1: 0x1p-24, 0x400: 0x1p-14, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0xfc00: float32(math.Inf(-1))} {
		if ToFloat32(h) != f || FromFloat32(f) != h {
			t.Errorf("%#x gave %v; %v gave %#x", h, ToFloat32(h), f, FromFloat32(f))
		}
	}
	if FromFloat32(65520) != infinity || !math.IsNaN(float64(ToFloat32(FromFloat32(float32(math.NaN()))))) {
		t.Error("an overflow or a NaN became a number")
	}
}

func TestEveryGapRoundsToNearestEven(t *testing.T) {
	for h := range uint16(0x7bff) {
		middle := (ToFloat32(h) + ToFloat32(h+1)) / 2
		for f, want := range map[float32]uint16{
			-ToFloat32(h):                 h | signBit,
			math.Nextafter32(middle, 0):   h,
			middle:                        h + h&1,
			math.Nextafter32(middle, 1e9): h + 1,
		} {
			if got := FromFloat32(f); got != want {
				t.Fatalf("%v gave %#x, want %#x", f, got, want)
			}
		}
	}
}
