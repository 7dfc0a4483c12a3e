// Package suite captures many cases, compares them with baselines, and reports
// on them all. docs/suites.md describes it.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"

	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/program"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/platform"
)

// formatVersion is that of suite files and of reports.
const formatVersion = 1

// file is a suite as it is written.
type file struct {
	Schema    string     `json:"$schema,omitzero" doc:"For editors; not read."`
	Version   int        `json:"suite" schema:"required min=1 max=1" doc:"The format's version."`
	Name      string     `json:"name,omitzero" doc:"The title of reports. Default: the file's name without its extension."`
	Baselines string     `json:"baselines,omitzero" doc:"The folder of baselines, relative to this file. Default: baselines."`
	Defaults  rules      `json:"defaults,omitzero" doc:"What each case has unless it says otherwise."`
	Cases     []fileCase `json:"cases" schema:"required"`
}

type rules struct {
	Flags     []string   `json:"flags,omitzero" doc:"Flags of rendercap capture, one argument to a string."`
	Judge     diff.Judge `json:"judge,omitzero" schema:"enum=all|pixels" doc:"With pixels, differences of the scene, the commands and the ids are told but do not fail. Default: all."`
	Tolerance tolerance  `json:"tolerance,omitzero" doc:"How far a capture may differ from its baseline. Default: not at all."`
}

type fileCase struct {
	Name    string   `json:"name" schema:"required pattern=^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$" doc:"Names the baseline's folder. Unique, ignoring case."`
	Input   string   `json:"input,omitzero" doc:"A scenario, a .gltf or .glb file, a bundle or a folder of images, relative to this file."`
	Command []string `json:"command,omitzero" doc:"In place of input, a Vulkan program and its arguments, run in this file's folder. Flags are then those of rendercap run. Needs --allow-commands."`
	rules
}

