package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
)

// wheels captures three frames of two red squares, 16 pixels wide, with ops applied at frame 1.
func wheels(t *testing.T, ops string, args ...string) folder {
	t.Helper()
	return captured(t, append(args, writeFile(t, "wheels.json", `{"scenario":1,"frames":3,"tonemap":"none"}
{"ops":[{"op":"camera","height":4},{"op":"mesh","asset":1,"shape":"quad"},
 {"op":"material","asset":2,"color":[1,0,0],"unlit":true},{"op":"material","asset":3,"color":[0,1,0],"unlit":true},
 {"op":"spawn","id":13,"name":"left wheel","mesh":1,"material":2,"position":[-1,0,0]},
 {"op":"spawn","id":14,"mesh":1,"material":2,"position":[1,0,0]}]}
{"frame":1,"ops":[`+ops+`]}`))...)
}

// diffed compares two paths, and returns the report once the published schema has accepted it.
func diffed[P ~string](t *testing.T, code int, a, b P, args ...string) (r diff.Report) {
	t.Helper()
	text := rendercap(t, append([]string{"diff", "--json", string(a), string(b)}, args...)...).exits(code).stdout.String()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	testkit.Must(t, err)
	testkit.Must(t, jsonschema.NewCompiler().MustCompile("../../docs/schema/diff.schema.json").Validate(doc))
	testkit.Must(t, json.Unmarshal([]byte(text), &r))
	t.Log(r.Summary, r.Context)
	return r
}

func (f folder) copied(t *testing.T) folder {
	t.Helper()
	to := newFolder(t)
	testkit.Must(t, os.CopyFS(string(to), os.DirFS(string(f))))
	return to
}

// replaceIn replaces the first old in a file.
func replaceIn(t *testing.T, path, old, with string) {
	t.Helper()
	data := readFile(t, path)
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("%s is missing from %s", old, data)
	}
	testkit.Must(t, os.WriteFile(path, bytes.Replace(data, []byte(old), []byte(with), 1), 0o600))
}

func TestDiff(t *testing.T) {
	red, green := wheels(t, ""), wheels(t, `{"op":"update","id":13,"material":3}`)
	for name, test := range map[string]func(t *testing.T, red, green folder){
		"material": diffMaterial, "one cause": diffOneCause, "tolerances": diffTolerances, "settings": diffSettings, "images": diffImages,
		"drift": diffDrift, "altered": diffAltered, "damage": diffDamage, "foreign": diffForeign, "refusals": diffRefusals,
	} {
		t.Run(name, func(t *testing.T) { test(t, red, green) })
	}
}

func diffMaterial(t *testing.T, red, green folder) {
	mustContain(t, diffed(t, 0, red, wheels(t, "")).Summary, "identical: 3 frames")
	r := diffed(t, 1, red, green)
	mustContain(t, r.Summary, "first differs at frame 1: object 13 (left wheel) changed material", "by delta 1, op 0; 256 pixels")
	if len(r.Objects) != 1 || r.Objects[0].Bounds != [4]int{24, 24, 16, 16} || r.Frames[0].Unexplained != 0 || r.FLIP == nil {
		t.Errorf("got %+v", r)
	}
	page := filepath.Join(t.TempDir(), "report.html")
	text := rendercap(t, "diff", string(red), string(green), "--html", page).with("VK_ICD_FILENAMES=none").exits(1).stdout.String()
	t.Log(text)
	mustContain(t, text, r.Summary, "PSNR", "FLIP", "3 frames: 2 different")
	mustContain(t, string(readFile(t, page)), "left wheel")
}

func diffOneCause(t *testing.T, red, _ folder) {
	r := diffed(t, 1, red, wheels(t, `{"op":"spawn","id":1,"mesh":1,"material":2,"position":[0,1,0]}`))
	if len(r.Objects) != 1 || r.Objects[0].ID != 1 || r.Objects[0].Pixels != 256 {
		t.Errorf("an inserted draw: got %+v", r.Objects)
	}
	r = diffed(t, 1, red, wheels(t, `{"op":"camera","height":3}`))
	mustContain(t, r.Summary, "camera", "by delta 1, op 0")
	if f := r.Frames[0]; len(f.Objects) != 0 || len(f.Findings) != 1 || f.Unexplained != 0 {
		t.Errorf("a camera: got %+v", f)
	}
}

