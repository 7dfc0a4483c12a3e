package compat

import (
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/suite"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/scenario"
	"rendercap/scene/tilefile"
)

// play draws the five frames of a scenario, whose one bad delta declares itself.
func play(t *testing.T, name string) *renderer.Renderer {
	src, err := scenario.Open(v1+name, scenario.Options{})
	testkit.Must(t, err)
	defer src.Close()
	r, err := renderer.New(null.New(), renderer.Options{Output: adapter.Output{Width: 24, Height: 16}, FPS: 4, GlyphSlots: 4})
	testkit.Must(t, err)
	t.Cleanup(func() {
		_, err := r.Close()
		testkit.Must(t, err)
	})
	testkit.Must(t, r.Run(t.Context(), src, 5, nil))
	if _, _, err := src.Read(); !errors.Is(err, io.EOF) {
		t.Errorf("%s does not end with its last frame: %v", name, err)
	}
	return r
}

func TestAScenarioAndItsRecordingMeanWhatTheyDid(t *testing.T) {
	for name, applied := range map[string]uint64{"every-op.json": 6, "recording.json": 7} {
		r := play(t, name)
		s := r.Scene()
		bound, layers := s.Bound()
		if s.Version() != applied || bound != 200 || len(layers) != 2 {
			t.Fatalf("%s: version %d, with %d layers of tile scene %d", name, s.Version(), len(layers), bound)
		}
		for _, c := range []struct {
			what      string
			got, want any
		}{
			{"the quad", s.Object(7).Position, mgl32.Vec3{0.25, 0, 0}},
			{"the model, half way through its clip", s.Object(3).Position, mgl32.Vec3{1.5, 0.5, 0}},
			{"the model's node", s.Object(1000300000).Name, "triangle"},
			{"the cleared and the removed are gone", s.Object(99) == nil && s.Object(8) == nil && s.Asset(4) == nil, true},
			{"the emitter's rate", float64(s.Object(9).Emitter.Rate), 16.0},
			{"the environment's rotation", s.Environment().Rotation, float32(90)},
			{"the banks", len(s.Resident()), 1},
			{"the bank's slot", s.Resident()[0].Slot, 2},
			{"the label is hidden", layers[1].Hidden, true},
			{"the time, two slowed frames after 10", r.Time(), 10.25},
		} {
			if c.got != c.want {
				t.Errorf("%s: %s: got %v, want %v", name, c.what, c.got, c.want)
			}
		}
	}
}

func TestATileFileHoldsWhatItWasMadeFrom(t *testing.T) {
	text, err := os.ReadFile(v1 + "map.json")
	testkit.Must(t, err)
	var want scene.TileScene
	testkit.Must(t, json.Unmarshal(text, &want, json.RejectUnknownMembers(true)))
	data, err := os.ReadFile(v1 + "map.tiles")
	testkit.Must(t, err)
	got, err := tilefile.Decode(data)
	testkit.Must(t, err)
	if len(got.Layers) != 2 || !reflect.DeepEqual(got.Layers, want.Layers) {
		t.Errorf("got %+v, want %+v", got.Layers, want.Layers)
	}
}

// The rendered baselines have no pixels. They hold the scene's hash, the draws and
// the pipeline keys, so a change to any of them would fail every user's baselines.
func TestASuiteStillMatchesItsBaselines(t *testing.T) {
	for dir, cases := range map[string][]string{v1: {"first-frame"}, v2: {"bundle", "shots"}} {
		s, err := suite.Load(dir+"suite.json", "", "")
		testkit.Must(t, err)
		report, err := s.Run(t.Context(), suite.Options{Output: t.TempDir(), Cases: cases, Machine: job.Settings{Adapter: new("null")}})
		testkit.Must(t, err)
		if len(report.Cases) != len(cases) || slices.ContainsFunc(report.Cases, func(r suite.Result) bool { return r.Status != suite.Passed }) {
			t.Errorf("%s: got %v", dir, report.Cases)
		}
	}
}

func TestASuitesCommandIsReadAsOne(t *testing.T) {
	s, err := suite.Load(v2+"suite.json", "", "")
	testkit.Must(t, err)
	_, err = s.Run(t.Context(), suite.Options{Output: t.TempDir(), Cases: []string{"vkcube"}})
	if err == nil || !strings.Contains(err.Error(), "--allow-commands") {
		t.Errorf("got %v, want a refusal of the command", err)
	}
}
