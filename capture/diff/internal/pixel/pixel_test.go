package pixel

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/codec/half"
	"rendercap/scene"
)

// row makes an image of one row.
func row[T byte | uint16 | uint32 | float32](channels int, samples ...T) *capture.Image {
	pixels, _ := binary.Append(nil, binary.LittleEndian, samples) // these types always encode
	return &capture.Image{Width: len(samples) / channels, Height: 1, Pixels: pixels}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestColor(t *testing.T) {
	const width, height = 2*span + 2, bandRows + 1
	a := &capture.Image{Width: width, Height: height, Pixels: make([]byte, width*height*4)}
	b := &capture.Image{Width: width, Height: height, Pixels: slices.Clone(a.Pixels)}
	if s := Compare(Input{A: a, B: b}); !s.Within || s.Changed != 0 || s.PSNR != 0 {
		t.Errorf("equal images: %+v", s)
	}
	a.Pixels[(width+5)*4], b.Pixels[len(b.Pixels)-1] = 3, 4
	s := Compare(Input{A: a, B: b, Limit: Limit{Color: 3}})
	const samples = width * height * 4
	want := []Pair{{Changed: 2, Beyond: 1, Bounds: image.Rect(5, 1, width, height)}}
	if s.Within || !slices.Equal(s.Pairs, want) || !near(s.Mean, 7.0/255/samples) || !near(s.Max, 4.0/255) ||
		!near(s.PSNR, 10*math.Log10(255*255*samples/25.0)) {
		t.Errorf("got %+v", s)
	}
	if !Compare(Input{A: a, B: b, Limit: Limit{Color: 3, Ratio: 1.0 / (width * height)}}).Within {
		t.Error("a ratio that is just met is not within")
	}
}

func TestFloats(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		a, b            float32
		changed, beyond int
		largest         float64
	}{
		{nan, -nan, 0, 0, 0}, {inf, inf, 0, 0, 0}, {0, float32(math.Copysign(0, -1)), 0, 0, 0},
		{nan, 1, 1, 1, 1}, {5, inf, 1, 1, 1}, {inf, -inf, 1, 1, 1}, {inf, nan, 1, 1, 1},
		{0, 0.125, 1, 0, 0.125}, {0, 0.25, 1, 1, 0.25}, {64, 56, 1, 0, 8}, {64, 48, 1, 1, 16},
	} {
		for buffer, images := range map[adapter.Buffer][2]*capture.Image{
			adapter.Depth:  {row(1, c.a), row(1, c.b)},
			adapter.Motion: {row(2, 0, c.a), row(2, 0, c.b)},
			adapter.Normal: {row(3, 0, 0, half.FromFloat32(c.a)), row(3, 0, 0, half.FromFloat32(c.b))},
			adapter.HDR:    {row(4, 0, 0, 0, half.FromFloat32(c.a)), row(4, 0, 0, 0, half.FromFloat32(c.b))},
		} {
			s := Compare(Input{Buffer: buffer, A: images[0], B: images[1], Limit: Limit{Float: 0.125}})
			if s.Changed != c.changed || s.Beyond != c.beyond || s.Max != c.largest || !finite(math.Abs(s.Mean+s.PSNR)) {
				t.Errorf("%s, %v and %v: %+v", buffer, c.a, c.b, s)
			}
		}
	}
}

func TestObjectLimits(t *testing.T) {
	a, b := row[uint32](1, 7, 7, 7, 8, 0, 0, 0, 0), row[uint32](1, 7, 7, 8, 8, 0, 0, 0, 9)
	for _, c := range []struct {
		general Limit
		objects map[scene.ObjectID]Limit
		want    bool
	}{
		{Limit{Color: 255, Float: math.Inf(1)}, nil, false},
		{Limit{Ratio: 0.25}, nil, true},
		{Limit{Ratio: 1}, map[scene.ObjectID]Limit{9: {}}, false},
		{Limit{}, map[scene.ObjectID]Limit{8: {Ratio: 0.5}}, false},
		{Limit{}, map[scene.ObjectID]Limit{7: {}, 8: {Ratio: 0.5}, 9: {Ratio: 1}}, true},
		{Limit{}, map[scene.ObjectID]Limit{7: {}, 8: {Ratio: 0.4}, 9: {Ratio: 1}}, false},
	} {
		for _, sides := range [][2]*capture.Image{{a, b}, {b, a}} {
			in := Input{Buffer: adapter.ID, A: sides[0], B: sides[1], IDsA: sides[0], IDsB: sides[1], Limit: c.general, Objects: c.objects}
			if s := Compare(in); s.Within != c.want {
				t.Errorf("%v and %v: %+v", c.general, c.objects, s)
			}
		}
	}
	s := Compare(Input{A: row[uint32](1, 5, 0, 5, 5, 5, 0, 0, 0), B: row(1, make([]uint32, 8)...), IDsA: a, IDsB: b,
		Objects: map[scene.ObjectID]Limit{8: {Color: 5}}})
	want := []Pair{
		{0, 0, 1, 1, image.Rect(4, 0, 5, 1)}, {7, 7, 1, 1, image.Rect(0, 0, 1, 1)},
		{7, 8, 1, 0, image.Rect(2, 0, 3, 1)}, {8, 8, 1, 0, image.Rect(3, 0, 4, 1)},
	}
	if !slices.Equal(s.Pairs, want) {
		t.Errorf("got %v, want %v", s.Pairs, want)
	}
}
