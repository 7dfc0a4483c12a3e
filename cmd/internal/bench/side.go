package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture/store"
)

// Side is a build of rendercap, and the arguments that make it print one round's report.
type Side struct {
	// Name stands for the side in an error.
	Name    string
	Program string
	Args    []string
}

// Round runs the side in a process of its own, so that neither side inherits the other's heap or driver.
func (s Side) Round(ctx context.Context) (*Report, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.Program, s.Args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, store.ErrInterrupted
	}
	if err != nil {
		said := strings.TrimSpace(stderr.String())
		said = strings.TrimPrefix(said[strings.LastIndexByte(said, '\n')+1:], "rendercap: ")
		failure := fmt.Errorf("a round of %s failed: %s", s.Name, cmp.Or(said, err.Error()))
		const environmentExit = 4
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == environmentExit {
			return nil, &adapter.EnvironmentError{Err: failure}
		}
		return nil, failure
	}
	r := new(Report)
	if err = json.Unmarshal(out, r); err == nil { // a later build may add keys
		err = r.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s did not print a report of bench --json: %w", s.Name, err)
	}
	return r, nil
}
