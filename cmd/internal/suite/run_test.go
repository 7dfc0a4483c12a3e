package suite

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// quad returns a scenario in which object 7 has a red of this strength.
func quad(red float64) string {
	return fmt.Sprintf(`{"scenario":1,"size":[32,32],"tonemap":"none"}
		{"ops":[{"op":"camera","eye":[0,0,3],"target":[0,0,0]},{"op":"mesh","asset":1,"shape":"quad"},
		{"op":"material","asset":2,"color":[%g,0,0],"unlit":true},{"op":"spawn","id":7,"mesh":1,"material":2}]}`, red)
}

// expect checks the statuses, and that the files in dir say the same as r.
func expect(t *testing.T, r *Report, dir string, passed bool, want ...Status) {
	t.Helper()
	saved, err := readReport(dir)
	testkit.Must(t, err)
	testkit.Must(t, validate(t, "suite-report", read(t, dir, jsonFile)))
	var junit junitFile
	testkit.Must(t, xml.Unmarshal([]byte(read(t, dir, junitName)), &junit))
	if !slices.EqualFunc(saved.Cases, want, func(c Result, s Status) bool { return c.Status == s }) ||
		saved.Passed != passed || (r.Err() == nil) != passed || (junit.Failures+junit.Errors == 0) != passed {
		t.Fatalf("got %v (%s) and %+v, want %v", saved.Cases, saved.Summary, junit.junitTotals, want)
	}
}

