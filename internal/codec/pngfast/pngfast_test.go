package pngfast

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"rendercap/internal/testkit"
)

// ball is a shaded, slightly noisy disc on a flat background.
func ball(width, height int) *image.NRGBA {
	rng := rand.New(rand.NewPCG(1, 2))
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			c := color.NRGBA{40, 44, 52, 255}
			dx, dy, r := x-width/2, y-height/2, height/3
			if d := dx*dx + dy*dy; d < r*r {
				shade := uint8(250 - 200*d/(r*r) + rng.IntN(2))
				c = color.NRGBA{shade, shade / 2, uint8(y / 8), 200}
			}
			img.SetNRGBA(x, y, c)
		}
	}
	return img
}

func encode(t testing.TB, e *Encoder, img *image.NRGBA) []byte {
	var file bytes.Buffer
	testkit.Must(t, e.Encode(&file, img.Rect.Dx(), img.Rect.Dy(), img.Pix))
	return file.Bytes()
}

func TestPixelsSurviveAndReuseChangesNothing(t *testing.T) {
	noise := ball(301, 257)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var e Encoder
	for _, img := range []*image.NRGBA{noise, ball(1, 1), ball(1, 9), ball(9, 1), ball(129, 77), ball(1280, 720)} {
		file := encode(t, &e, img)
		got, err := png.Decode(bytes.NewReader(file))
		testkit.Must(t, err)
		if got.Bounds() != img.Rect || !bytes.Equal(got.(*image.NRGBA).Pix, img.Pix) {
			t.Errorf("%v: the pixels changed", img.Rect)
		}
		if !bytes.Equal(file, encode(t, new(Encoder), img)) {
			t.Errorf("%v: a new encoder writes other bytes", img.Rect)
		}
	}
}

func TestLibpngReadsIt(t *testing.T) {
	img := ball(333, 200)
	path := t.TempDir() + "/ball.png"
	testkit.Must(t, os.WriteFile(path, encode(t, new(Encoder), img), 0o600))
	out, err := exec.CommandContext(t.Context(), "oiiotool", "--no-autopremult", "--info", "--hash", path).CombinedOutput()
	testkit.Must(t, err)
	if want := fmt.Sprintf("%X", sha1.Sum(img.Pix)); !bytes.Contains(out, []byte(want)) {
		t.Errorf("want the pixel hash %s in:\n%s", want, out)
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	var e Encoder
	img := ball(320, 200)
	if n := testing.AllocsPerRun(3, func() { _ = e.Encode(io.Discard, 320, 200, img.Pix) }); n != 0 {
		t.Errorf("%v allocations for each image", n)
	}
}

func TestWrongSizesAreRefused(t *testing.T) {
	var e Encoder
	if e.Encode(io.Discard, 2, 2, make([]byte, 15)) == nil || e.Encode(io.Discard, 0, 0, nil) == nil {
		t.Error("a wrong size was accepted")
	}
}

func BenchmarkEncode(b *testing.B) {
	img := ball(1280, 720)
	var fast Encoder
	standard := png.Encoder{CompressionLevel: png.BestSpeed}
	run := func(name string, encode func(io.Writer) error) {
		b.Run(name, func(b *testing.B) {
			var file bytes.Buffer
			for b.Loop() {
				file.Reset()
				testkit.Must(b, encode(&file))
			}
			b.ReportMetric(float64(file.Len()), "bytes/file")
		})
	}
	run("pngfast", func(w io.Writer) error { return fast.Encode(w, 1280, 720, img.Pix) })
	run("standard", func(w io.Writer) error { return standard.Encode(w, img) })
}
