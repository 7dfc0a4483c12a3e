package exr

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/codec/half"
	"rendercap/internal/testkit"
)

const stride = 12

var mixed = []Channel{{"id", Uint, 0}, {"Z", Float, 4}, {"R", Half, 8}, {"G", Half, 10}, {"B", Half, Zero}}

// disc returns pixels in the layout of mixed: a noisy disc on a flat ground.
// Its floats fit the 24 bits that PXR24 keeps.
func disc(width, height, radius int) (pixels []byte) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range width * height {
		x, y := i%width-width/2, i/width-height/2
		id, z, r := uint32(0xfffffffe), float32(1.5), uint16(0x3800)
		if x*x+y*y < radius*radius {
			id, z, r = 7, 2+float32(x*x+y*y)/1e5, uint16(rng.IntN(0x7c00))
		}
		pixels = le.AppendUint32(le.AppendUint32(pixels, id), math.Float32bits(z)&^0xff)
		pixels = le.AppendUint16(le.AppendUint16(pixels, r), r/2)
	}
	return pixels
}

func encode(t testing.TB, width, height, stride int, pixels []byte, channels []Channel) []byte {
	t.Helper()
	var file bytes.Buffer
	testkit.Must(t, new(Encoder).Encode(&file, width, height, stride, pixels, channels))
	return file.Bytes()
}

func decode(t *testing.T, file []byte) *Image {
	t.Helper()
	m, err := Decode(file)
	testkit.Must(t, err)
	return m
}

// run runs a command in a folder where file is in.exr, and returns what it
// printed and the out.exr it wrote, if any.
func run(t testing.TB, file []byte, command string) (printed string, written []byte) {
	t.Helper()
	words := strings.Fields(command)
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(cmd.Dir, "in.exr"), file, 0o600))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	if slices.Contains(words, "out.exr") {
		written, err = os.ReadFile(filepath.Join(cmd.Dir, "out.exr"))
		testkit.Must(t, err)
	}
	return string(out), written
}

func wantPixels(t *testing.T, m *Image, stride int, pixels []byte, channels []Channel) {
	t.Helper()
	for _, c := range channels {
		size := c.Type.Size()
		want := make([]byte, len(pixels)/stride*size)
		for i := 0; c.Offset != Zero && i < len(pixels)/stride; i++ {
			copy(want[i*size:][:size], pixels[i*stride+c.Offset:])
		}
		if p := m.Plane(c.Name); p == nil || p.Type != c.Type || !bytes.Equal(p.Data, want) {
			t.Errorf("channel %s of %dx%d pixels changed", c.Name, m.Width, m.Height)
		}
	}
}

func TestOtherToolsReadEachChannelByName(t *testing.T) {
	pixel := le.AppendUint32(le.AppendUint32(nil, 42), math.Float32bits(3.5))
	pixel = le.AppendUint16(le.AppendUint16(pixel, half.FromFloat32(0.25)), half.FromFloat32(-2))
	file := encode(t, 40, 20, stride, bytes.Repeat(pixel, 800), mixed)
	for command, wants := range map[string][]string{
		"exrheader in.exr":                          {"B, 16-bit floating", "Z, 32-bit floating", "id, 32-bit unsigned", "zip, multi-scanline", "(0 0) - (39 19)"},
		"oiiotool in.exr --ch Z,G,B,R --printstats": {"Constant Color: 3.500000 -2.000000 0.000000 0.250000"},
	} {
		printed, _ := run(t, file, command)
		for _, want := range wants {
			if !strings.Contains(printed, want) {
				t.Errorf("%s does not say %q:\n%s", command, want, printed)
			}
		}
	}
	m := decode(t, file)
	if m.Plane("G").Float32s()[799] != -2 || m.Plane("id").Uint32s()[0] != 42 || m.Plane("Z").Uint32s()[0] != 3 || m.Plane("A") != nil {
		t.Error("the samples convert wrongly")
	}
}

