package suite

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// rig runs a suite of the one case a, whose input is a.json in dir.
type rig struct {
	t        *testing.T
	dir, out string
	flags    []string
	machine  job.Settings
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, dir: t.TempDir(), out: t.TempDir()}
	r.draw(quad(1))
	return r
}

func (r *rig) draw(scenario string) { write(r.t, filepath.Join(r.dir, "a.json"), scenario) }

func (r *rig) baseline(name string) string { return filepath.Join(r.dir, "baselines/a", name) }

func (r *rig) suite() *Suite {
	flags := strings.ReplaceAll(fmt.Sprintf("%q", r.flags), " ", ",")
	return load(r.t, r.dir, `{"suite":1,"name":"<s> & \"t\"","cases":[{"name":"a","input":"a.json","flags":`+flags+`}]}`)
}

// run wants a status, and a message with each of the words.
func (r *rig) run(update bool, want Status, words ...string) Result {
	r.t.Helper()
	report, err := r.suite().Run(r.t.Context(), Options{Output: r.out, Update: update, Machine: r.machine})
	testkit.Must(r.t, err)
	expect(r.t, report, r.out, want == Passed || want == Updated, want)
	for _, word := range words {
		if message := report.Cases[0].Message; !strings.Contains(message, word) {
			r.t.Errorf("%q lacks %q", message, word)
		}
	}
	return report.Cases[0]
}

func TestAChangeInWhatIsRecordedFailsUntilUpdated(t *testing.T) {
	plain := []string{"--aa=taa", "--frames=3", "--validation=off"}
	export := append(slices.Clip(plain), "--export=engine-native")
	for word, c := range map[string]struct {
		base []string
		more string
	}{
		"depth":        {plain, "--buffers=color,id,depth"},
		"frame-trace":  {plain, "--kinds=frame-trace"},
		"fx-lifecycle": {plain, "--kinds=fx-lifecycle"}, // of which the scene has none
		"export":       {plain, "--export=engine-native"},
		"reference":    {export, "--reference=2"},
	} {
		t.Run(word, func(t *testing.T) {
			r := newRig(t)
			r.flags = c.base
			r.run(true, Updated)
			for _, step := range []struct {
				flags []string
				verb  string
			}{{append(slices.Clip(c.base), c.more), "gains"}, {c.base, "loses"}} {
				r.flags = step.flags
				r.run(false, Failed, step.verb, word, "--update")
				if !strings.Contains(read(t, r.out, HTMLFile), `"verdict":"different"`) {
					t.Error("the page does not call it different")
				}
				r.run(true, Updated, step.verb, word)
				r.run(false, Passed)
			}
		})
	}
}

func TestAChangeInTheExportedFramesOrSamplesFailsUntilUpdated(t *testing.T) {
	r := newRig(t)
	for _, last := range [][]string{
		{"--export-frames=1", "--reference=2"}, {"--export-frames=1-2", "--reference=2"},
		{"--export-frames=2", "--reference=2"}, {"--export-frames=2", "--reference=3"},
	} {
		r.flags = append([]string{"--frames=3", "--validation=off", "--export=engine-native"}, last...)
		r.run(false, Failed)
		r.run(true, Updated)
		r.run(false, Passed)
	}
}

func TestValidationIsDroppedOnlyByName(t *testing.T) {
	r := newRig(t)
	r.flags = []string{"--validation=off"}
	r.run(true, Updated)
	r.flags = nil
	r.run(false, Passed)
	r.run(true, Updated, "gains validation")
	validated := read(t, r.baseline("run.json"))

	t.Setenv("VK_LAYER_PATH", t.TempDir())
	r.run(false, Failed, "--validation off")
	r.run(true, Failed, "--validation off")
	r.machine.Validation = new(adapter.ValidationOff)
	r.run(false, Passed)
	r.run(true, Passed)

	r.draw(quad(0.5))
	r.machine.Validation = nil
	r.run(true, Failed, "--validation off")
	if read(t, r.baseline("run.json")) != validated {
		t.Error("the validated baseline was replaced")
	}
	r.flags = []string{"--validation=off"}
	if got := r.run(true, Updated).Warnings; len(got) != 1 || !strings.Contains(got[0], "was validated") {
		t.Errorf("the warnings are %q", got)
	}
}

func TestWarningsReachEveryReport(t *testing.T) {
	r, merged := newRig(t), t.TempDir()
	write(t, filepath.Join(r.dir, "m.gltf"), `{"asset":{"version":"2.0"},"extensionsUsed":["ACME_<fur>"],"scenes":[{"nodes":[0]}],"nodes":[{}]}`)
	r.draw(quad(1) + `{"frame":1,"ops":[{"op":"model","id":9,"file":"m.gltf"}]}`)
	r.run(true, Updated)
	_, err := r.suite().Run(t.Context(), Options{Output: r.out, Shard: Shard{1, 1}})
	testkit.Must(t, err)
	report, err := r.suite().Merge([]string{r.out}, merged, func(Result) {})
	testkit.Must(t, err)
	expect(t, report, merged, true, Passed)
	for _, dir := range []string{r.out, merged} {
		saved, err := readReport(dir)
		testkit.Must(t, err)
		var junit junitFile
		testkit.Must(t, xml.Unmarshal([]byte(read(t, dir, junitName)), &junit))
		page := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(read(t, dir, HTMLFile))
		for i, text := range []string{strings.Join(saved.Cases[0].Warnings, ""), junit.Suite.Cases[0].Warnings, page} {
			if !strings.Contains(text, "ACME_<fur>") {
				t.Errorf("report %d of %s lacks the warning", i, dir)
			}
		}
	}
}
