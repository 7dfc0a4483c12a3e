package ktx2

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

var saveTo = flag.String("save", "", "write the made files into this `folder`, for testdata/transcode.cjs")

var made = map[string]fixture{
	"uastc.ktx2":       noisyUASTC(201, 150, 8, schemeNone),
	"uastc-zstd.ktx2":  noisyUASTC(19, 6, 3, schemeZstandard),
	"etc1s.ktx2":       noisyETC1S(61, 35, 6, "\x00", 0),
	"etc1s-alpha.ktx2": noisyETC1S(18, 23, 5, "\x00\x0f", 0),
	"etc1s-grey.ktx2":  noisyETC1S(8, 8, 1, "\x03", 1),
}

func decode(data []byte) ([][]byte, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return f.Decode()
}

// matchDigests checks the files that a list from testdata/transcode.cjs names.
func matchDigests(t *testing.T, list string, file func(name string) []byte) {
	text, err := os.ReadFile(filepath.Join("testdata", list))
	testkit.Must(t, err)
	for line := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n") {
		want, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		levels, err := decode(file(name))
		if got := fmt.Sprintf("%x", sha256.Sum256(slices.Concat(levels...))); got != want {
			t.Errorf("%s: digest %s, want %s (error: %v)", name, got, want, err)
		}
	}
}

func TestMadeFilesDecodeAsTheMakersTranscoderDoes(t *testing.T) {
	if *saveTo != "" {
		for name, f := range made {
			testkit.Must(t, os.WriteFile(filepath.Join(*saveTo, name), f.bytes(), 0o600))
		}
	}
	matchDigests(t, "made.sha256", func(name string) []byte { return made[name].bytes() })
}

// solid is one UASTC texel of (10, 20, 30, 40).
func solid(ids, metadata string) fixture {
	block := pack(uint64(0x281e140a<<5|0x17), uint64(0))
	return fixture{width: 1, height: 1, channels: channels{modelUASTC, ids}, metadata: metadata, levels: [][]byte{block}}
}

func TestChannelLayouts(t *testing.T) {
	plain := func(format, scheme uint32, texel ...byte) fixture {
		return fixture{format: format, scheme: scheme, width: 1, height: 1, channels: channels{1, "\x00"}, levels: [][]byte{texel}}
	}
	slicesOf, err := decode(noisyETC1S(1, 1, 1, "\x00\x0f", 1).bytes())
	testkit.Must(t, err)
	first, second := slicesOf[0][0], slicesOf[0][3]
	for name, c := range map[string]struct {
		fixture
		want []byte
	}{
		"UASTC RGB":      {solid("\x00", ""), []byte{10, 20, 30, 255}},
		"UASTC RGBA":     {solid("\x03", "KTXorientation\x00rd\x00"), []byte{10, 20, 30, 40}},
		"UASTC RRR":      {solid("\x04", ""), []byte{10, 10, 10, 255}},
		"UASTC RRRG":     {solid("\x05", ""), []byte{10, 40, 0, 255}},
		"UASTC RG":       {solid("\x06", ""), []byte{10, 20, 0, 255}},
		"swizzle":        {solid("\x03", "KTXswizzle\x00ab01\x00"), []byte{40, 30, 0, 255}},
		"ETC1S RRR, GGG": {noisyETC1S(1, 1, 1, "\x03\x04", 1), []byte{first, second, 0, 255}},
		"RGB8":           {plain(29, schemeNone, 1, 2, 3), []byte{1, 2, 3, 255}},
		"RGBA8":          {plain(37, schemeZstandard, 1, 2, 3, 4), []byte{1, 2, 3, 4}},
	} {
		if got, err := decode(c.bytes()); err != nil || !bytes.Equal(got[0], c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	patched := func(f fixture, at int, v uint32) []byte {
		data := f.bytes()
		copy(data[at:], pack(v))
		return data
	}
	one := solid("\x03", "")
	bomb := one
	bomb.scheme, bomb.levels = schemeZstandard, [][]byte{make([]byte, 1<<20)}
	for want, data := range map[string][]byte{
		"vkFormat 145":           patched(one, 12, 145),
		"image side":             patched(one, 20, 1<<20),
		"level 0 has 16 bytes":   patched(one, 20, 5),
		"6 faces":                patched(one, 36, 6),
		"at most 1":              patched(one, 40, 2),
		"scheme 1":               patched(one, 44, 1),
		"block at pixel (0, 0)":  patched(one, len(one.bytes())-16, 0x45),
		"corrupt Zstandard":      patched(bomb, 96, 16),
		"channels [9]":           solid("\x09", "").bytes(),
		`KTXorientation "ru"`:    solid("\x03", "KTXorientation\x00ru\x00").bytes(),
		`KTXswizzle "rxba"`:      solid("\x03", "KTXswizzle\x00rxba\x00").bytes(),
		"level 0: ETC1S slice 0": patched(made["etc1s-grey.ktx2"], 20, 64),
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	data := made["etc1s-alpha.ktx2"].bytes()
	for n := range data {
		if _, err := decode(data[:n]); err == nil {
			t.Errorf("the first %d of %d bytes decode", n, len(data))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []fixture{made["uastc-zstd.ktx2"], made["etc1s-alpha.ktx2"], noisyUASTC(20, 16, 1, schemeNone), solid("\x05", "KTXswizzle\x00ab01\x00")} {
		f.Add(seed.bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil || file.Pixels() > 1<<16 {
			return
		}
		levels, err := file.Decode()
		if got := len(slices.Concat(levels...)); err == nil && got != 4*file.Pixels() {
			t.Errorf("%d bytes for %d pixels", got, file.Pixels())
		}
	})
}
