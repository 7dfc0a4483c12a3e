package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture/layout"
	"rendercap/internal/testkit"
)

// withColorOf returns a copy of f that has other's colour image in frame 1, under f's record.
func (f folder) withColorOf(t *testing.T, other folder) folder {
	t.Helper()
	to := f.copied(t)
	testkit.Must(t, os.WriteFile(to.path(1, "color.png"), readFile(t, other.path(1, "color.png")), 0o600))
	return to
}

func diffAltered(t *testing.T, red, green folder) {
	r := diffed(t, 1, red, red.withColorOf(t, green))
	mustContain(t, r.Summary, "frame 1", "in B was altered", "256 pixels unexplained")
}

// drifted is withColorOf with the record's hash made to fit, as if a driver had drawn the image.
func (f folder) drifted(t *testing.T, other folder) folder {
	t.Helper()
	hash := func(f folder) string {
		return readJSON[struct {
			Color struct {
				SHA256 string `json:"sha256"`
			} `json:"pixel_artifact"`
		}](t, f.path(1, "json")).Color.SHA256
	}
	to := f.withColorOf(t, other)
	replaceIn(t, to.path(1, "json"), hash(f), hash(other))
	return to
}

func diffDrift(t *testing.T, red, green folder) {
	b, run := red.drifted(t, green), red.run(t)
	mustContain(t, diffed(t, 1, red, b).Summary, "drift", "no module hash changed", "unexplained")

	runFile := filepath.Join(string(b), layout.RunPath)
	replaceIn(t, runFile, run.ModuleHashes["shaders"], strings.Repeat("a", 64))
	replaceIn(t, runFile, `"`+run.Device.Driver+`"`, `"other"`)
	r := diffed(t, 1, red, b)
	mustContain(t, r.Summary, "drift", "changed driver", "changed modules: shaders")
	mustContain(t, r.Context[0], "driver differs")
	mustContain(t, r.Context[1], "module shaders differs", "aaaaaaaaaaaa in B")
}

func diffDamage(t *testing.T, red, _ folder) {
	for want, damage := range map[string]func(b folder){
		"frame 2: the frame is missing from B":        func(b folder) { testkit.Must(t, os.Remove(b.path(2, "json"))) },
		"frame 1: the record in B is unreadable":      func(b folder) { testkit.Must(t, os.Truncate(b.path(1, "json"), 99)) },
		"frame 0: the color image in B is unreadable": func(b folder) { testkit.Must(t, os.Truncate(b.path(0, "color.png"), 60)) },
		"validation errors went from 0 to 3":          func(b folder) { replaceIn(t, b.path(1, "json"), `"error_count":0`, `"error_count":3`) },
		"B is incomplete": func(b folder) {
			run := b.run(t)
			run.Complete = false
			data, err := json.Marshal(&run)
			testkit.Must(t, err)
			writeBeside(t, filepath.Join(string(b), "frames"), layout.RunPath, string(data))
		},
	} {
		b := red.copied(t)
		damage(b)
		mustContain(t, diffed(t, 1, red, b).Summary, want)
	}
}

// foreign returns f as another implementation might write it: loose records with the format's keys alone.
func (f folder) foreign(t *testing.T) folder {
	t.Helper()
	dir := t.TempDir()
	for frame := range 3 {
		all, kept := readJSON[map[string]jsontext.Value](t, f.path(frame, "json")), map[string]jsontext.Value{}
		for key := range strings.FieldsSeq(`schema_version capture_kind game_part mission frame_id tick camera
			visible_object_ids draws pipeline_keys resource_ids validation`) {
			kept[key] = all[key]
		}
		kept["pixel_artifact"] = fmt.Appendf(nil, `{"path":"%d.png"}`, frame)
		data, err := json.Marshal(kept, jsontext.WithIndent(" "))
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(frame, ".json")), data, 0o600))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(frame, ".png")), readFile(t, f.path(frame, "color.png")), 0o600))
	}
	return folder(dir)
}

func diffForeign(t *testing.T, red, green folder) {
	loose := red.foreign(t)
	if r := diffed(t, 0, red, loose); len(r.Context) != 1 || !strings.HasSuffix(r.Summary, "not compared: the id buffer (only in A)") {
		t.Errorf("want word of run.json and the id buffer alone, got %q and %q", r.Context, r.Summary)
	}
	var stream []byte
	for frame := range 3 {
		stream = append(stream, readFile(t, filepath.Join(string(loose), fmt.Sprint(frame, ".json")))...)
	}
	diffed(t, 0, string(red), writeBeside(t, filepath.Join(string(loose), "0.json"), "all.jsonl", string(stream)))
	mustContain(t, diffed(t, 1, red, green.foreign(t)).Summary, "frame 1: object 13 changed material")
}

func TestDiffComparesTheOtherKinds(t *testing.T) {
	a := wheels(t, `{"op":"fx_create","id":20},{"op":"fx_emit","id":20,"count":3},{"op":"clip","asset":9,"channels":[
		{"object":13,"path":"translation","times":[0,1],"values":[0.5,0,0,0.5,0,0]}]},{"op":"play","asset":9}`, "--kinds", "all")
	file := func(f folder, kind string) string { return filepath.Join(string(f), layout.KindPath(2, kind)) }
	diffed(t, 0, a, a.copied(t))

	b := a.copied(t)
	replaceIn(t, file(b, layout.KindAnimationPose), `"translation":[0.5,`, `"translation":[0.5001,`)
	mustContain(t, diffed(t, 1, a, b).Summary, "frame 2: object 13", "changed translation")
	mustContain(t, diffed(t, 0, a, b, "--numeric", "0.001").Summary, "within tolerance")

	for kind, key := range map[string]string{layout.KindFXLifecycle: "rng_calls", layout.KindFrameTrace: "events"} {
		b := a.copied(t)
		replaceIn(t, file(b, kind), `"`+key+`"`, `"renamed"`)
		mustContain(t, diffed(t, 1, a, b).Summary, "frame 2", kind, key)
	}
}
