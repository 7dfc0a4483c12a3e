package flip

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(seed byte, width, height int) []byte {
	pixels := make([]byte, width*height*4)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(pixels) // never fails
	for i := 3; i < len(pixels); i += 4 {
		pixels[i] = 255
	}
	return pixels
}

func TestFlatColors(t *testing.T) {
	// Black and white are 100 apart in HyAB; green and blue are 41.2761 apart once compressed.
	blackWhite := 0.95 + 0.05*(math.Pow(100, 0.7)/41.2761-0.4)/0.6
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"\x00\x00\x00\xff", "\xff\xff\xff\xff", blackWhite},
		{"\x00\xff\x00\xff", "\x00\x00\xff\xff", 1},
		{"abc\x00", "xyz\x00", 0},
		{"\x00\x00\x00\x00", "\x00\x00\x00\xff", blackWhite},
		{"\xff\xff\xff\xff", "\xff\xff\xff\x00", blackWhite},
	} {
		for _, size := range []image.Point{{1, 1}, {side + 3, 2}} {
			n := size.X * size.Y
			m := Compare(size.X, size.Y, bytes.Repeat([]byte(c.a), n), bytes.Repeat([]byte(c.b), n))
			if !(math.Abs(m.Mean-c.want) < 1e-4 && math.Abs(m.Max-c.want) < 1e-4) {
				t.Errorf("%q, %q at %v: mean %v, max %v, want %v", c.a, c.b, size, m.Mean, m.Max, c.want)
			}
		}
	}
}

func TestSkippingChangesNothing(t *testing.T) {
	const width, height = 2*side + 5, side + 30
	a := noise(1, width, height)
	for i := 3; i < len(a); i += 4 * 5 {
		a[i] = 0
	}
	b := slices.Clone(a)
	for _, p := range []image.Point{{0, 0}, {side - reach, 40}, {side + reach - 1, side + reach - 1}, {width - 1, height - 1}} {
		b[(p.Y*width+p.X)*4+2] ^= 0x80
	}
	sparse := Compare(width, height, a, b)
	// A change of hidden colour adds no error, but has every tile computed.
	for i := 0; i < len(b); i += 4 * 5 {
		b[i]++
	}
	if full := Compare(width, height, b, a); sparse.Max == 0 || !slices.Equal(sparse.Errors, full.Errors) {
		t.Errorf("mean %v when skipping, and %v when not", sparse.Mean, full.Mean)
	}
}

func BenchmarkCompare1080p(b *testing.B) {
	p, q := noise(1, 1920, 1080), noise(2, 1920, 1080)
	for b.Loop() {
		Compare(1920, 1080, p, q)
	}
}
