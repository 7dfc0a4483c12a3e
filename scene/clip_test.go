package scene

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// slide moves object 1 along x, a metre each second for two seconds.
func slide(name string) *Clip {
	return &Clip{Name: name, Channels: []Channel{{Object: 1, Node: 5, Path: PathTranslation, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 2, 0, 0}}}}
}

// playingOnce returns a scene in which one channel of object 1 plays, without a loop.
func playingOnce(t *testing.T, c Channel) *Scene {
	t.Helper()
	s := New()
	c.Object = 1
	mustApply(t, s, &Spawn{ID: 1}, &SetClip{9, &Clip{Channels: []Channel{c}}}, &Play{Asset: new(AssetID(9)), Loop: new(false)})
	return s
}

// posedAt poses s and returns object 1.
func posedAt(t *testing.T, s *Scene, time float64) *Object {
	t.Helper()
	if d, _ := new(Animator).Pose(s, time); d != nil {
		if _, err := s.Apply(d); err != nil {
			t.Fatal(err)
		}
	}
	return s.Object(1)
}

func wantNear(t *testing.T, time float64, got []float32, want ...float32) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-5 }) {
		t.Errorf("at %g s: got %v, want %v", time, got, want)
	}
}

func TestClipStepAndLinear(t *testing.T) {
	c := Channel{Path: PathWeights, Times: []float32{0.05, 0.1, 1.1}, Values: []float32{1, 0, 2, 0, 4, 1}}
	linear := playingOnce(t, c)
	c.Interpolation = Step
	stepped := playingOnce(t, c)
	for _, c := range []struct {
		time         float64
		step, linear []float32
	}{
		{0, []float32{1, 0}, []float32{1, 0}},
		{0.1, []float32{2, 0}, []float32{2, 0}}, // just short of float32(0.1)
		{0.85, []float32{2, 0}, []float32{3.5, 0.75}},
		{7, []float32{4, 1}, []float32{4, 1}},
	} {
		wantNear(t, c.time, posedAt(t, stepped, c.time).Weights, c.step...)
		wantNear(t, c.time, posedAt(t, linear, c.time).Weights, c.linear...)
	}
}

func TestClipSplineReproducesACubic(t *testing.T) {
	value := func(x float32) []float32 { return []float32{x*x*x - 2*x, x * x, 1} }
	slope := func(x float32) []float32 { return []float32{3*x*x - 2, 2 * x, 0} }
	unused := []float32{99, 99, 99}
	s := playingOnce(t, Channel{Path: PathScale, Interpolation: CubicSpline, Times: []float32{0, 0.5, 2.5},
		Values: slices.Concat(unused, value(0), slope(0), slope(0.5), value(0.5), slope(0.5), slope(2.5), value(2.5), unused)})
	for time := 0.0; time <= 2.5; time += 0.125 {
		wantNear(t, time, posedAt(t, s, time).Scale[:], value(float32(time))...)
	}
}

func TestClipRotatesTheShortWayAtAnEvenRate(t *testing.T) {
	about := func(degrees float64) []float32 {
		sin, cos := math.Sincos(degrees * math.Pi / 360)
		return []float32{0, float32(sin), 0, float32(cos)}
	}
	for end, short := range map[float64]float64{120: 120, 240: -120, 360: 0, 0.01: 0.01} {
		s := playingOnce(t, Channel{Path: PathRotation, Times: []float32{0, 1}, Values: slices.Concat(about(0), about(end))})
		for _, time := range []float64{0.25, 0.5, 0.9} {
			wantNear(t, time, posedAt(t, s, time).Rotation[:], about(short*time)...)
		}
	}
}

func TestClipSplineThroughZeroStaysARotation(t *testing.T) {
	values := make([]float32, 24)
	values[7], values[19] = 1, -1
	s := playingOnce(t, Channel{Path: PathRotation, Interpolation: CubicSpline, Times: []float32{0, 1}, Values: values})
	for _, time := range []float64{0.25, 0.5} {
		wantNear(t, time, posedAt(t, s, time).Rotation[:], 0, 0, 0, 1)
	}
}

func TestClipPlayback(t *testing.T) {
	for _, c := range []struct {
		play Play
		time float64
		want float32
	}{
		{Play{}, 10.5, 0.5},
		{Play{}, 15.5, 1.5},
		{Play{Start: new(0.0)}, 2.25, 0.25},
		{Play{Speed: new(-0.5)}, 11, 1.5},
		{Play{Speed: new(math.MaxFloat64)}, 99, 0},
		{Play{Loop: new(false)}, 15.5, 2},
		{Play{Loop: new(false)}, 9, 0},
	} {
		s := New()
		c.play.Asset = new(AssetID(9))
		if _, err := s.Apply(&Delta{Time: 10, Ops: []Op{&Spawn{ID: 1}, &SetClip{9, slide("")}, &c.play}}); err != nil {
			t.Fatal(err)
		}
		wantNear(t, c.time, posedAt(t, s, c.time).Position[:], c.want, 0, 0)
	}
}

func TestClipRefusals(t *testing.T) {
	for want, spoil := range map[string]func(*Channel){
		"out of order: keyframe 1, at 1 s": func(c *Channel) { c.Times = []float32{2, 1} },
		"is not after 2 s":                 func(c *Channel) { c.Times[0] = 2 },
		"finite time":                      func(c *Channel) { c.Times[1] = float32(math.NaN()) },
		"at least one keyframe":            func(c *Channel) { c.Times = nil },
		"need 18":                          func(c *Channel) { c.Interpolation = CubicSpline },
		"0 values":                         func(c *Channel) { c.Path, c.Values = PathWeights, nil },
		"must be finite":                   func(c *Channel) { c.Values[0] = float32(math.Inf(1)) },
		"quaternion":                       func(c *Channel) { c.Path, c.Values = PathRotation, make([]float32, 8) },
		`path is "colour"`:                 func(c *Channel) { c.Path = "colour" },
	} {
		clip := slide("")
		spoil(&clip.Channels[0])
		_, err := New().Apply(&Delta{Ops: []Op{&SetClip{9, clip}}})
		if r, ok := errors.AsType[*Rejection](err); !ok || !strings.HasPrefix(r.Message, "clip: channel 0: ") || !strings.Contains(r.Message, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
