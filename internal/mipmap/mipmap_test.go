package mipmap

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"rendercap/internal/srgb"
)

func noise(width, height int) []byte {
	pixels := make([]byte, 4*width*height)
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels)
	return pixels
}

func TestHalveAveragesInLinearLight(t *testing.T) {
	// The two texels that each texel of the next level covers, by side.
	covers := map[int][][2]int{1: {{0, 0}}, 2: {{0, 1}}, 4: {{0, 1}, {2, 3}}, 5: {{0, 1}, {3, 4}}}
	for width, columns := range covers {
		for height, rows := range map[int][][2]int{1: covers[1], 2: covers[2], 4: covers[4], 5: {{0, 1}, {2, 3}}} {
			pixels := noise(width, height)
			for _, isSRGB := range []bool{false, true} {
				for i, got := range Halve(pixels, width, height, isSRGB) {
					decode, encode := math.Abs, math.Abs
					if isSRGB && i%4 != 3 {
						decode, encode = srgb.Decode, srgb.Encode
					}
					sum := 0.0
					for _, y := range rows[i/4/len(columns)] {
						for _, x := range columns[i/4%len(columns)] {
							sum += decode(float64(pixels[4*(y*width+x)+i%4]) / 255)
						}
					}
					if want := 255 * encode(sum/4); math.Abs(float64(got)-want) > 0.6 {
						t.Errorf("%dx%d, sRGB %t: byte %d is %d, want %.2f", width, height, isSRGB, i, got, want)
					}
				}
			}
		}
	}
}

func TestChainRepeatsHalve(t *testing.T) {
	var chain Chain
	for _, size := range [][2]int{{1, 1}, {7, 3}, {32, 32}, {1, 9}} {
		w, h := size[0], size[1]
		want := noise(w, h)
		for i, got := range chain.Make(want, w, h, true) {
			want, w, h = Halve(want, w, h, true), half(w), half(h)
			if !bytes.Equal(got, want) {
				t.Errorf("%v: level %d differs", size, i+1)
			}
		}
		if w*h != 1 {
			t.Errorf("%v: the last level is %dx%d", size, w, h)
		}
	}
}

func TestLevelsLeaveTheirSourceAndWhatShows(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 9}, {7, 3}, {33, 32}} {
		for _, a := range []Alpha{{}, Blended, Masked(0.5, 1, false), Masked(1, 1, true), Masked(0.001, 1, false)} {
			source := noise(size[0], size[1])
			levels := a.Levels(size[0], size[1], [][]byte{source})
			if !bytes.Equal(source, noise(size[0], size[1])) {
				t.Errorf("%v, %+v: the source has changed", size, a)
			}
			for i, got := range levels[0].Pixels {
				if got != source[i] && (i%4 == 3 || source[i|3] >= a.Least) {
					t.Fatalf("%v, %+v: byte %d is %d, want %d", size, a, i, got, source[i])
				}
			}
			for i, l := range levels {
				if l.Width != max(size[0]>>i, 1) || l.Height != max(size[1]>>i, 1) || len(l.Pixels) != 4*l.Width*l.Height {
					t.Errorf("%v, %+v: level %d is %dx%d in %d bytes", size, a, i, l.Width, l.Height, len(l.Pixels))
				}
			}
		}
	}
}