func TestDiffNamesALightOnceAndMeasuresFloats(t *testing.T) {
	lit := func(intensity string) folder {
		return wheels(t, `{"op":"material","asset":2},{"op":"light","id":5,"type":"directional","intensity":`+intensity+`}`, "--buffers", "color,id,hdr,depth")
	}
	r := diffed(t, 1, lit("1"), lit("2"))
	mustContain(t, r.Summary, "frame 1", "intensity", "by delta 1, op 1; 512 pixels")
	f := r.Frames[0]
	if len(f.Objects)+len(f.Findings) != 1 || f.Unexplained != 0 {
		t.Errorf("got objects %+v and findings %+v", f.Objects, f.Findings)
	}
	if len(f.Buffers) != 2 || f.Buffers[1].Name != "hdr" || f.Buffers[1].Changed != 512 || f.Buffers[1].PSNR == nil {
		t.Errorf("got buffers %+v", f.Buffers)
	}
}

func diffTolerances(t *testing.T, red, green folder) {
	b := red.drifted(t, green)
	for _, args := range [][]string{{"--tolerance", "ratio=0.05"}, {"--tolerance", "flip=0.5"}, {"--object", "13:color=255"}} {
		mustContain(t, diffed(t, 0, red, b, args...).Summary, "within tolerance")
	}
	for _, args := range [][]string{{"--tolerance", "ratio=0.04"}, {"--tolerance", "flip=0.001"}, {"--object", "14:color=255"}} {
		diffed(t, 1, red, b, args...)
	}
	diffed(t, 1, red, green, "--tolerance", "ratio=1") // the scenes still differ
}

func diffSettings(t *testing.T, red, _ folder) {
	text := rendercap(t, "diff", string(red), string(wheels(t, "", "--size", "48x32"))).exits(1).stdout.String()
	if !strings.HasPrefix(text, "note: setting size differs") {
		t.Errorf("the settings are not first in %q", text)
	}
	mustContain(t, text, "96x64 in A and 48x32 in B")
}

func diffImages(t *testing.T, red, green folder) {
	a, b := red.path(1, "color.png"), green.path(1, "color.png")
	diffed(t, 0, a, red.path(2, "color.png"))
	r := diffed(t, 1, a, b)
	if got := r.Frames[0].Buffers[0]; got.Changed != 256 || got.Max != 1 || got.ChangedRatio != 256.0/(96*64) || r.FLIP == nil {
		t.Errorf("got %+v", got)
	}
	if r := diffed(t, 1, a, b, "--no-flip"); r.FLIP != nil {
		t.Errorf("--no-flip measured %+v", r.FLIP)
	}
}

func diffRefusals(t *testing.T, red, _ folder) {
	a := string(red)
	rendercap(t, "diff", a, filepath.Join(a, "absent")).fails(2, "absent")
	rendercap(t, "diff", a, t.TempDir()).fails(2, "not a capture")
	rendercap(t, "diff", a, red.path(0, "color.png")).fails(2, "two captures or two images")
	rendercap(t, "diff", red.path(0, "color.png"), writeFile(t, "b.png", "text")).fails(2, "b.png")
	rendercap(t, "diff", a, a, "--tolerance", "color=300").fails(2, "--tolerance")
	rendercap(t, "diff", a, a, "--preset", "lax").fails(2, "lax")

	b := red.copied(t)
	replaceIn(t, b.path(0, "json"), "000000.color.png", red.path(0, "color.png"))
	rendercap(t, "diff", a, string(b)).fails(2, "--allow-outside")
	diffed(t, 0, red, b, "--allow-outside")
}
