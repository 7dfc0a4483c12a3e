package suite

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"rendercap/cmd/internal/job"
)

// BindMachine adds the rendering flags that hold for a whole run.
func BindMachine(fs *pflag.FlagSet, s *job.Settings) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.Bind(all, job.Defaults())
	for _, name := range []string{"adapter", "device", "validation"} {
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
	for _, name := range []string{"adapter", "device", "asset-root"} {
		if fs.Changed(name) {
			return s, fmt.Errorf("--%s holds for the whole run; give it to rendercap test", name)
		}
	}
	if s.InputScript != nil {
		return s, errors.New("--input-script is for rendercap serve; a case takes no player input")
	}
	if e := s.Environment; e != nil && *e != "studio" && *e != "none" {
		if *e, err = p.resolve(*e); err != nil {
			return s, fmt.Errorf("--environment: %w", err)
		}
		if *e == "studio" || *e == "none" {
			*e = "./" + *e // still a file
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Modules)) {
		if s.Modules[name], err = p.resolve(s.Modules[name]); err != nil {
			return s, fmt.Errorf("--module %s: %w", name, err)
		}
	}
	return s, nil
}
