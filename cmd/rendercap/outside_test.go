package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// moveOut moves a file or a folder away, and leaves a link to it.
func moveOut(t *testing.T, path string) {
	away := filepath.Join(t.TempDir(), filepath.Base(path))
	testkit.Must(t, os.Rename(path, away))
	testkit.Must(t, os.Symlink(away, path))
}

// hints checks that a run is refused, and says how to allow it.
func (p *process) hints(code int) {
	p.t.Helper()
	p.exits(code)
	mustContain(p.t, p.stdout.String()+p.stderr.String(), "--allow-outside")
}

func TestLinksLeadOutOfACaptureOnlyIfAllowed(t *testing.T) {
	good := captured(t, scenarioFile(t, redQuad), "--export", "engine-native", "--frames", "2")
	for name, codes := range map[string]struct{ check, diff int }{
		"frames": {2, 2}, "frames/000000.json": {1, 1}, "frames/000000.color.png": {1, 2},
		"deltas.jsonl": {1, 0}, "engine_native": {1, 0},
	} {
		dir := string(good.copied(t))
		moveOut(t, filepath.Join(dir, name))
		rendercap(t, "check", dir).hints(codes.check)
		rendercap(t, "check", dir, "--allow-outside").exits(0)
		if codes.diff != 0 {
			rendercap(t, "diff", string(good), dir).hints(codes.diff)
			rendercap(t, "diff", string(good), dir, "--allow-outside").exits(0)
		}
	}
	rendercap(t, "check", string(good), "--asset-root", t.TempDir()).fails(2, "outside the asset root")

	loose := good.copied(t)
	upper := strings.TrimSuffix(loose.path(0, "json"), "json") + "JSON"
	testkit.Must(t, os.Rename(loose.path(0, "json"), upper))
	moveOut(t, upper)
	rendercap(t, "diff", good.path(0, "json"), upper).exits(0) // the user named it
	rendercap(t, "diff", string(good), filepath.Dir(upper)).hints(2)
}

func TestLinksLeadOutOfBaselinesAndShardsOnlyIfAllowed(t *testing.T) {
	input := scenarioFile(t, redQuad)
	suite := writeBeside(t, input, "suite.json", `{"suite":1,"cases":[{"name":"a","input":"`+filepath.Base(input)+`"}]}`)
	shard := t.TempDir()
	test := func(out string, args ...string) *process {
		return rendercap(t, append([]string{"test", suite, "-o", out}, args...)...)
	}
	test(shard, "--update", "--shard", "1/1").exits(0)
	moveOut(t, filepath.Join(filepath.Dir(suite), "baselines/a/frames/000000.color.png"))
	test(t.TempDir()).hints(1)
	test(t.TempDir(), "--allow-outside").exits(0)
	moveOut(t, filepath.Join(shard, "cases/a"))
	test(t.TempDir(), "--merge", shard).hints(1)
	test(t.TempDir(), "--merge", shard, "--allow-outside").exits(0)
}
