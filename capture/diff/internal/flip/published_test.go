//go:build shareddata

package flip

import (
	"math"
	"testing"

	"rendercap/capture/diff/internal/pixel"
	"rendercap/internal/testkit"
)

// The figures are those of NVIDIA's tool, as gfx-rs/nv-flip-rs publishes them.
func TestPublishedPair(t *testing.T) {
	f, err := pixel.LoadPair(testkit.Data(t, "flip/tree-ref.png"), testkit.Data(t, "flip/tree-test.png"))
	testkit.Must(t, err)
	m := Compare(f.A.Width, f.A.Height, f.A.Pixels, f.B.Pixels)
	t.Logf("mean %.6f, max %.6f", m.Mean, m.Max)
	if math.Abs(m.Mean-0.133285) > 0.0001 || math.Abs(m.Max-0.983044) > 0.0001 {
		t.Error("want mean 0.133285, max 0.983044")
	}
}