func TestRoundTripsWithOneEncoder(t *testing.T) {
	var e Encoder
	for _, size := range [][2]int{{700, 50}, {1, 1}, {1, 33}, {129, 16}} {
		var file bytes.Buffer
		pixels := disc(size[0], size[1], 20)
		testkit.Must(t, e.Encode(&file, size[0], size[1], stride, pixels, mixed))
		wantPixels(t, decode(t, file.Bytes()), stride, pixels, mixed)
		if n := testing.AllocsPerRun(1, func() { _ = e.Encode(io.Discard, size[0], size[1], stride, pixels, mixed) }); n != 0 {
			t.Errorf("%v allocations for each image", n)
		}
	}
}

func TestReadsWhatOpenEXRWrites(t *testing.T) {
	pixels := disc(1101, 75, 900) // over 2^14 values in a chunk of PIZ, and fewer in a tile
	file := encode(t, 1101, 75, stride, pixels, mixed)
	for _, name := range []string{"none", "rle", "zip", "piz", "pxr24"} {
		t.Run("tiled "+name, func(t *testing.T) {
			_, out := run(t, file, "exrmaketiled -m -t 50 31 -z "+name+" in.exr out.exr")
			wantPixels(t, decode(t, out), stride, pixels, mixed)
		})
	}
	// Only halves: oiiotool would widen them beside a float channel.
	file = encode(t, 1101, 75, stride, pixels, mixed[2:])
	for _, name := range []string{"none", "rle", "zips", "zip", "piz", "pxr24"} {
		t.Run("scanline "+name, func(t *testing.T) {
			_, out := run(t, file, "oiiotool in.exr --compression "+name+" -o out.exr")
			wantPixels(t, decode(t, out), stride, pixels, mixed[2:])
		})
	}
}

func TestDataWindowIsPlacedInTheDisplayWindow(t *testing.T) {
	_, file := run(t, nil, "oiiotool --pattern fill:left=1:right=3 3x2 1 --origin -2+2 --fullsize 3x2-1+1 -d float -o out.exr")
	got := decode(t, file).Planes[0].Float32s()
	if want := []float32{0, 0, 0, 2, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOtherKindsAreRefusedByName(t *testing.T) {
	file := encode(t, 8, 8, stride, disc(8, 8, 2), mixed[2:])
	_, parts := run(t, file, "oiiotool in.exr --dup --siappend -o out.exr")
	deep := bytes.Clone(file)
	deep[5] |= 8
	const zipped = "compression\x00\x01\x00\x00\x00\x03"
	htj2k := bytes.Replace(file, []byte(zipped), []byte(zipped[:len(zipped)-1]+"\x0a"), 1)
	for want, out := range map[string][]byte{"multi-part": parts, "deep": deep, "HTJ2K": htj2k} {
		if _, err := Decode(out); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestDamageNeverPanics(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	source := encode(t, 64, 40, stride, disc(64, 40, 3), mixed)
	for _, name := range []string{"rle", "zip", "piz", "pxr24", "b44a", "dwaa"} {
		_, file := run(t, source, "exrmaketiled -z "+name+" in.exr out.exr")
		for range 500 {
			if n := rng.IntN(len(file)); !fails(file[:n]) {
				t.Fatalf("%s: accepted %d bytes of %d", name, n, len(file))
			}
			damaged := bytes.Clone(file)
			damaged[rng.IntN(len(file))] ^= 1 << rng.IntN(8)
			fails(damaged)
		}
	}
}

func fails(file []byte) bool {
	_, err := Decode(file)
	return err != nil
}

func TestBadChannelsAreRefused(t *testing.T) {
	for _, channels := range [][]Channel{nil, {{"", Half, 0}}, {{"R", Float, 2}}, {{"R", 3, 0}}, {{"R", Half, 0}, {"R", Half, 2}}} {
		if new(Encoder).Encode(io.Discard, 1, 1, 4, make([]byte, 4), channels) == nil {
			t.Errorf("accepted %v", channels)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	pixels := disc(1280, 720, 240)
	for name, channels := range map[string][]Channel{"id": mixed[:1], "depth": mixed[1:2], "normal": mixed[2:]} {
		b.Run(name, func(b *testing.B) {
			var e Encoder
			for b.Loop() {
				testkit.Must(b, e.Encode(io.Discard, 1280, 720, stride, pixels, channels))
			}
			b.ReportMetric(float64(len(e.file)), "bytes/file")
		})
	}
}
