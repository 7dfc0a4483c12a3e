package pngfast

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// withChecksums returns file with the CRC of each chunk put right.
func withChecksums(file []byte) []byte {
	file = bytes.Clone(file)
	for at := len(Magic); at+12 <= len(file); {
		end := at + 8 + int(binary.BigEndian.Uint32(file[at:]))
		if end+4 > len(file) {
			break
		}
		binary.BigEndian.PutUint32(file[end:], crc32.ChecksumIEEE(file[at+4:end]))
		at = end + 4
	}
	return file
}

// FuzzDecode checks that Decode reads every file that image/png does, to the same
// pixels. It may be more lenient about what follows them.
func FuzzDecode(f *testing.F) {
	testkit.Lower(f, &limit.ImagePixels, 1<<14)
	r := rand.New(rand.NewPCG(1, 2))
	for _, k := range []kind{rgb8, rgba8, {0, 16, 16}} {
		f.Add(assemble(f, k, 5, 9, noise(r, k, 5, 9), "tEXta\x00b"))
	}
	f.Add(assemble(f, kind{3, 1, 1}, 5, 2, noise(r, kind{3, 1, 1}, 5, 2), "PLTEabcdef", "tRNS\x00\x03"))
	f.Fuzz(func(t *testing.T, file []byte) {
		file = withChecksums(file)
		got, err := Decode(file)
		if _, tooLarge := errors.AsType[*limit.Error](err); tooLarge {
			return
		}
		if _, err := png.DecodeConfig(bytes.NewReader(file)); err != nil {
			return
		}
		want, wantErr := png.Decode(bytes.NewReader(file))
		if wantErr != nil {
			return
		}
		testkit.Must(t, err)
		for i := range got.Width * got.Height {
			pixel, p := want.At(i%got.Width, i/got.Width), got.Pixels[4*i:][:4]
			if got.Low == nil && color.NRGBAModel.Convert(pixel) != (color.NRGBA{p[0], p[1], p[2], p[3]}) {
				t.Fatalf("pixel %d is %v, want %v", i, p, pixel)
			}
		}
	})
}
