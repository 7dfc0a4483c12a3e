package compat

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/check"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/bench"
	"rendercap/internal/testkit"
)

const v1 = "testdata/v1/"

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

func openCapture(t *testing.T) *capture.Reader {
	r, err := capture.Open(v1 + "capture")
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, r.Close()) })
	return r
}

func TestEveryValueOfACaptureIsRead(t *testing.T) {
	r := openCapture(t)
	mustHold(t, v1+"capture/run.json", &r.Run)
	var deltas []*capture.Delta
	for d, err := range r.Deltas() {
		testkit.Must(t, err)
		deltas = append(deltas, d)
	}
	mustHold(t, v1+"capture/deltas.jsonl", deltas...)

	for frame, stem := range []string{v1 + "capture/frames/000000", v1 + "capture/frames/000001"} {
		record, err := r.Record(frame)
		testkit.Must(t, err)
		mustHold(t, stem+".json", record)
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

func TestACapturesImagesShowItsScene(t *testing.T) {
	r := openCapture(t)
	record, err := r.Record(1)
	testkit.Must(t, err)
	centre := map[adapter.Buffer][]byte{}
	for b := range adapter.Buffers(adapter.Color, adapter.HDR, adapter.Depth, adapter.Normal, adapter.Motion, adapter.ID).All() {
		m, err := r.Image(record, b)
		testkit.Must(t, err)
		if a, _ := record.Artifact(b); m.SHA256() != a.SHA256 {
			t.Errorf("%s no longer decodes to the pixels that were hashed", a.Path)
		}
		centre[b] = m.Pixels[(8*24+12)*len(m.Pixels)/(24*16):]
	}
	// The green quad, object 7, lies 5 m before the camera.
	id := binary.LittleEndian.Uint32(centre[adapter.ID])
	depth := float64(math.Float32frombits(binary.LittleEndian.Uint32(centre[adapter.Depth])))
	if color := [4]byte(centre[adapter.Color]); id != 7 || math.Abs(depth-5) > 1e-3 || color != [4]byte{0, 255, 0, 255} {
		t.Errorf("the centre has id %d, depth %g and colour %v", id, depth, color)
	}
}

func TestACaptureAndItsExportPassCheckAndDiff(t *testing.T) {
	for _, path := range []string{"capture", "capture/engine_native", "baselines/first-frame"} {
		report, err := check.Path(v1+path, check.Options{})
		testkit.Must(t, err)
		if !report.OK(false) {
			t.Errorf("%s: %s", path, report.Objection(false))
		}
	}
	report, err := diff.Compare(t.Context(), v1+"capture", v1+"capture", diff.Options{})
	testkit.Must(t, err)
	if report.Verdict != diff.Identical || report.FramesCompared != 2 {
		t.Error(report.Summary)
	}
}

func TestABenchBaselineIsReadWhole(t *testing.T) {
	base, err := bench.ReadReport(v1 + "bench.json")
	testkit.Must(t, err)
	mustHold(t, v1+"bench.json", base)

	slower := *base
	slower.FPS /= 2
	testkit.Must(t, slower.Compare(base, 10))
	if c := slower.Baseline.Changes[0]; c.Figure != "fps" || c.Percent != -50 {
		t.Errorf("half the speed gave %+v", c)
	}
}
