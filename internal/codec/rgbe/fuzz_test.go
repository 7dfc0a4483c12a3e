package rgbe

import (
	"math"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// FuzzDecode checks that whatever decodes is whole, finite and not negative.
func FuzzDecode(f *testing.F) {
	testkit.Lower(f, &limit.ImagePixels, 1<<14)
	f.Add([]byte(head + "+Y 2 -X 1\n" + one + "\xff\xff\xff\xff"))
	f.Add([]byte(head + "-Y 2 +X 8\n" + runs + runs))
	f.Add([]byte("#?RGBE\r\n\r\n-Y 1 +X 259\r\n" + two + "\x01\x01\x01\x02\x01\x01\x01\x01"))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := Decode(file)
		if err != nil {
			return
		}
		if m.Width < 1 || m.Height < 1 || len(m.Pixels) != 3*m.Width*m.Height {
			t.Fatalf("%dx%d with %d values", m.Width, m.Height, len(m.Pixels))
		}
		for i, v := range m.Pixels {
			if !(v >= 0 && v <= math.MaxFloat32) {
				t.Fatalf("value %d is %v", i, v)
			}
		}
	})
}
