package pixel

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/codec/exr"
	"rendercap/internal/testkit"
)

func TestPlainFiles(t *testing.T) {
	dir := t.TempDir()
	var data bytes.Buffer
	save := func(name string, err error) {
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), data.Bytes(), 0o644))
		data.Reset()
	}
	saveEXR := func(name, channels string, samples ...float32) {
		var list []exr.Channel
		for i, c := range channels {
			list = append(list, exr.Channel{Name: string(c), Type: exr.Float, Offset: 4 * i})
		}
		save(name, new(exr.Encoder).Encode(&data, 1, 1, 4*len(list), row(1, samples...).Pixels, list))
	}
	one := image.Rect(0, 0, 1, 1)
	gray := &image.Gray{Pix: []byte{0x80}, Stride: 1, Rect: one}
	save("8", png.Encode(&data, gray))
	save("jpeg", jpeg.Encode(&data, gray, nil))
	save("16", png.Encode(&data, &image.Gray16{Pix: []byte{0x80, 0x80}, Stride: 2, Rect: one}))
	save("16+1", png.Encode(&data, &image.Gray16{Pix: []byte{0x80, 0x81}, Stride: 2, Rect: one}))
	save("paletted", png.Encode(&data, image.NewPaletted(one, color.Palette{color.Gray{Y: 0x80}})))
	saveEXR("rgb", "RGB", 1, 2, 3)
	saveEXR("rgba", "RGBA", 1, 2, 3+0x1p-20, 1)
	saveEXR("z", "Z", 1)
	data.WriteString("text")
	save("text", nil)

	for _, c := range []struct {
		a, b    string
		buffer  adapter.Buffer
		largest float64
	}{
		{"8", "jpeg", adapter.Color, 0}, {"8", "16", adapter.Color, 0}, {"paletted", "16", adapter.Color, 0},
		{"16", "16+1", adapter.Color, 1.0 / 0xffff}, {"16+1", "8", adapter.Color, 1.0 / 0xffff},
		{"rgb", "rgba", adapter.HDR, 0x1p-20}, {"z", "z", adapter.Depth, 0},
	} {
		f, err := LoadPair(filepath.Join(dir, c.a), filepath.Join(dir, c.b))
		testkit.Must(t, err)
		s := Compare(Input{Buffer: f.Buffer, A: f.A, B: f.B})
		if f.Buffer != c.buffer || s.Max != c.largest || s.Within != (c.largest == 0) {
			t.Errorf("%s and %s: %s, %+v", c.a, c.b, f.Buffer, s)
		}
	}
	if _, err := LoadPair(filepath.Join(dir, "8"), filepath.Join(dir, "text")); err == nil || !strings.Contains(err.Error(), "text: not a PNG") {
		t.Errorf("got %v", err)
	}
}
