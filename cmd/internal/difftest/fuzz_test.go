package difftest

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/capture/check"
	"rendercap/capture/diff"
	"rendercap/capture/layout"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// tinyCapture captures a scenario at 8x8.
func tinyCapture(t testing.TB, scenario string, s job.Settings) string {
	input := filepath.Join(t.TempDir(), "s.json")
	testkit.Must(t, os.WriteFile(input, []byte(scenario), 0o644))
	s.Size, s.Validation = &job.Size{8, 8}, new(adapter.ValidationOff)
	var host job.Host
	o := job.Options{Settings: s, Host: &host, Dir: t.TempDir()}
	j, err := job.Start(job.Open(input), o)
	testkit.Must(t, err)
	_, err = j.Capture(t.Context(), nil)
	testkit.Must(t, err)
	_, err = host.Close()
	testkit.Must(t, err)
	return o.Dir
}

// FuzzCapture damages one document of a capture, by edits and by splicing bytes
// into it. Whatever diff and check then make of it, they can report.
func FuzzCapture(f *testing.F) {
	const scenario = `{"scenario":1,"frames":3}` + testkit.EveryOp
	settings := job.Settings{Kinds: &[]string{layout.KindFrameTrace, layout.KindAnimationPose, layout.KindFXLifecycle}}
	a := tinyCapture(f, scenario, settings)
	b := tinyCapture(f, strings.Replace(scenario, `"speed":1`, `"speed":2,"start":-1`, 1), settings)
	names := []string{
		"run.json", "deltas.jsonl", "frames/000001.json", "frames/000001.frame-trace.json",
		"frames/000001.animation-pose.jsonl", "frames/000001.fx-lifecycle.jsonl",
	}
	for i := range names {
		f.Add(uint8(i), []byte{0, 20, 0, 12}, uint16(0), "")
	}
	f.Fuzz(func(t *testing.T, file uint8, edits []byte, at uint16, splice string) {
		testkit.Damage(t, filepath.Join(b, names[int(file)%len(names)]), edits, int(at), splice)
		if r, err := check.Path(b, check.Options{}); err == nil {
			testkit.Must(t, r.Write(io.Discard, check.Format{JSON: true}))
		}
		if r, err := diff.Compare(t.Context(), a, b, diff.Options{NoFLIP: true}); err == nil {
			testkit.Must(t, r.WriteText(io.Discard))
			testkit.Must(t, r.WriteJSON(io.Discard))
			if at%16 == 0 { // it costs more than all the rest
				testkit.Must(t, r.WriteHTML(io.Discard))
			}
		}
	})
}
