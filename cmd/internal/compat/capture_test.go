package compat

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/check"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/bench"
	"rendercap/cmd/internal/inspect"
	"rendercap/internal/testkit"
)

const v1, v2 = "testdata/v1/", "testdata/v2/"

// captures has the number of frames in each.
var captures = map[string]int{
	v1 + "capture": 2, v1 + "baselines/first-frame": 1,
	v2 + "scenario-bundle": 2, v2 + "model-bundle": 1, v2 + "program": 2, v2 + "imported": 2,
	v2 + "baselines/bundle": 1, v2 + "baselines/shots": 2,
}

// leaves yields each string, number, boolean and null of a JSON value, by its pointer.
func leaves(t *testing.T, text []byte) iter.Seq2[jsontext.Pointer, string] {
	return func(yield func(jsontext.Pointer, string) bool) {
		dec := jsontext.NewDecoder(bytes.NewReader(text))
		for first := true; first || dec.StackDepth() > 0; first = false {
			token, err := dec.ReadToken()
			testkit.Must(t, err)
			kind, length := dec.StackIndex(dec.StackDepth())
			isKey := kind == '{' && length%2 == 1
			if !isKey && !bytes.ContainsRune([]byte("{}[]"), rune(token.Kind())) && !yield(dec.StackPointer(), token.String()) {
				return
			}
		}
	}
}

// mustHold checks that what was read from a file's lines still has each of
// their values. Readers ignore unknown keys, so a renamed one fails nothing else.
func mustHold[T any](t *testing.T, file string, read ...T) {
	t.Helper()
	f, err := os.Open(file)
	testkit.Must(t, err)
	defer f.Close()
	dec := jsontext.NewDecoder(f)
	for _, v := range read {
		written, err := dec.ReadValue()
		testkit.Must(t, err)
		again, err := json.Marshal(v)
		testkit.Must(t, err)
		kept := map[jsontext.Pointer]string{}
		for at, value := range leaves(t, again) {
			kept[at] = value
		}
		for at, value := range leaves(t, written) {
			if kept[at] != value {
				t.Errorf("%s: %s is %s, but was read as %q", file, at, value, kept[at])
			}
		}
	}
	if dec.PeekKind() != 0 {
		t.Errorf("%s: has more than the %d values read", file, len(read))
	}
}

func openCapture(t *testing.T, dir string) *capture.Reader {
	r, err := capture.Open(dir)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, r.Close()) })
	return r
}

func TestEveryValueOfACaptureIsRead(t *testing.T) {
	for dir, frames := range captures {
		r := openCapture(t, dir)
		if len(r.Frames) != frames {
			t.Errorf("%s: has the frames %v, want %d", dir, r.Frames, frames)
		}
		mustHold(t, dir+"/run.json", &r.Run)
		var deltas []*capture.Delta
		for d, err := range r.Deltas() {
			testkit.Must(t, err)
			deltas = append(deltas, d)
		}
		mustHold(t, dir+"/deltas.jsonl", deltas...)
		for _, frame := range r.Frames {
			record, err := r.Record(frame)
			testkit.Must(t, err)
			mustHold(t, fmt.Sprintf("%s/frames/%06d.json", dir, frame), record)
			mustDecode(t, r, record)
		}
	}
}

// mustDecode checks each image that the run asked for against the hash in a record.
func mustDecode(t *testing.T, r *capture.Reader, record *capture.Record) {
	t.Helper()
	for b := range adapter.AllBuffers.All() {
		if !slices.Contains(r.Run.Settings.Buffers, b.String()) {
			continue
		}
		m, err := r.Image(record, b)
		testkit.Must(t, err)
		if a, _ := record.Artifact(b); m.SHA256() != a.SHA256 {
			t.Errorf("%s of %s does not decode to the pixels that were hashed", a.Path, r.Run.Settings.Input)
		}
	}
}

