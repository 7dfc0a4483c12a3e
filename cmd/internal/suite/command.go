package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"rendercap/cmd/internal/program"
)

// command reads a case that is a program to run. The case stands at the pointer at.
func (c *fileCase) command(p place, at string) (*program.Options, *fault) {
	switch {
	case c.Input != "":
		return nil, &fault{at + "/command", "give input or command, but not both"}
	case len(c.Command) == 0 || c.Command[0] == "":
		return nil, &fault{at + "/command", "want a program, and then its arguments"}
	}
	dir, err := filepath.Abs(p.dir)
	if err != nil {
		return nil, &fault{at + "/command", err.Error()}
	}
	o := &program.Options{Command: append([]string(nil), c.Command...), Dir: dir}
	if name := o.Command[0]; strings.Contains(name, "/") && !filepath.IsAbs(name) {
		o.Command[0] = filepath.Join(dir, name)
	}
	fs := pflag.NewFlagSet("", pflag.ContinueOnError)
	fs.SetOutput(io.Discard)
	o.Bind(fs)
	if err = fs.Parse(c.Flags); err == nil && fs.NArg() > 0 {
		err = fmt.Errorf("%q is neither a flag nor a flag's value", fs.Arg(0))
	}
	if err != nil {
		return nil, &fault{at + "/flags", err.Error()}
	}
	return o, nil
}

// refuseCommands fails if a case is a program.
func refuseCommands(cases []testCase) error {
	for _, c := range cases {
		if c.program != nil {
			return fmt.Errorf("case %s runs the program %q; if you trust the suite, give --allow-commands", c.name, c.program.Command[0])
		}
	}
	return nil
}

// runProgram captures a case that is a program.
func (r *runner) runProgram(ctx context.Context, c testCase, dir string, result *Result) error {
	o := *c.program
	o.Output, o.Validation = os.Stderr, *cmp.Or(r.Machine.Validation, &o.Validation)
	_, err := program.Capture(ctx, o, dir, false)
	if run, unread := r.readRun(dir); unread == nil {
		result.Device, result.Warnings = run.Device, run.Warnings
	}
	return err
}
