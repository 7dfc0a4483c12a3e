package check

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/capture/layout"
)

// integrityRules are failed by nearly any damage, so the other tests leave them out.
var integrityRules = []string{"checksums", "log"}

// released returns a copy of a capture of the first release, which has no checksums.
func released(t *testing.T) string {
	dir := t.TempDir()
	succeed(t, os.CopyFS(dir, os.DirFS("../../cmd/internal/compat/testdata/v1/capture")))
	return dir
}

// pick rewrites a file with these of its lines, numbered from 0.
func pick(name string, keep ...int) damage {
	return func(t *testing.T, dir string) {
		path := filepath.Join(dir, name)
		lines := slices.Collect(bytes.Lines(must(os.ReadFile(path))))
		var text []byte
		for _, i := range keep {
			text = append(text, lines[i]...)
		}
		succeed(t, os.WriteFile(path, text, 0o666))
	}
}

func removeAll(name string) damage {
	return func(t *testing.T, dir string) { succeed(t, os.RemoveAll(filepath.Join(dir, name))) }
}

func mustFail(t *testing.T, dir, rule, words string) {
	t.Helper()
	report := must(Path(dir, Options{}))
	if !slices.ContainsFunc(report.Results, func(r Result) bool {
		return r.Rule == rule && r.fails(false) && strings.Contains(strings.Join(r.Details, "\n"), words)
	}) {
		t.Errorf("want %s to fail with %q, got:\n%s", rule, words, report.text(Format{}))
	}
}

func TestDamageWithoutChecksums(t *testing.T) {
	const log, manifest, frame = layout.DeltasPath, layout.ManifestPath, "engine_native/000001/"
	for name, c := range map[string]struct {
		damage
		rule, words string
	}{
		"no log":            {remove(log), "log", "is missing"},
		"empty log":         {pick(log), "log", "frame 0 shows version 2"},
		"cut at a frame":    {pick(log, 0, 1, 2), "log", "frame 1 shows version 3"},
		"cut before a pose": {pick(log, 0, 1, 2, 3, 4), "log", "by its trace"},
		"no first line":     {pick(log, 1, 2, 3, 4, 5), "log", "deltas.jsonl:1: version is 2"},
		"no rejection":      {pick(log, 0, 1, 2, 4, 5), "log", "rejected_deltas"},
		"a line twice":      {pick(log, 0, 1, 2, 3, 4, 4, 5), "log", "in the place of delta 4"},
		"out of order":      {pick(log, 0, 1, 3, 2, 4, 5), "log", "frame 0 comes after frame 1"},
		"lost op":           {replace(log, `,{"op":"clear"}`, ""), "log", "op_count is 2"},
		"other status":      {replace(log, `"rejected"`, `"applied"`), "log", "status and rejection"},

		"no export":       {removeAll("engine_native"), "complete", manifest + " is missing"},
		"no manifest":     {remove(manifest), "complete", manifest + " is missing"},
		"no image":        {remove(frame + "variance.exr"), "complete", "variance.exr is missing"},
		"unlisted frame":  {replace(manifest, `"label": "000001"`, `"label": "000002"`), "complete", "does not list the files of 000001"},
		"unlisted image":  {replace(manifest, `"optional_variance"`, `"other"`), "complete", "does not list"},
		"another frame":   {replace(frame+"metadata.json", `"frame_index": 1`, `"frame_index": 2`), "complete", "export of frame 2"},
		"frame asked for": {replace("run.json", `"reference": 2`, `"reference": 2, "export_frames": "0-1"`), "complete", "000000/metadata.json is missing"},
		"no poses":        {pick("frames/000001.animation-pose.jsonl"), "complete", "its trace has"},
		"no effects":      {pick("frames/000001.fx-lifecycle.jsonl"), "complete", "its trace has"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := released(t)
			c.damage(t, dir)
			mustFail(t, dir, c.rule, c.words)
		})
	}
}

func TestDamageThatOnlyAChecksumShows(t *testing.T) {
	const record, poses = "frames/000001.json", "frames/000001.animation-pose.jsonl"
	for name, d := range map[string]damage{
		layout.DeltasPath: replace(layout.DeltasPath, "only text", "only test"),
		record:            replace(record, `"count":3`, `"count":6`),
		poses:             replace(poses, `[1,0,0,0]`, `[0,1,0,0]`),
	} {
		dir := sound().write(t)
		d(t, dir)
		mustFail(t, dir, "checksums", name)
	}
}

func TestHowTextIsSavedIsNoDamage(t *testing.T) {
	dir := sound().write(t)
	replace("frames/000001.json", `"tick":`, "\"later\": [],\n\"tick\": ")(t, dir)
	for _, path := range slices.Concat(must(filepath.Glob(dir+"/*.json*")), must(filepath.Glob(dir+"/frames/*.json*"))) {
		succeed(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(must(os.ReadFile(path))), "\n", "\r\n")), 0o666))
	}
	outcome{}.of(t, must(Path(dir, Options{})))
}
