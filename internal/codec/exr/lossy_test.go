package exr

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/codec/half"
	"rendercap/internal/limit"
	"rendercap/internal/testkit"
)

// layered has channels of each of DWA's schemes in each type that it allows,
// and layers whose order by name is not that of their channels.
func layered(t *testing.T, width, height int) []byte {
	t.Helper()
	channels := []Channel{
		{"R", Half, 0}, {"G", Half, 0}, {"B", Half, 0}, {"A", Half, 0}, {"Y", Half, 0}, {"Z", Float, 0}, {"id", Uint, 0}, {"u", Half, 0},
		{"Albedo.R", Float, 0}, {"Albedo.G", Float, 0}, {"Albedo.B", Float, 0}, {"Albedo.A", Float, 0}, {"Lone.G", Float, 0}, {"Lone.A", Uint, 0},
	}
	var pixels []byte
	for i := range width * height {
		x, y := float64(i%width), float64(i/width)
		for c := range channels {
			channels[c].Offset = 4 * c
			v := float32(math.Exp(3*math.Sin(x/9+float64(c))*math.Cos(y/13)) - 0.2)
			if x > 50 && y < 20 {
				v = float32(c)
			}
			bits := math.Float32bits(v)
			if channels[c].Type == Half {
				bits = uint32(half.FromFloat32(v))
			}
			pixels = le.AppendUint32(pixels, bits)
		}
	}
	return encode(t, width, height, 4*len(channels), pixels, channels)
}

// wantAsOpenEXR compares our reading of a lossy file with OpenEXR's. Its own
// transforms round differently on different processors, so under DWA a sample
// in a hundred may be a step off before the curve, which is up to 1% after it.
func wantAsOpenEXR(t *testing.T, file []byte, isDWA bool) {
	t.Helper()
	_, plain := run(t, file, "exrmaketiled -z none in.exr out.exr")
	got, want := decode(t, file), decode(t, plain)
	for i, p := range want.Planes {
		if bytes.Equal(got.Planes[i].Data, p.Data) {
			continue
		}
		if _, base := SplitName(p.Name); !isDWA || !strings.ContainsAny(base, "RGBY") {
			t.Errorf("channel %s differs", p.Name)
		}
		ours, off := got.Planes[i].Float32s(), 0
		for at, v := range p.Float32s() {
			if ours[at] == v {
				continue
			}
			if off++; !(math.Abs(float64(ours[at]-v)) <= 0.01*math.Abs(float64(v))+1e-6) {
				t.Fatalf("sample %d of %s is %v, want %v", at, p.Name, ours[at], v)
			}
		}
		if off > len(ours)/100 {
			t.Errorf("%d of %d samples of %s differ", off, len(ours), p.Name)
		}
	}
}

func TestLossyFilesReadAsInOpenEXR(t *testing.T) {
	source := layered(t, 75, 270)
	perceptual := bytes.Clone(source)
	for _, name := range []string{"Y", "R"} {
		perceptual[bytes.Index(source, []byte("\x00"+name+"\x00\x01\x00\x00\x00"))+7] = 1
	}
	for _, name := range []string{"b44", "b44a", "dwaa", "dwab"} {
		for form, c := range map[string]struct {
			source  []byte
			command string
		}{
			"tiles":       {source, "exrmaketiled -m -t 50 31 -z " + name + " in.exr out.exr"},
			"perceptual":  {perceptual, "exrmaketiled -z " + name + " in.exr out.exr"},
			"half lines":  {source, "oiiotool in.exr --ch R,G,B,A,Y,u --origin -3+5 --fullpixels -d half --compression " + name + " -o out.exr"},
			"mixed lines": {source, "oiiotool in.exr --compression " + name + " -o out.exr"},
		} {
			t.Run(name+" "+form, func(t *testing.T) {
				_, file := run(t, c.source, c.command)
				headers, err := open(file)
				testkit.Must(t, err)
				if got := headers[0].compression.String(); !strings.EqualFold(got, name) {
					t.Fatalf("the tool wrote %s", got)
				}
				wantAsOpenEXR(t, file, strings.HasPrefix(name, "dwa"))
			})
		}
	}
}

func TestDWACountsAreWeighed(t *testing.T) {
	_, file := run(t, layered(t, 64, 32), "exrmaketiled -z dwaa in.exr out.exr")
	headers, err := open(file)
	testkit.Must(t, err)
	counts := int(le.Uint64(headers[0].offsets)) + 20
	for _, field := range []int{0, 2, 3, 4, 5, 6, 8, 9, 10} { // the others repeat what the header says
		for _, v := range []uint64{1 << 40, 1 << 63} {
			damaged := bytes.Clone(file)
			le.PutUint64(damaged[counts+8*field:], v)
			if !fails(damaged) {
				t.Errorf("accepted %#x as count %d", v, field)
			}
		}
	}
}

func TestEveryPartIsRead(t *testing.T) {
	pixels := disc(70, 40, 9)
	_, tiled := run(t, encode(t, 70, 40, stride, pixels, mixed), "exrmaketiled -m -t 16 16 -z piz in.exr out.exr")
	_, file := run(t, tiled, "exrmultipart -combine -i in.exr:0::near in.exr:0::far -o out.exr")
	whole, err := DecodeWhole(file)
	testkit.Must(t, err)
	wantPixels(t, whole, stride, pixels, mixed)
	far := slices.Clone(mixed)
	for i := range far {
		far[i].Name = "far/" + far[i].Name
	}
	wantPixels(t, whole, stride, pixels, far)

	one, err := DecodePart(file, 1, []string{"Z"})
	testkit.Must(t, err)
	if wantPixels(t, one, stride, pixels, mixed[1:2]); len(one.Planes) != 1 {
		t.Errorf("got the channels %v, want Z", one.Names())
	}
	testkit.Lower(t, &limit.FileBytes, 70*40*20) // room for one part
	if _, err := DecodeWhole(file); err == nil {
		t.Error("the parts were not weighed together")
	}
}
