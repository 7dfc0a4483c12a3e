package difftest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

func TestPixelsAsTheJudge(t *testing.T) {
	const scenario = `{"scenario":1,"frames":2}{"ops":[{"op":"camera","eye":[0,0,2]},{"op":"mesh","asset":1,"shape":"quad"},
		{"op":"material","asset":2,"color":[1,0,0]},{"op":"spawn","id":7,"name":"card","mesh":1,"material":2}]}`
	edited := func(pairs ...string) string {
		return tinyCapture(t, strings.NewReplacer(pairs...).Replace(scenario), job.Settings{})
	}
	damaged := func(name string) string {
		dir := edited()
		files, err := filepath.Glob(filepath.Join(dir, name))
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(files[0], []byte("{"), 0o644))
		return dir
	}
	only := func(list string) string {
		buffers, err := adapter.ParseBuffers(list)
		testkit.Must(t, err)
		return tinyCapture(t, scenario, job.Settings{Buffers: &buffers})
	}
	base, ids, none := edited(), only("id"), only("none")
	for name, c := range map[string]struct {
		a, b string
		want diff.Verdict
	}{
		"nothing changed":    {base, edited(), diff.Identical},
		"renamed":            {base, edited("card", "board"), diff.WithinTolerance},
		"renumbered":         {base, edited(`"id":7`, `"id":9`, `"asset":2`, `"asset":5`, `"material":2`, `"material":5`), diff.WithinTolerance},
		"recoloured":         {base, edited("[1,0,0]", "[0,1,0]"), diff.Different},
		"a frame is missing": {base, edited(`"frames":2`, `"frames":1`), diff.Different},
		"damaged record":     {base, damaged("frames/000001.json"), diff.Different},
		"damaged ids":        {base, damaged("frames/000001.id.*"), diff.Different},
		"damaged log":        {base, damaged("deltas.jsonl"), diff.Different},
		"only ids":           {ids, ids, diff.Different},
		"no images":          {none, none, diff.Different},
	} {
		r, err := diff.Compare(t.Context(), c.a, c.b, diff.Options{Judge: diff.JudgePixels})
		testkit.Must(t, err)
		if r.Verdict != c.want || c.want == diff.WithinTolerance && len(r.Frames) != 2 {
			t.Errorf("%s: want %s, got %s in %d frames: %s", name, c.want, r.Verdict, len(r.Frames), r.Summary)
		}
	}
	if _, err := diff.Compare(t.Context(), base, base, diff.Options{Judge: "pixel"}); err == nil {
		t.Error("an unknown judge was accepted")
	}
}