func TestTheLifeOfABaseline(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	a, b := write(t, filepath.Join(dir, "a.json"), quad(1)), write(t, filepath.Join(dir, "b.json"), quad(1))
	s := load(t, dir, suiteOf("a", "b"))
	run := func(update, passed bool, want ...Status) *Report {
		t.Helper()
		r, err := s.Run(t.Context(), Options{Output: out, Update: update})
		testkit.Must(t, err)
		expect(t, r, out, passed, want...)
		return r
	}
	record := func(name string) string { return read(t, s.baseline(name), "frames/000000.json") }

	run(false, false, Failed, Failed)
	run(true, true, Updated, Updated)
	oldA, oldB := record("a"), record("b")

	write(t, a, quad(0.5))
	d := run(false, false, Failed, Passed).Cases[0].Diff
	if len(d.Objects) != 1 || d.Objects[0].ID != 7 || read(t, out, d.A, "frames/000000.json") != oldA {
		t.Errorf("the diff is %+v", d)
	}

	write(t, b, quad(1)+`{"ops":[{"op":"remove","id":8}]}`)
	run(true, false, Failed, Failed)
	write(t, b, "{")
	run(true, false, Failed, Errored)
	write(t, b, quad(1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r, err := s.Run(ctx, Options{Output: out, Update: true})
	expect(t, r, out, false, Errored, Errored)
	if !errors.Is(err, context.Canceled) || record("a") != oldA {
		t.Fatalf("a failed run changed a baseline, or gave %v", err)
	}

	run(true, true, Updated, Passed)
	if left, _ := os.ReadDir(s.baselines); record("a") == oldA || record("b") != oldB || len(left) != 2 {
		t.Errorf("want a replaced, b kept and nothing else; the folder has %v", left)
	}
	run(false, true, Passed, Passed)

	// Pixels alone differ, as they would on another driver.
	write(t, filepath.Join(s.baseline("a"), "frames/000000.color.png"), read(t, s.baseline("b"), "frames/000000.color.png"))
	color := func(name string) string {
		return regexp.MustCompile(`"path":\s*"000000.color.png"[^}]*`).FindString(record(name))
	}
	write(t, filepath.Join(s.baseline("a"), "frames/000000.json"), strings.Replace(record("a"), color("a"), color("b"), 1))
	run(false, false, Failed, Passed)
	s.cases[0].options.Tolerance.Color = 255
	run(false, true, Passed, Passed)
}

func TestOtherFilesAreNotReplaced(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	write(t, filepath.Join(dir, "a.json"), quad(1))
	s := load(t, dir, suiteOf("a"))
	notes := write(t, filepath.Join(s.baseline("a"), "notes"), "mine")
	r, err := s.Run(t.Context(), Options{Output: out, Update: true})
	testkit.Must(t, err)
	expect(t, r, out, false, Errored)

	input := write(t, filepath.Join(dir, casesDir, "input"), "mine")
	for _, output := range []string{dir, s.baselines} {
		if _, err := s.Run(t.Context(), Options{Output: output}); err == nil {
			t.Errorf("%s was taken for results", output)
		}
	}
	if read(t, notes)+read(t, input) != "minemine" {
		t.Error("a file changed")
	}
}

func TestAFailedSwapIsUndone(t *testing.T) {
	s, stage := &Suite{baselines: t.TempDir()}, t.TempDir()
	old := write(t, filepath.Join(s.baseline("a"), "f"), "old")
	write(t, filepath.Join(stage, "a", "f"), "new")
	write(t, filepath.Join(stage, "b", "f"), "new")
	err := s.swapIn(stage, []string{"a", "b", "unstaged"})
	if left, _ := os.ReadDir(s.baselines); err == nil || read(t, old) != "old" || len(left) != 1 {
		t.Errorf("got %v, and the baselines %v", err, left)
	}
	testkit.Must(t, swapInSteps(filepath.Join(stage, "a"), s.baseline("a")))
	if read(t, old) != "new" || read(t, stage, "a", "f") != "old" {
		t.Error("the folders were not exchanged")
	}
}

func TestMergeWantsEachShardOnce(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	for _, name := range []string{"a", "b", "c"} {
		write(t, filepath.Join(dir, name+".json"), quad(1))
	}
	s := load(t, dir, suiteOf("a", "b", "c"))
	shard := func(index int, update bool) string {
		o := Options{Output: t.TempDir(), Shard: Shard{index, 2}, Update: update}
		_, err := s.Run(t.Context(), o)
		testkit.Must(t, err)
		return o.Output
	}
	merge := func(dirs ...string) *Report {
		r, err := s.Merge(dirs, out, func(Result) {})
		testkit.Must(t, err)
		return r
	}
	one, two := shard(1, true), shard(2, true)
	expect(t, merge(two, one), out, true, Updated, Updated, Updated)

	edited := func(change func(*Report)) string {
		r, err := readReport(two)
		testkit.Must(t, err)
		change(r)
		o := output{dir: t.TempDir()}
		testkit.Must(t, o.put(jsonFile, r.WriteJSON))
		return o.dir
	}
	for want, others := range map[string][]string{
		"2/2 is missing":       nil,
		"2/2 is given twice":   {two, two},
		"report.json":          {two, t.TempDir()},
		"another suite":        {edited(func(r *Report) { r.SuiteSHA256 = "0" })},
		"is shard 2/3":         {edited(func(r *Report) { r.Shard.Count = 3 })},
		"not from a run":       {edited(func(r *Report) { r.Shard = Shard{} })},
		"from rendercap v0":    {edited(func(r *Report) { r.ToolVersion = "v0" })},
		"--update":             {edited(func(r *Report) { r.Update = false })},
		"did not finish":       {edited(func(r *Report) { r.Cases = nil })},
		"not have the cases":   {edited(func(r *Report) { r.Cases[0].Name = "../b" })},
		"shard 2/2: no driver": {edited(func(r *Report) { r.problem("no driver") })},
	} {
		if r := merge(append([]string{one}, others...)...); r.Passed || !strings.Contains(r.Summary, want) || !strings.Contains(read(t, out, junitName), wholeRun) {
			t.Errorf("got %q, want a failure with %q", r.Summary, want)
		}
	}
	expect(t, merge(), out, false)

	// The merged page must have its images with the baselines gone.
	write(t, filepath.Join(dir, "b.json"), quad(0.5))
	one, two = shard(1, false), shard(2, false)
	testkit.Must(t, os.RemoveAll(s.baselines))
	expect(t, merge(one, two), out, false, Passed, Failed, Passed)
	if read(t, casePath(out, "b", baselineDir), "run.json") == "" || !strings.Contains(read(t, out, HTMLFile), `id="pixels-1-0"`) {
		t.Error("the merge lost the failed case's images")
	}
}