func TestEveryValueOfTheOtherKindsIsRead(t *testing.T) {
	r := openCapture(t, v1+"capture")
	for frame, stem := range []string{v1 + "capture/frames/000000", v1 + "capture/frames/000001"} {
		trace, err := r.Trace(frame)
		testkit.Must(t, err)
		mustHold(t, stem+".frame-trace.json", trace)
		poses, err := r.Poses(frame)
		testkit.Must(t, err)
		mustHold(t, stem+".animation-pose.jsonl", poses...)
		effects, err := r.Effects(frame)
		testkit.Must(t, err)
		mustHold(t, stem+".fx-lifecycle.jsonl", effects...)
	}
}

func TestInspectTellsWhatACaptureShows(t *testing.T) {
	type buffers = map[string][]inspect.Sample
	for _, c := range []struct {
		dir    string
		frame  int
		pixel  [2]int
		object string
		want   buffers
	}{
		// The green quad lies 5 m before the camera.
		{v1 + "capture", 1, [2]int{12, 8}, "quad", buffers{"id": {7}, "depth": {5}, "color": {0, 255, 0, 255}}},
		// Its shader puts a parameter in blue. The position has the jitter of TAA.
		{v2 + "scenario-bundle", 1, [2]int{12, 8}, "quad", buffers{"id": {7}, "albedo": {0, 1, 0.5}, "position": {0.194, -0.086, 0}}},
		{v2 + "model-bundle", 0, [2]int{12, 8}, "panel", buffers{"id": {1}}},
		{v2 + "imported", 1002, [2]int{2, 0}, "wheel", buffers{"id": {13}, "depth": {1}, "color": {255, 128, 0, 255}}},
	} {
		report, err := inspect.Path(c.dir, inspect.Options{Frame: &c.frame, Pixel: &c.pixel})
		testkit.Must(t, err)
		if p := report.Frame.Picked; p == nil || p.Object.Name != c.object {
			t.Errorf("%s: picked %+v, want %q", c.dir, p, c.object)
		}
		near := func(a, b inspect.Sample) bool { return math.Abs(float64(a-b)) < 1e-3 }
		for name, want := range c.want {
			if got := report.Frame.Pixel.Buffers[name]; !slices.EqualFunc(got, want, near) {
				t.Errorf("%s: %s is %v, want %v", c.dir, name, got, want)
			}
		}
	}
}

func TestAProgramsCaptureHasItsDraw(t *testing.T) {
	report, err := inspect.Path(v2+"program", inspect.Options{})
	testkit.Must(t, err)
	p := report.Frame.Program
	if p == nil || len(p.Commands) != 1 || len(p.Pipelines) != 1 {
		t.Fatalf("got %+v, want one draw", p)
	}
	// A cube has 12 triangles.
	if c := p.Commands[0]; c.Counts["vertices"] != 36 || c.Pipeline != p.Pipelines[0].Key || p.Pipelines[0].State["raster.cull"] != "back" {
		t.Errorf("got %+v", p)
	}
}

func TestEveryCapturePassesCheckAndDiff(t *testing.T) {
	for _, path := range append(slices.Collect(maps.Keys(captures)), v1+"capture/engine_native") {
		report, err := check.Path(path, check.Options{})
		testkit.Must(t, err)
		if !report.OK(false) {
			t.Errorf("%s: %s", path, report.Objection(false))
		}
	}
	for dir, frames := range captures {
		report, err := diff.Compare(t.Context(), dir, dir, diff.Options{})
		testkit.Must(t, err)
		if report.Verdict != diff.Identical || report.FramesCompared != frames {
			t.Errorf("%s: %s", dir, report.Summary)
		}
	}
}

func TestABenchBaselineIsReadWhole(t *testing.T) {
	for _, path := range []string{v1 + "bench.json", v2 + "bench.json"} {
		base, err := bench.ReadReport(path)
		testkit.Must(t, err)
		mustHold(t, path, base)

		slower := *base
		slower.FPS /= 2
		testkit.Must(t, slower.Compare(base, 10))
		if c := slower.Baseline.Changes[0]; c.Figure != "fps" || c.Percent != -50 {
			t.Errorf("%s: half the speed gave %+v", path, c)
		}
	}
}
