package imagefile_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"rendercap/internal/codec/imagefile"
	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

func encode(t *testing.T, img image.Image) []byte {
	var b bytes.Buffer
	testkit.Must(t, png.Encode(&b, img))
	return b.Bytes()
}

func TestDecodeGivesStraightRGBA(t *testing.T) {
	r := image.Rect(0, 0, 1, 2)
	translucent, opaque := []byte{10, 20, 30, 0, 200, 100, 50, 3}, []byte{10, 20, 30, 255, 200, 100, 50, 255}
	grey := []byte{1, 1, 1, 255, 254, 254, 254, 255}
	widen := func(samples []byte) (out []byte) {
		for _, v := range samples {
			out = append(out, v, v)
		}
		return out
	}
	var flat bytes.Buffer
	testkit.Must(t, jpeg.Encode(&flat, &image.RGBA{Pix: bytes.Repeat([]byte{128, 128, 128, 255}, 2), Stride: 4, Rect: r}, nil))
	palette := color.Palette{color.NRGBA{200, 100, 50, 3}, color.NRGBA{10, 20, 30, 0}}
	for name, c := range map[string]struct{ file, want []byte }{
		"RGBA":            {encode(t, &image.NRGBA{Pix: translucent, Stride: 4, Rect: r}), translucent},
		"RGB":             {encode(t, &image.NRGBA{Pix: opaque, Stride: 4, Rect: r}), opaque},
		"RGBA 16":         {encode(t, &image.NRGBA64{Pix: widen(translucent), Stride: 8, Rect: r}), translucent},
		"RGB 16":          {encode(t, &image.NRGBA64{Pix: widen(opaque), Stride: 8, Rect: r}), opaque},
		"grey":            {encode(t, &image.Gray{Pix: []byte{1, 254}, Stride: 1, Rect: r}), grey},
		"grey 16, rounds": {encode(t, &image.Gray16{Pix: []byte{0, 255, 255, 0}, Stride: 2, Rect: r}), grey},
		"palette":         {encode(t, &image.Paletted{Pix: []byte{1, 0}, Stride: 1, Rect: r, Palette: palette}), translucent},
		"JPEG":            {flat.Bytes(), bytes.Repeat([]byte{128, 128, 128, 255}, 2)},
	} {
		got, err := imagefile.Decode(c.file)
		testkit.Must(t, err)
		if got.Width != 1 || got.Height != 2 || !bytes.Equal(got.Pixels, c.want) {
			t.Errorf("%s: got %dx%d %v, want 1x2 %v", name, got.Width, got.Height, got.Pixels, c.want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	whole := encode(t, image.NewGray(image.Rect(0, 0, 4, 4)))
	for want, file := range map[string][]byte{
		"not a PNG, JPEG, WebP or KTX2": []byte("RIFF"),
		"png header":                    whole[:20],
		"png image":                     whole[:len(whole)-16],
		"past the limit":                encode(t, image.NewGray(image.Rect(0, 0, int(limit.ImageSide.Max)+1, 1))),
	} {
		if _, err := imagefile.Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
