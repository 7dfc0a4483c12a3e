package pngfast

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// kind is a colour type, a bit depth and the bits in a pixel.
type kind struct{ color, depth, bits int }

var (
	rgb8  = kind{2, 8, 24}
	rgba8 = kind{6, 8, 32}
)

// assemble makes a file of filtered rows, with its data cut into small chunks.
// extra is the name and body of each chunk to come before them.
func assemble(t testing.TB, k kind, width, height int, rows []byte, extra ...string) []byte {
	file := []byte(Magic)
	chunk := func(name string, body []byte) {
		grown, start := beginChunk(file, name)
		file = endChunk(append(grown, body...), start)
	}
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	chunk("IHDR", append(size, byte(k.depth), byte(k.color), 0, 0, 0))
	for _, c := range extra {
		chunk(c[:4], []byte(c[4:]))
	}
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	_, err := w.Write(rows)
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	for part := range slices.Chunk(stream.Bytes(), 100) {
		chunk("IDAT", part)
	}
	chunk("IEND", nil)
	return file
}

// noise returns rows with random filters, some of them mostly zeros.
func noise(r *rand.Rand, k kind, width, height int) (rows []byte) {
	for range height {
		rows = append(rows, byte(r.IntN(5)))
		sparse := r.IntN(2) == 0
		for range (width*k.bits + 7) / 8 {
			if v := byte(r.Uint32()); !sparse || r.IntN(50) == 0 {
				rows = append(rows, v)
			} else {
				rows = append(rows, 0)
			}
		}
	}
	return rows
}

func TestDecodeAgreesWithImagePNG(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		kind
		extra []string
	}{
		{rgb8, nil}, {rgba8, nil}, {rgb8, []string{"tRNS\x00\x00\x00\x00\x00\x00"}},
		{kind{0, 1, 1}, nil}, {kind{0, 8, 8}, nil}, {kind{4, 8, 16}, nil},
		{kind{3, 1, 1}, []string{"PLTEabcdef", "tRNS\x00\x03"}},
		{kind{0, 16, 16}, nil}, {kind{2, 16, 48}, nil}, {kind{4, 16, 32}, nil}, {kind{6, 16, 64}, nil},
	} {
		for _, width := range []int{1, 2, 3, 5, 16, 67} {
			file := assemble(t, c.kind, width, 60, noise(r, c.kind, width, 60), c.extra...)
			want, err := png.Decode(bytes.NewReader(file))
			testkit.Must(t, err)
			got, err := Decode(file)
			testkit.Must(t, err)
			if (got.Low != nil) != (c.depth == 16) {
				t.Fatalf("%v: %d low bytes", c.kind, len(got.Low))
			}
			for i := range width * 60 {
				pixel := want.At(i%width, i/width)
				ok := color.NRGBAModel.Convert(pixel) == color.NRGBA{got.Pixels[4*i], got.Pixels[4*i+1], got.Pixels[4*i+2], got.Pixels[4*i+3]}
				if got.Low != nil {
					wide := func(c int) uint16 { return uint16(got.Pixels[4*i+c])<<8 | uint16(got.Low[4*i+c]) }
					ok = color.NRGBA64Model.Convert(pixel) == color.NRGBA64{wide(0), wide(1), wide(2), wide(3)}
				}
				if !ok {
					t.Fatalf("%v, width %d: pixel %d is %v, want %v", c.kind, width, i, got.Pixels[4*i:][:4], pixel)
				}
			}
		}
	}
}

func TestPaethMeetsItsDefinitionEverywhere(t *testing.T) {
	abs := func(v int) int { return max(v, -v) }
	for i := range 1 << 24 {
		a, b, c := i&255, i>>8&255, i>>16
		want := c
		if pa, pb, pc := abs(b-c), abs(a-c), abs(a+b-2*c); pa <= pb && pa <= pc {
			want = a
		} else if pb <= pc {
			want = b
		}
		if got := paeth(uint64(a)*ones, uint64(b)*ones, uint64(c)*ones); got != uint64(want)*ones {
			t.Fatalf("paeth(%d, %d, %d) = %#x, want %#x", a, b, c, got, want)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	rows := noise(rand.New(rand.NewPCG(3, 4)), rgba8, 8, 8)
	file := assemble(t, rgba8, 8, 8, rows)
	for i := range file {
		if _, err := Decode(file[:i]); err == nil {
			t.Errorf("accepted the first %d bytes", i)
		}
		flipped := slices.Clone(file)
		flipped[i] ^= 4
		if _, err := Decode(flipped); err == nil {
			t.Errorf("accepted a changed byte %d", i)
		}
	}
	for want, file := range map[string][]byte{
		"row 8":            assemble(t, rgba8, 8, 9, rows),
		"more pixels":      assemble(t, rgba8, 8, 7, rows),
		"unknown filter 5": assemble(t, rgba8, 8, 8, append([]byte{5}, rows[1:]...)),
		"image side":       assemble(t, rgba8, 1<<20, 8, rows),
	} {
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	img := ball(1920, 1080)
	var ordinary bytes.Buffer
	testkit.Must(b, png.Encode(&ordinary, img))
	for name, file := range map[string][]byte{"ours": encode(b, new(Encoder), img), "ordinary": ordinary.Bytes()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := Decode(file)
				testkit.Must(b, err)
			}
		})
	}
}
