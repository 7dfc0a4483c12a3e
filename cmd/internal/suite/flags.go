package suite

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"rendercap/cmd/internal/job"
)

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
