package renderer_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/internal/limit"
	"rendercap/internal/srgb"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/font"
	"rendercap/scene/scenario"
)

const pageWidth, pageHeight, textSize, margin = 320, 110, 24, 30

// page shows white text on black.
type page struct {
	*renderer.Renderer
	t *testing.T
}

func newPage(t *testing.T, ops ...scene.Op) page {
	t.Helper()
	r, err := renderer.New(debug.New(debug.Options{}), renderer.Options{Output: adapter.Output{Width: pageWidth, Height: pageHeight, Buffers: adapter.Buffers(adapter.Color)}})
	testkit.Must(t, err)
	t.Cleanup(func() { _, _ = r.Close() })
	p := page{r, t}
	p.apply(append(ops, &scene.SetOutput{Background: &mgl32.Vec4{0, 0, 0, 1}})...)
	return p
}

func textPage(t *testing.T, ttf []byte, runes string) page {
	t.Helper()
	bank, err := font.Bank(ttf, textSize, runes)
	testkit.Must(t, err)
	layer := scene.LayerData{Glyphs: 1, Text: new(""), LayerProps: scene.LayerProps{Position: &mgl32.Vec2{margin, margin}}}
	return newPage(t, &scene.SetGlyphBank{Asset: 1, GlyphBank: bank},
		&scene.SetTileScene{Asset: 2, TileScene: &scene.TileScene{Layers: []scene.LayerData{layer}}}, &scene.BindScene{Asset: 2})
}

func (p page) apply(ops ...scene.Op) { testkit.Must(p.t, p.Apply(&scene.Delta{Ops: ops})) }

func (p page) draw() []byte {
	result, err := p.Draw()
	testkit.Must(p.t, err)
	pixels := result.Frame.Pixels[adapter.Color]
	if len(pixels) != 4*pageWidth*pageHeight {
		p.t.Fatalf("the frame has %d bytes of colour", len(pixels))
	}
	return slices.Clone(pixels)
}

func (p page) show(text string) []byte {
	p.apply(&scene.UpdateLayer{Asset: 2, Text: &text})
	return p.draw()
}

func TestTextNeedsNoListOfRunes(t *testing.T) {
	p := textPage(t, nil, "")
	for _, text := range []string{"plain", "Ελλάδα — Čech\n„Ёж“ 7 €", "Győr ≥ ½"} {
		if !bytes.Equal(p.show(text), textPage(t, nil, strings.ReplaceAll(text, "\n", "")).show(text)) {
			t.Errorf("%q differs from the same with its runes listed", text)
		}
	}
	if got := p.NewWarnings(); len(got) > 0 {
		t.Errorf("got the warnings %q", got)
	}
	if !bytes.Equal(p.show("Ж界"), p.show("Ж\ufffd")) {
		t.Error("a character that the font lacks is not drawn as U+FFFD")
	}
	p.show("界界")
	if got, want := p.NewWarnings(), []string{"glyph bank 1 has no glyph for U+754C '界'"}; !slices.Equal(got, want) {
		t.Errorf("got the warnings %q, want %q", got, want)
	}
}

func TestProportionalTextMatchesTheLibrarysDrawer(t *testing.T) {
	parsed, err := opentype.Parse(goitalic.TTF)
	testkit.Must(t, err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: textSize, DPI: 72})
	testkit.Must(t, err)
	p := textPage(t, goitalic.TTF, "")
	for _, text := range []string{"Score 10", "jiffy Ǻ Will of Щука f"} { // j, Ǻ and f overhang
		want := image.NewAlpha(image.Rect(0, 0, pageWidth, pageHeight))
		d := xfont.Drawer{Dst: want, Src: image.Opaque, Face: face, Dot: fixed.P(margin, margin+face.Metrics().Ascent.Ceil())}
		d.DrawString(text)
		got := p.show(text)
		for i, alpha := range want.Pix {
			// A glyph may be an eighth of a texel away, and the drawer rounds each advance.
			if off := srgb.Decode(float64(got[4*i])/255) - float64(alpha)/255; max(off, -off) > 0.3 {
				t.Fatalf("%q: the coverage at (%d, %d) is off by %.2f", text, i%pageWidth, i/pageWidth, off)
			}
		}
	}
}

func TestTextDependsOnlyOnTheScene(t *testing.T) {
	const text = "Жизнь 3\n\tΩ"
	for _, ttf := range [][]byte{nil, goitalic.TTF} {
		fresh, p := textPage(t, ttf, ""), textPage(t, ttf, "")
		want := fresh.show(text)
		for i := range 60 { // enough to have old tiles dropped
			p.show(fmt.Sprintf("%c%c %d", 'А'+i, 'α'+i%20, i*i*7919))
		}
		if !bytes.Equal(p.show(text), want) || p.Scene().Hash() != fresh.Scene().Hash() {
			t.Error("earlier text shows in the picture or the hash")
		}
		bank := p.Scene().Asset(1).(*scene.GlyphBank)
		p.apply(&scene.EvictGlyphs{Asset: 1})
		p.apply(&scene.SetGlyphBank{Asset: 1, Slot: new(5), GlyphBank: bank})
		if !bytes.Equal(p.draw(), want) {
			t.Error("the text differs after its bank is loaded again")
		}
		var ops []scene.Op
		for _, op := range p.Scene().Snapshot() {
			data, err := scenario.EncodeOp(op)
			testkit.Must(t, err)
			op, err = scenario.NewDecoder(scenario.Options{}).Op(data)
			testkit.Must(t, err)
			ops = append(ops, op)
		}
		if replay := newPage(t, ops...); !bytes.Equal(replay.draw(), want) || replay.Scene().Hash() != p.Scene().Hash() {
			t.Error("a stored snapshot differs")
		}
		p.apply(&scene.EvictGlyphs{Asset: 1})
		if _, err := p.Draw(); !errors.As(err, new(*scene.GlyphMiss)) {
			t.Errorf("after an eviction, got %v", err)
		}
	}
}

func TestTextOnScreenKeepsToTheLimit(t *testing.T) {
	p := textPage(t, goitalic.TTF, "")
	p.apply(&scene.UpdateLayer{Asset: 2, Text: new("more than a few tiles")})
	testkit.Lower(t, &limit.SceneGlyphPixels, 2000)
	if _, err := p.Draw(); !errors.As(err, new(*limit.Error)) {
		t.Errorf("got %v", err)
	}
}
