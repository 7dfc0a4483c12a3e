package exr

import (
	"bytes"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// FuzzDecode checks that what decodes is whole, and survives being written again.
func FuzzDecode(f *testing.F) {
	testkit.Lower(f, &limit.FileBytes, 1<<18)
	source := encode(f, 20, 18, stride, disc(20, 18, 2), mixed)
	f.Add(source)
	for _, name := range []string{"none", "rle", "piz", "pxr24", "b44a", "dwaa"} {
		_, file := run(f, source, "exrmaketiled -t 20 16 -z "+name+" in.exr out.exr")
		f.Add(file)
	}
	_, parts := run(f, nil, "oiiotool --pattern fill:left=0,1,2,1,5:right=3,2,1,1,5 40x20 5 -d half --compression dwab --dup --siappend -o out.exr")
	f.Add(parts)
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := DecodeWhole(file)
		if err != nil {
			return
		}
		for _, p := range m.Planes {
			again := decode(t, encode(t, m.Width, m.Height, p.Type.Size(), p.Data, []Channel{{"Y", p.Type, 0}}))
			if len(p.Float32s()) != m.Width*m.Height || !bytes.Equal(again.Planes[0].Data, p.Data) {
				t.Errorf("channel %q of %dx%d pixels changed", p.Name, m.Width, m.Height)
			}
		}
	})
}
