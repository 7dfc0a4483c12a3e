//go:build shareddata

package diff

import (
	"testing"

	"rendercap/internal/testkit"
)

func TestSharedImageCases(t *testing.T) {
	for _, c := range []struct {
		folder, a, b string
		tolerance    Tolerance
		want         string
	}{
		{"flip-ignores-alpha", "empty.png", "shape.png", Tolerance{FLIP: 0.01}, "different"},
		{"flip-ignores-alpha", "empty.png", "empty-white.png", Tolerance{FLIP: 0.01}, "within tolerance"},
		{"exr-overscan", "a.exr", "b.exr", Tolerance{}, "different: changed channels R, G, B; 25 pixels changed outside the display window"},
		{"lossy-webp", "a.webp", "decoded.png", Tolerance{Color: 2}, "within tolerance"},
	} {
		dir := "cases/" + c.folder + "/"
		wantSummary(t, testkit.Data(t, dir+c.a), testkit.Data(t, dir+c.b), Options{Tolerance: c.tolerance}, c.want)
	}
}
