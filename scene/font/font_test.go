package font_test

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"rendercap/scene"
	"rendercap/scene/font"
)

func bank(t *testing.T, ttf []byte, size float64, runes string) *scene.GlyphBank {
	t.Helper()
	b, err := font.Bank(ttf, size, runes)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// coverage returns the alpha of r's tile, row by row.
func coverage(b *scene.GlyphBank, r rune) []byte {
	w, h, tile := b.Tile[0], b.Tile[1], b.TileOf(r)
	left, top := tile%(b.Width/w)*w, tile/(b.Width/w)*h
	alpha := make([]byte, w*h)
	for i := range alpha {
		alpha[i] = b.Pixels[4*((top+i/w)*b.Width+left+i%w)+3]
	}
	return alpha
}

func TestDefaultBank(t *testing.T) {
	b := bank(t, nil, 16, "")
	if _, err := scene.New().Apply(&scene.Delta{Ops: []scene.Op{&scene.SetGlyphBank{Asset: 1, GlyphBank: b}}}); err != nil {
		t.Fatal(err)
	}
	if b.Digest() != bank(t, gomono.TTF, 16, "").Digest() {
		t.Error("two banks of Go Mono differ")
	}
	for _, r := range " A~éÿ─╬█▒\ufffd" {
		if !slices.Contains(b.Runes, r) {
			t.Fatalf("%#U is missing", r)
		}
		if blank := slices.Max(coverage(b, r)) == 0; blank != (r == ' ') {
			t.Errorf("%#U: blank is %v", r, blank)
		}
	}
	if b.TileOf('世') != b.TileOf('\ufffd') {
		t.Error("an absent rune is not drawn as U+FFFD")
	}
	for p := range slices.Chunk(b.Pixels, 4) {
		if slices.Min(p[:3]) != 0xff {
			t.Fatalf("the texel %v is not white", p)
		}
	}
}

func TestGlyphsMatchTheLibrarysDrawer(t *testing.T) {
	const size, runes = 32, "Eg7?"
	for _, ttf := range [][]byte{gomono.TTF, goitalic.TTF} {
		b := bank(t, ttf, size, "@"+runes)
		parsed, err := opentype.Parse(ttf)
		if err != nil {
			t.Fatal(err)
		}
		face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range runes {
			want := image.NewAlpha(image.Rect(0, 0, b.Tile[0], b.Tile[1]))
			d := xfont.Drawer{Dst: want, Src: image.Opaque, Face: face}
			d.Dot = fixed.Point26_6{X: (fixed.I(b.Tile[0]) - d.MeasureString(string(r))) / 2, Y: fixed.I(face.Metrics().Ascent.Ceil())}
			d.DrawString(string(r))
			for i, a := range coverage(b, r) {
				// The drawer rounds outlines to 1/64 pixel.
				if math.Abs(float64(a)-float64(want.Pix[i])) > 24 {
					t.Fatalf("%q, texel %d: coverage %d, want %d", r, i, a, want.Pix[i])
				}
			}
		}
	}
}

func TestBoxGlyphsJoin(t *testing.T) {
	for _, size := range []float64{8, 11.5, 16, 37} {
		b := bank(t, nil, size, "█─│")
		w := b.Tile[0]
		if least := slices.Min(coverage(b, '█')); least < 0xfe {
			t.Errorf("size %v: the full block has a texel of coverage %d", size, least)
		}
		for row := range slices.Chunk(coverage(b, '─'), w) {
			if slices.Max(row)-slices.Min(row) > 1 {
				t.Errorf("size %v: the horizontal line is uneven: %v", size, row)
			}
		}
		line := coverage(b, '│')
		for x := range w {
			if top, bottom := line[x], line[len(line)-w+x]; max(top, bottom)-min(top, bottom) > 1 {
				t.Errorf("size %v: the vertical line's ends differ: %d and %d", size, top, bottom)
			}
		}
	}
}

func TestChosenRunes(t *testing.T) {
	b := bank(t, nil, 12, "baΩab")
	if got := string(b.Runes); got != "baΩ" {
		t.Errorf("the runes are %q", got)
	}
	if !bytes.Equal(coverage(b, 'a'), coverage(bank(t, nil, 12, ""), 'a')) {
		t.Error("a glyph depends on its neighbours")
	}
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct {
		ttf         []byte
		size        float64
		runes, want string
	}{
		{nil, 0, "", "size 0"},
		{nil, math.NaN(), "", "size NaN"},
		{nil, font.MaxSize + 1, "", "size 513"},
		{nil, 16, "a世", "no glyph for U+4E16"},
		{nil, 16, "\xff", "UTF-8"},
		{[]byte{}, 16, "", "TTF or OTF"},
		{[]byte("<!doctype html>"), 16, "", "TTF or OTF"},
		{gomono.TTF[:len(gomono.TTF)/2], 16, "", "TTF or OTF"},
	} {
		if _, err := font.Bank(c.ttf, c.size, c.runes); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func BenchmarkBank(b *testing.B) {
	for b.Loop() {
		if _, err := font.Bank(nil, 16, ""); err != nil {
			b.Fatal(err)
		}
	}
}