// caseName is safe as a folder's name, and never that of a hidden one.
var caseName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$`)

// Suite is a checked suite file.
type Suite struct {
	// Command holds the words that run the whole suite as this run does, for [Suite.AcceptCommand].
	Command []string
	// AllowOutside lets a baseline or a shard name files outside its folder.
	AllowOutside bool

	name string
	// sha256 covers what the file says, not how it is laid out.
	sha256    string
	baselines string
	assetRoot string
	cases     []testCase // sorted by name
}

type testCase struct {
	name, input string
	settings    job.Settings
	options     diff.Options
	// program is nil unless the case is a command.
	program *program.Options
}

// fault is a mistake at a JSON pointer in a suite file.
type fault struct{ pointer, cause string }

// Load reads a suite file. Unless assetRoot is empty, that folder must hold the
// file and all that it names. Baselines, unless empty, replaces the file's.
func Load(path, assetRoot, baselines string) (*Suite, error) {
	data, err := assetfs.ReadFile(path, assetRoot)
	if err != nil {
		return nil, err
	}
	// The version comes first: another version's keys may not fit.
	var head struct {
		Version int `json:"suite"`
	}
	var f file
	if err = jsonx.Unmarshal(data, &head); err == nil && head.Version != formatVersion {
		err = jsonx.At(data, "/suite", fmt.Sprintf(`want "suite": %d, the version of suite that this program reads`, formatVersion))
	}
	if err = cmp.Or(err, jsonx.Strict(data, &f)); err != nil {
		return nil, jsonx.In(path, err)
	}
	canonical, err := json.Marshal(f, json.Deterministic(true))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s := &Suite{
		name:   strings.ToValidUTF8(cmp.Or(f.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), "\ufffd"),
		sha256: assetfs.Hash(canonical), baselines: baselines, assetRoot: assetRoot,
	}
	if bad := s.fill(&f, place{filepath.Dir(path), assetRoot}); bad != nil {
		return nil, jsonx.In(path, jsonx.At(data, bad.pointer, bad.cause))
	}
	return s, nil
}

func (s *Suite) fill(f *file, p place) *fault {
	var err error
	if s.baselines == "" {
		if s.baselines, err = p.resolve(cmp.Or(f.Baselines, "baselines")); err != nil {
			return &fault{"/baselines", err.Error()}
		}
	}
	defaults, bad := f.Defaults.over(testCase{}, p, "/defaults")
	if bad != nil {
		return bad
	}
	if len(f.Cases) == 0 {
		return &fault{"/cases", "the suite has no case, so it would check nothing"}
	}
	taken := map[string]int{}
	for i, written := range f.Cases {
		at := fmt.Sprintf("/cases/%d", i)
		if !caseName.MatchString(written.Name) {
			return &fault{at + "/name", "want 1 to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit"}
		}
		if platform.Reserved(written.Name) {
			return &fault{at + "/name", platform.ErrReserved.Error()}
		}
		if other, twice := taken[strings.ToLower(written.Name)]; twice {
			return &fault{at + "/name", fmt.Sprintf("case %d is already named %q", other, f.Cases[other].Name)}
		}
		taken[strings.ToLower(written.Name)] = i
		c, bad := written.resolve(defaults, p, at)
		if bad != nil {
			return bad
		}
		c.name = written.Name
		s.cases = append(s.cases, c)
	}
	slices.SortFunc(s.cases, func(a, b testCase) int { return strings.Compare(a.name, b.name) })
	return nil
}

// resolve lays a case, which stands at the pointer at, over the defaults.
func (c *fileCase) resolve(defaults testCase, p place, at string) (t testCase, bad *fault) {
	if c.Command != nil {
		if t, bad = (rules{Judge: c.Judge, Tolerance: c.Tolerance}).over(defaults, p, at); bad == nil {
			t.program, bad = c.command(p, at)
		}
		return t, bad
	}
	if t, bad = c.over(defaults, p, at); bad != nil {
		return t, bad
	}
	var err error
	if t.input, err = p.resolve(c.Input); err != nil {
		return t, &fault{at + "/input", err.Error()}
	}
	return t, nil
}

// over returns base with the rules, which stand at the pointer at, laid over it.
func (r rules) over(base testCase, p place, at string) (testCase, *fault) {
	settings, err := parseFlags(r.Flags, p)
	if err != nil {
		return base, &fault{at + "/flags", err.Error()}
	}
	if err := (&diff.Options{Judge: r.Judge}).Validate(); err != nil {
		return base, &fault{at + "/judge", err.Error()}
	}
	options, bad := r.Tolerance.over(base.options, at+"/tolerance")
	options.Judge = cmp.Or(r.Judge, base.options.Judge) // a preset replaces only the tolerance
	return testCase{settings: settings.Over(base.settings), options: options}, bad
}

// place is the folder of a suite file, and the root that confines it, if any.
type place struct{ dir, root string }

// resolve returns the path of a file or folder that the suite names. It need not exist.
func (p place) resolve(rel string) (string, error) {
	if rel == "" {
		return "", errors.New("want a path, relative to the suite file")
	}
	path, err := assetfs.New(p.dir, "").Path(rel)
	if err != nil || p.root == "" {
		return path, err
	}
	inside, err := assetfs.Within(path, p.root)
	if err == nil && !inside {
		err = fmt.Errorf("%s is outside the asset root", rel)
	}
	return path, err
}

// BindMachine adds the rendering flags that hold for a whole run.
func BindMachine(fs *pflag.FlagSet, s *job.Settings) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.Bind(all, job.Defaults())
	for _, name := range job.Flags(job.Machine) {
		fs.AddFlag(all.Lookup(name))
	}
}

// parseFlags reads a case's flags, with the files that they name resolved.
func parseFlags(args []string, p place) (s job.Settings, err error) {
	fs := pflag.NewFlagSet("", pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	s.Bind(fs, job.Settings{})
	if err := fs.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return s, errors.New("--help is not a rendering flag")
	} else if err != nil {
		return s, err
	}
	if fs.NArg() > 0 {
		return s, fmt.Errorf("%q is neither a flag nor a flag's value", fs.Arg(0))
	}
	// A suite must not choose what code is loaded, or lift its own confinement.
	for _, name := range job.Flags(job.Trusted) {
		if fs.Changed(name) {
			return s, fmt.Errorf("--%s holds for the whole run; give it to rendercap test", name)
		}
	}
	if s.InputScript != nil {
		return s, errors.New("--input-script is for rendercap serve; a case takes no player input")
	}
	return s, s.MapFiles(p.resolve)
}
