package bisect

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

const plainHeader = `{"scenario": 1, "size": [48, 48], "frames": 5}`

// stage is line 2 of each scenario: a lit wall (1), and an unlit tile (2) before it.
const stage = `{"ops": [{"op": "camera", "eye": [0, 0, 3], "target": [0, 0, 0]}, {"op": "mesh", "asset": 1, "shape": "quad"},` +
	`{"op": "material", "asset": 2}, {"op": "material", "asset": 3, "color": [1, 0, 0], "unlit": true},` +
	`{"op": "spawn", "id": 1, "mesh": 1, "material": 2, "scale": [2, 2, 1]},` +
	`{"op": "spawn", "id": 2, "mesh": 1, "material": 3, "position": [0, 0, 0.5], "scale": [0.6, 0.6, 1]}]}`

// scenarioFile writes a header, the stage and more lines, in a new folder.
func scenarioFile(t *testing.T, header string, lines ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scenario.json")
	testkit.Must(t, os.WriteFile(path, []byte(strings.Join(append([]string{header, stage}, lines...), "\n")), 0o600))
	return path
}

func at(frame int, ops ...string) string {
	return fmt.Sprintf(`{"frame": %d, "ops": [%s]}`, frame, strings.Join(ops, ", "))
}

// decoy is an op that changes no pixel.
func decoy(n int) string { return fmt.Sprintf(`{"op": "spawn", "id": %d}`, 100+n) }

func bisected(t *testing.T, good, bad string, o Options) *Report {
	t.Helper()
	r, err := Run(t.Context(), good, bad, o)
	testkit.Must(t, err)
	return r
}

// mustExplain checks the frame and the causes, each as "change subject
// GOOD's line>BAD's line", and that the scenario saved elsewhere gives BAD's
// pixels in a capture of its own, without flags.
func mustExplain(t *testing.T, good, bad string, o Options, frame int, causes ...string) *Report {
	t.Helper()
	r := bisected(t, good, bad, o)
	line := func(p *Place) int {
		if p == nil {
			return 0
		}
		return p.Line
	}
	got := mapped(r.Causes, func(c Cause) string {
		return fmt.Sprintf("%s %s %d>%d", c.Change, c.Subject, line(c.Good), line(c.Bad))
	})
	if r.Verdict != Different || *r.Frame != frame || !slices.Equal(got, causes) {
		t.Fatalf("got %q, want %q at frame %d\n%s", got, causes, frame, text(t, r))
	}
	saved := filepath.Join(t.TempDir(), "repro.json")
	testkit.Must(t, r.Save(saved))
	a, _ := captured(t, bad, o.Settings, frame)
	b, err := captured(t, saved, job.Settings{}, frame)
	testkit.Must(t, err)
	if !reflect.DeepEqual(a.PixelArtifact, b.PixelArtifact) || !reflect.DeepEqual(a.Buffers, b.Buffers) {
		t.Errorf("the saved scenario does not give BAD's frame %d", frame)
	}
	return r
}

// captured returns a frame's record, and the capture's verdict.
func captured(t *testing.T, path string, s job.Settings, frame int) (*capture.Record, error) {
	t.Helper()
	s.Validation = new(adapter.ValidationOff)
	dir := t.TempDir()
	j, err := job.Start(job.Open(path), job.Options{Settings: s, Dir: dir})
	testkit.Must(t, err)
	_, verdict := j.Capture(t.Context(), nil)
	r, err := capture.Open(dir)
	testkit.Must(t, err)
	defer r.Close()
	record, err := r.Record(frame)
	testkit.Must(t, err)
	return record, verdict
}

func text(t *testing.T, r *Report) string {
	t.Helper()
	var b strings.Builder
	testkit.Must(t, r.WriteText(&b))
	return b.String()
}

func mustSay(t *testing.T, r *Report, words string) {
	t.Helper()
	if got := text(t, r); !strings.Contains(got, words) {
		t.Errorf("%q is missing from:\n%s", words, got)
	}
}
