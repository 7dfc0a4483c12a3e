package font_test

import (
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/font"
)

// FuzzBank overwrites a part of a real font, and checks that a scene accepts any
// bank drawn from it.
func FuzzBank(f *testing.F) {
	testkit.Lower(f, &limit.ImagePixels, 1<<18)
	for at := uint32(12); at < 236; at += 32 {
		f.Add(at, []byte{1})
	}
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		ttf := append([]byte(nil), gomono.TTF...)
		copy(ttf[int(at)%len(ttf):], patch)
		bank, err := font.Bank(ttf, 12, "Ag@é█┼")
		if err != nil {
			return
		}
		_, err = scene.New().Apply(&scene.Delta{Ops: []scene.Op{&scene.SetGlyphBank{Asset: 1, GlyphBank: bank}}})
		testkit.Must(t, err)
	})
}
