package envmap

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/codec/exr"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// OpenImageIO writes rows under 8 pixels flat, and wider ones run-length.
func TestRadianceAgreesWithOpenImageIO(t *testing.T) {
	dir := t.TempDir()
	const script = "--pattern noise:type=uniform:min=0:max=9 300x6 3 --powc 4 --fill:color=0.5,2,0 200x2+20+1 --dup" +
		" -o runs.hdr --cut 7x6+0+0 -o flat.hdr -i runs.hdr -d float -o runs.exr -i flat.hdr -o flat.exr"
	cmd := exec.CommandContext(t.Context(), "oiiotool", strings.Fields(script)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("oiiotool: %v\n%s", err, out)
	}
	read := func(name string) *scene.EnvironmentMap {
		data, err := os.ReadFile(filepath.Join(dir, name))
		testkit.Must(t, err)
		m, err := Decode(data)
		testkit.Must(t, err)
		return m
	}
	for name, width := range map[string]int{"flat": 7, "runs": 300} {
		got, want := read(name+".hdr"), read(name+".exr")
		if got.Width != width || got.Height != 6 || slices.Max(got.Pixels) < 100 || !slices.Equal(got.Pixels, want.Pixels) {
			t.Errorf("%s: %dx%d, starting %v, want %v", name, got.Width, got.Height, got.Pixels[:6], want.Pixels[:6])
		}
	}
}

func TestEXRChannels(t *testing.T) {
	inf, six := float32(math.Inf(1)), []float32{1, 2, 3, 4, 5, 6}
	for _, c := range []struct {
		names         string
		samples, want []float32
		fault         string
	}{
		{"R G B A", []float32{1, -2, 3, 0.5}, []float32{1, 0, 3}, ""},
		{"Y", []float32{4}, []float32{4, 4, 4}, ""},
		{"R G", []float32{1, 2}, nil, "has G, R"},
		{"Z", []float32{1}, nil, "has Z"},
		{"R G B", []float32{inf, float32(math.NaN()), -inf}, []float32{65504, 0, 0}, ""},
		{"R G B", []float32{inf, 1e6, 3}, []float32{1e6, 1e6, 3}, ""},
		{"Y RY BY", []float32{1, 2, 3}, nil, "has BY, RY, Y"},
		{"sky.Y sky.A", []float32{4, 1}, []float32{4, 4, 4}, ""},
		{"N.X N.Y N.Z", []float32{1, 2, 3}, nil, "has N.X, N.Y, N.Z"},
		{"A.R A.G A.B R G B", six, six[3:], ""},
		{"N.X N.Y N.Z sky.R sky.G sky.B", six, six[3:], ""},
		{"V.AO.R V.AO.G V.AO.B V.Combined.R V.Combined.G V.Combined.B", six, six[3:], ""},
		{"A.Combined.R A.Combined.G A.Combined.B Composite.Combined.R Composite.Combined.G Composite.Combined.B", six, six[3:], ""},
		{"day.R day.G day.B night.R night.G night.B", six, nil, `"day" "night"`},
	} {
		var channels []exr.Channel
		for i, name := range strings.Fields(c.names) {
			channels = append(channels, exr.Channel{Name: name, Type: exr.Float, Offset: 4 * i})
		}
		pixel, err := binary.Append(nil, binary.LittleEndian, c.samples)
		testkit.Must(t, err)
		var file bytes.Buffer
		testkit.Must(t, new(exr.Encoder).Encode(&file, 1, 1, len(pixel), pixel, channels))
		m, err := Decode(file.Bytes())
		if c.fault != "" {
			if err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Errorf("%s: got %v, want %q", c.names, err, c.fault)
			}
		} else if err != nil || !slices.Equal(m.Pixels, c.want) {
			t.Errorf("%s: got %v, %v, want %v", c.names, m, err, c.want)
		}
	}
}

func TestOtherFormatsAreRefused(t *testing.T) {
	if _, err := Decode([]byte("\x89PNG")); err == nil || !strings.Contains(err.Error(), "Radiance .hdr") {
		t.Errorf("got %v", err)
	}
}
