package imagefile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/codec/imagefile"
	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// saved returns a file of testdata. Each is one gradient of 19x13 pixels, as
// Pillow saves it, or ffmpeg for the interlaced one.
func saved(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	testkit.Must(t, err)
	return data
}

// tolerances has the error that each file's compression allows in a colour.
var tolerances = map[string]int{
	"clean.png": 0, "interlaced.png": 0, "lossless.webp": 0,
	"cmyk.jpg": 4, "baseline.jpg": 14, "progressive.jpg": 14, "lossy.webp": 18, "alpha.webp": 18,
}

func TestImagesAsOtherProgramsSaveThem(t *testing.T) {
	pixels := map[string][]byte{}
	for name, tolerance := range tolerances {
		got, err := imagefile.Decode(saved(t, name))
		testkit.Must(t, err)
		pixels[name] = got.Pixels
		for i := range 19 * 13 {
			x, y := i%19, i/19
			for c, want := range []int{40 + 9*x, 30 + 14*y, 200 - 4*x - 5*y} {
				if d := int(got.Pixels[4*i+c]) - want; max(d, -d) > tolerance {
					t.Fatalf("%s: channel %d of pixel (%d, %d) is off by %d", name, c, x, y, d)
				}
			}
		}
	}
	if !bytes.Equal(pixels["progressive.jpg"], pixels["baseline.jpg"]) {
		t.Error("a progressive JPEG differs from its baseline twin")
	}
	if alpha := pixels["alpha.webp"]; alpha[3] != 128 || alpha[7] != 255 {
		t.Errorf("the first texels are %v", alpha[:8])
	}
}

func TestUnusableImagesNameTheCause(t *testing.T) {
	progressive := saved(t, "progressive.jpg")
	last, end := bytes.LastIndex(progressive, []byte("\xff\xda")), len(progressive)-2
	for want, file := range map[string][]byte{
		"animated":           saved(t, "anim.webp"),
		limit.JPEGScans.Name: bytes.Join([][]byte{progressive[:end], bytes.Repeat(progressive[last:end], 1000), progressive[end:]}, nil),
	} {
		if _, err := imagefile.Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzDecode checks that what decodes has the size that its header gave.
func FuzzDecode(f *testing.F) {
	testkit.Lower(f, &limit.ImagePixels, 1<<14)
	for name := range tolerances {
		f.Add(saved(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		got, err := imagefile.Decode(file)
		if err != nil {
			return
		}
		width, height, err := imagefile.Size(file)
		testkit.Must(t, err)
		if got.Width != width || got.Height != height || len(got.Pixels) != 4*width*height {
			t.Errorf("%dx%d in %d bytes, but the header says %dx%d", got.Width, got.Height, len(got.Pixels), width, height)
		}
	})
}
