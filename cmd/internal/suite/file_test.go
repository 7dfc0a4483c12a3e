package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/schemagen"
	"rendercap/internal/testkit"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	testkit.Must(t, err)
	return string(data)
}

func load(t *testing.T, dir, text string) *Suite {
	t.Helper()
	s, err := Load(write(t, filepath.Join(dir, "s.json"), text), "", "")
	testkit.Must(t, err)
	return s
}

func validate(t *testing.T, schema, text string) error {
	t.Helper()
	compiled, err := jsonschema.NewCompiler().Compile("../../../docs/schema/" + schema + ".schema.json")
	testkit.Must(t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	testkit.Must(t, err)
	return compiled.Validate(value)
}

func TestSchemasAreCurrent(t *testing.T) {
	for name, c := range map[string]struct {
		g    *schemagen.Generator
		root reflect.Type
	}{
		"suite":        {&schemagen.Generator{Closed: true, Optional: true}, reflect.TypeFor[file]()},
		"suite-report": {&schemagen.Generator{Types: map[reflect.Type]schemagen.Schema{reflect.TypeFor[diff.Report](): {Type: "object"}}}, reflect.TypeFor[Report]()},
	} {
		want, err := c.g.Document("rendercap "+name, c.g.Object(c.root))
		testkit.Must(t, err)
		testkit.Generated(t, "docs/schema/"+name+".schema.json", want)
	}
}

func TestTheExampleAndTheManualAreValid(t *testing.T) {
	_, manual, _ := strings.Cut(read(t, "../../../docs/suites.md"), "```json\n")
	manual, _, _ = strings.Cut(manual, "```")
	for _, text := range []string{manual, read(t, "../../../examples/suite/suite.json")} {
		testkit.Must(t, validate(t, "suite", text))
		load(t, t.TempDir(), text)
	}
}

func TestCasesLieOverTheDefaults(t *testing.T) {
	dir := t.TempDir()
	s := load(t, dir, `{"suite": 1,
		"defaults": {"flags": ["--size=8x4", "--orbit"], "tolerance": {"color": 3, "ratio": 0.5, "objects": {"7": {"color": 9}}}},
		"cases": [
			{"name": "b", "input": "x.glb", "flags": ["--orbit=false", "--environment", "sky.hdr"], "tolerance": {"color": 0, "objects": {"8": {"ratio": 1}}}},
			{"name": "c", "input": "x.glb", "tolerance": {"preset": "exact", "flip": 0.25}},
			{"name": "a", "input": "x.glb"}]}`)
	a, b, c := s.cases[0], s.cases[1], s.cases[2]
	if *b.settings.Size != (job.Size{8, 4}) || *b.settings.Orbit || !*a.settings.Orbit || *b.settings.Environment != filepath.Join(dir, "sky.hdr") {
		t.Errorf("settings: %+v and %+v", a.settings, b.settings)
	}
	if a.options.Tolerance != (diff.Tolerance{Color: 3, Ratio: 0.5}) || len(a.options.Objects) != 1 ||
		b.options.Tolerance != (diff.Tolerance{Ratio: 0.5}) || b.options.Objects[7].Color != 9 || b.options.Objects[8].Ratio != 1 ||
		c.options.Tolerance != (diff.Tolerance{FLIP: 0.25}) || len(c.options.Objects) != 0 {
		t.Errorf("options: %+v, %+v and %+v", a.options, b.options, c.options)
	}
}

func TestABadSuiteIsRefusedWithItsPlace(t *testing.T) {
	root := t.TempDir()
	testkit.Must(t, os.Symlink(t.TempDir(), filepath.Join(root, "link")))
	one := func(keys string) string { return `{"suite":1,"cases":[{"name":"a","input":"x",` + keys + `}]}` }
	for text, want := range map[string]string{
		`{"suite":2,"other":1}`:                             "1:10: /suite",
		`{"scenario":1}`:                                    "/suite",
		`{"suite":1,"cases":[]}`:                            "check nothing",
		`{"suite":1,"cases":[{"name":"a"}]}`:                "/cases/0/input",
		`{"suite":1,"cases":[{"name":"../a"}]}`:             "/cases/0/name",
		`{"suite":1,"baselines":"link/new"}`:                "/baselines: link/new is outside",
		`{"suite":1,"cases":[{"name":"a","input":"../x"}]}`: "outside",
		one(`"flags":[]},{"name":"A"`):                      "/cases/1/name: case 0 is already",
		one(`"flag":[]`):                                    "/cases/0/flag",
		one(`"flags":["--size","big"]`):                     "want WxH",
		one(`"flags":["orbit"]`):                            "neither a flag",
		one(`"flags":["--input-script=i"]`):                 "no player input",
		one(`"flags":["--asset-root=/"]`):                   "whole run",
		one(`"flags":["--adapter=x.so"]`):                   "whole run",
		one(`"flags":["--environment=../e.hdr"]`):           "outside",
		one(`"flags":["--module=m=link/m"]`):                "outside",
		one(`"tolerance":{"color":256}`):                    "/tolerance/color",
		one(`"tolerance":{"preset":"loose"}`):               "/tolerance/preset",
		one(`"tolerance":{"objects":{"0":{}}}`):             "not an object id",
		one(`"tolerance":{"objects":{"1":{"ratio":-1}}}`):   "/objects/1/ratio",
	} {
		_, err := Load(write(t, filepath.Join(root, "s.json"), text), root, "")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "s.json:1:") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// suiteOf returns the text of a suite whose cases each read NAME.json.
func suiteOf(names ...string) string {
	var cases []string
	for _, name := range names {
		cases = append(cases, fmt.Sprintf(`{"name":%q,"input":"%s.json"}`, name, name))
	}
	return `{"suite":1,"cases":[` + strings.Join(cases, ",") + `]}`
}

func TestShardsPartitionTheSuiteWhateverItsOrder(t *testing.T) {
	names := strings.Fields("B a a.1 b10 b2 c d")
	backward := slices.Clone(names)
	slices.Reverse(backward)
	s := load(t, t.TempDir(), suiteOf(backward...))
	for count := 1; count <= len(names); count++ {
		dealt := make([]string, len(names))
		for index := range count {
			cases, err := s.choose(nil, Shard{index + 1, count})
			testkit.Must(t, err)
			for turn, c := range cases {
				dealt[turn*count+index] += c.name
			}
		}
		if !slices.Equal(dealt, names) {
			t.Errorf("%d shards were dealt %q", count, dealt)
		}
	}
	if cases, err := s.choose([]string{"b*", "b2"}, Shard{}); len(cases) != 2 {
		t.Errorf("the patterns chose %v, %v", cases, err)
	}
	if _, err := s.choose([]string{"a", "z*"}, Shard{}); err == nil {
		t.Error("a pattern matched nothing, and was accepted")
	}
	if _, err := s.choose(nil, Shard{1, len(names) + 1}); err == nil {
		t.Error("more shards than cases were accepted")
	}
	for _, text := range []string{"", "1", "0/2", "3/2", "-1/-1", "1/2/3"} {
		if new(Shard).Set(text) == nil {
			t.Errorf("the shard %q was accepted", text)
		}
	}
}
