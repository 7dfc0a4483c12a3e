package runzip

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"

	"rendercap/internal/testkit"
)

func roundTrip(t *testing.T, z *Writer, parts ...[]byte) {
	t.Helper()
	z.Begin(nil)
	for _, p := range parts {
		z.Add(p)
	}
	r, err := zlib.NewReader(bytes.NewReader(z.End()))
	testkit.Must(t, err)
	got, err := io.ReadAll(r)
	testkit.Must(t, err)
	if want := bytes.Join(parts, nil); !bytes.Equal(got, want) {
		t.Fatalf("%d bytes came back changed", len(want))
	}
}

func TestEveryRunLength(t *testing.T) {
	var z Writer
	run := bytes.Repeat([]byte{255, 1, 254, 7}, 1<<18)
	for n := range 1100 {
		roundTrip(t, &z, run[:n])
	}
	roundTrip(t, &z, run)
}

func TestMixedStreams(t *testing.T) {
	var z Writer
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		parts := make([][]byte, rng.IntN(200))
		for i := range parts {
			for range rng.IntN(8) {
				parts[i] = append(parts[i], bytes.Repeat([]byte{byte(rng.Uint32()), 3}, rng.IntN(400))...)
				for range rng.IntN(1000) { // skewed, to need codes past the size limit
					parts[i] = append(parts[i], byte(bits.TrailingZeros64(rng.Uint64())))
				}
			}
		}
		roundTrip(t, &z, parts...)
	}
}

func TestSubtractEveryPair(t *testing.T) {
	const n = 1<<16 + 3
	a, b, got := make([]byte, n), make([]byte, n), make([]byte, n)
	for i := range a {
		a[i], b[i] = byte(i), byte(i>>8)
	}
	for _, bias := range []byte{0, 128} {
		Subtract(got, a, b, bias)
		for i := range got {
			if got[i] != a[i]-b[i]+bias {
				t.Fatalf("%d - %d + %d gave %d", a[i], b[i], bias, got[i])
			}
		}
	}
}
