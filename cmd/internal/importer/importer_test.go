package importer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/codec/exr"
	"rendercap/internal/testkit"
)

func pngOf(t *testing.T, m draw.Image, c color.Color) []byte {
	m.Set(0, 0, c)
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, m))
	return file.Bytes()
}

func exrOf(t *testing.T, kind exr.Type, bits uint32, names ...string) []byte {
	var channels []exr.Channel
	for _, name := range names {
		channels = append(channels, exr.Channel{Name: name, Type: kind})
	}
	var file bytes.Buffer
	testkit.Must(t, new(exr.Encoder).Encode(&file, 1, 1, 4, binary.LittleEndian.AppendUint32(nil, bits), channels))
	return file.Bytes()
}

func TestIDsAreTakenAsStored(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	for want, file := range map[uint32][]byte{
		7:          pngOf(t, image.NewGray(one), color.Gray{Y: 7}),
		257:        pngOf(t, image.NewGray16(one), color.Gray16{Y: 257}),
		0x010203:   pngOf(t, image.NewRGBA(one), color.RGBA{1, 2, 3, 255}),
		0x040506:   pngOf(t, image.NewNRGBA(one), color.NRGBA{4, 5, 6, 0}),
		0x070809:   pngOf(t, image.NewRGBA64(one), color.RGBA{7, 8, 9, 255}),
		1000:       pngOf(t, image.NewRGBA64(one), color.Gray16{Y: 1000}),
		0xfffffffe: exrOf(t, exr.Uint, 0xfffffffe, "id"),
		70000:      exrOf(t, exr.Float, math.Float32bits(70000), "R", "G", "B"),
		5:          exrOf(t, exr.Float, math.Float32bits(5), "Layer.IndexOB.X", "Layer.Depth.Z"),
	} {
		p, err := decodeIDs(file)
		testkit.Must(t, err)
		if got := binary.LittleEndian.Uint32(p.pixels[adapter.ID]); got != want {
			t.Errorf("got id %d, want %d", got, want)
		}
	}
	for _, v := range []float32{1.5, -1, 1 << 32, float32(math.NaN())} {
		if _, err := decodeIDs(exrOf(t, exr.Float, math.Float32bits(v), "Y")); err == nil {
			t.Errorf("%v passed for an id", v)
		}
	}
}

func TestLinearColorIsEncoded(t *testing.T) {
	p, err := decodeColor(exrOf(t, exr.Float, math.Float32bits(0.5), "R", "G", "B"))
	testkit.Must(t, err)
	if got, want := p.pixels[adapter.Color], []byte{188, 188, 188, 255}; !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSequences(t *testing.T) {
	for _, c := range []struct{ files, color, id, want string }{
		{"0.png 1.png 10.png", "%d.png", "", "3 0 10 [the sequence has no frame 2 to 9]"},
		{"1%_01/c.png 1%_02/c.png", "1%%_%02d/c.png", "", "2 1 2 []"},
		{"still.png", "still.png", "", "1 0 0 []"},
		{"1.png 01.png", "%d.png", "", "both frame 1"},
		{"001.png", "%04d.png", "", "001.png: its number is not padded"},
		{"c1.png c2.png i1.png", "c%d.png", "i%d.png", "c2.png: --id i%d.png has no file for frame 2"},
		{"c1.png wide1.png", "c%d.png", "wide%d.png", "wide1.png: the image is 2x1, but c1.png is 1x1"},
		{"c1.png", "x%d.png", "", "no file matches"},
	} {
		t.Chdir(t.TempDir())
		for name := range strings.FieldsSeq(c.files) {
			m := image.NewGray(image.Rect(0, 0, 1+strings.Count(name, "wide"), 1))
			testkit.Must(t, os.MkdirAll(filepath.Dir(name), 0o777))
			testkit.Must(t, os.WriteFile(name, pngOf(t, m, color.White), 0o666))
		}
		s, err := Sequence(t.Context(), Patterns{Color: c.color, ID: c.id}, func([]string) error { return nil })
		got := fmt.Sprint(err)
		if err == nil {
			count, first, last := s.Span()
			got = fmt.Sprint(count, first, last, s.Warnings)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s in %s: got %q, want %q", c.color, c.files, got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	names, err := parseNames([]byte(`{"007": "a", "#010000": "b"}`))
	if err != nil || names["7"] != "a" || names["65536"] != "b" {
		t.Errorf("got %v, %v", names, err)
	}
	for _, text := range []string{`null`, `["a"]`, `{"wheel": 1}`, `{"-1": "a"}`, `{"1": "a", "01": "b"}`} {
		if _, err := parseNames([]byte(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add([]byte(`{"1": "a", "#0000ff": "b"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		names, _ := parseNames(data)
		for key := range names {
			if strings.Trim(key, "0123456789") != "" {
				t.Errorf("the key %q is not decimal", key)
			}
		}
	})
}
