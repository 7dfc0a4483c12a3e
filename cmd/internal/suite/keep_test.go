package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// plant writes the user's files, and returns a check that they are unchanged.
func plant(t *testing.T, dir string, names ...string) func() {
	for _, name := range names {
		write(t, filepath.Join(dir, name), `{"mine":"`+name+`"}`)
	}
	return func() {
		t.Helper()
		for _, name := range names {
			if got := read(t, dir, name); got != `{"mine":"`+name+`"}` {
				t.Errorf("%s now holds %.40q", name, got)
			}
		}
	}
}

func TestAnotherProgramsRunIsNoBaseline(t *testing.T) {
	for _, text := range []string{`{"lr":0.1}`, `{"capture":1}`, `{"capture":true}`, "", "["} {
		r := newRig(t)
		r.machine.Adapter = new("null")
		kept := plant(t, r.baseline(""), "weights.bin", "frames/000000.json")
		write(t, r.baseline("run.json"), text)
		r.run(true, Errored, "not a baseline")
		if kept(); read(t, r.baseline("run.json")) != text {
			t.Errorf("%q was replaced", text)
		}
	}
}

func TestAnUpdateReplacesOnlyTheCapture(t *testing.T) {
	r := newRig(t)
	r.flags = []string{"--frames=3", "--export=engine-native"}
	r.run(true, Updated)
	kept := plant(t, r.baseline(""), "../README", "notes", ".git/HEAD", "old/run.json", "frames/000002.marked.png", "engine_native/my.txt")
	testkit.Must(t, os.Symlink("../../gone", r.baseline("link")))
	testkit.Must(t, os.Mkdir(r.baseline("empty"), 0o700))

	r.flags = nil
	r.run(false, Failed)
	r.run(true, Updated)
	kept()
	for name, want := range map[string]bool{"link": true, "empty": true, "frames/000002.json": false, "engine_native/manifest.json": false} {
		if exists(r.baseline(name)) != want {
			t.Errorf("whether %s exists is not %v", name, want)
		}
	}
	if left, _ := os.ReadDir(r.baseline("..")); len(left) != 2 || exists(filepath.Join(casePath(r.out, "a", baselineDir), "notes")) {
		t.Errorf("the baselines are %v, or the results have the user's file", left)
	}
	r.run(false, Passed)
}

func TestFilesThatWereNotLinkedAreMoved(t *testing.T) {
	old, baseline := t.TempDir(), t.TempDir()
	kept := plant(t, baseline, "run.json")
	write(t, filepath.Join(old, "run.json"), "old")
	write(t, filepath.Join(old, "frames/late"), "mine")
	testkit.Must(t, rescue(baseline, old))
	if kept(); read(t, baseline, "frames/late") != "mine" {
		t.Error("the file changed")
	}
}

func TestARunAndAMergeKeepTheUsersFilesAmongResults(t *testing.T) {
	r := newRig(t)
	r.run(true, Updated)
	r.draw(quad(0.5))
	shard := t.TempDir()
	_, err := r.suite().Run(t.Context(), Options{Output: shard, Shard: Shard{1, 1}})
	testkit.Must(t, err)
	r.run(false, Failed)
	kept := plant(t, r.out, "notes", "report.json.partial", "cases/notes", "cases/a/notes", "cases/a/actual/notes",
		"cases/a/baseline/frames/marked.png", "cases/a.saved/actual/run.json")
	record := filepath.Join(casePath(r.out, "a", actualDir), "frames/000000.json")

	_, err = r.suite().Merge([]string{shard}, r.out, func(Result) {})
	testkit.Must(t, err)
	r.run(false, Failed, "frame 0")
	if kept(); !exists(record) {
		t.Error("the capture is not among the results")
	}
	r.run(true, Updated)
	r.run(false, Passed)
	if kept(); exists(record) || exists(r.baseline("notes")) {
		t.Error("a capture is left over, or a file strayed into the baseline")
	}
}

func TestOtherFilesInThePlaceOfResultsStopARun(t *testing.T) {
	for _, name := range []string{jsonFile, junitName, HTMLFile, "cases/a/actual/run.json", "cases/a/baseline", "cases/a"} {
		r := newRig(t)
		r.machine.Adapter = new("null")
		r.run(true, Updated)
		r.run(false, Passed)
		kept := plant(t, r.out, name)
		_, err := r.suite().Run(t.Context(), Options{Output: r.out})
		if kept(); err == nil || !strings.Contains(err.Error(), "not from an earlier run") || !exists(filepath.Join(r.out, HTMLFile)) {
			t.Errorf("%s: got %v", name, err)
		}
	}

	r := newRig(t)
	r.run(true, Updated)
	r.run(false, Passed)
	testkit.Must(t, os.MkdirAll(casePath(r.out, "a", ""), 0o777))
	testkit.Must(t, os.Symlink(r.baseline(""), casePath(r.out, "a", baselineDir)))
	if _, err := r.suite().Run(t.Context(), Options{Output: r.out}); err == nil || !exists(r.baseline("run.json")) {
		t.Errorf("with a link to the baseline, got %v", err)
	}
}
