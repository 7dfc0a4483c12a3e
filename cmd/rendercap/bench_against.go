package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"rendercap/cmd/internal/bench"
)

// notForRounds lists the flags that a round of --against is not given.
var notForRounds = []string{
	"against", "rounds", "threshold", "budget", "baseline", "force-baseline", "workload", "scale",
	"output", "overwrite", "detail", "json", "csv", "trace", "cpuprofile", "memprofile",
}

// sides returns this side and the other of --against, or nil if it is not given.
func (f *benchFlags) sides(fs *pflag.FlagSet, args []string) ([]bench.Side, error) {
	switch given := fs.Changed("against"); {
	case !given && fs.Changed("rounds"):
		return nil, errors.New("--rounds needs --against")
	case !given:
		return nil, nil
	case f.against == "":
		return nil, errors.New("--against needs an input or a build of rendercap")
	case f.rounds < bench.MinRounds || f.rounds > bench.MaxRounds:
		return nil, fmt.Errorf("--rounds is %d; want %d to %d", f.rounds, bench.MinRounds, bench.MaxRounds)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Flags go on as they were typed, so that each build keeps its own defaults. A later one wins.
	shared := []string{"--json", "--detail=false", "--frames=" + strconv.Itoa(bench.RoundFrames)}
	typed := pflag.NewFlagSet("bench", pflag.ContinueOnError)
	typed.AddFlagSet(fs)
	err = typed.ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error {
		if !slices.Contains(notForRounds, flag.Name) {
			shared = append(shared, "--"+flag.Name+"="+value)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var input []string
	if w := f.Workload; w != nil {
		input = []string{"--workload=" + f.workload, "--scale=" + strconv.Itoa(w.Scale)}
	} else if len(args) > 0 {
		input = []string{asPath(args[0])}
	}
	current := bench.Side{Name: "this build", Program: self, Args: slices.Concat([]string{"bench"}, input, shared)}
	other := bench.Side{Name: f.against, Program: self, Args: slices.Concat([]string{"bench", asPath(f.against)}, shared)}
	if _, err := os.Stat(f.against); err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	if !isScene(f.against) {
		if other.Program, err = exec.LookPath(asPath(f.against)); err != nil {
			return nil, fmt.Errorf("--against: %s is neither an input nor a program that can be run", f.against)
		}
		other.Args = current.Args
	}
	return []bench.Side{current, other}, nil
}

// asPath keeps a file's name from being taken for a flag, or looked for on the PATH.
func asPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return "." + string(filepath.Separator) + name
}

// alternate makes the rounds. With -o they write beside DIR, to measure the same disk.
func (f *benchFlags) alternate(ctx context.Context, sides []bench.Side) (m *bench.Match, err error) {
	if f.Dir != "" {
		var scratch string
		if scratch, err = os.MkdirTemp(filepath.Dir(filepath.Clean(f.Dir)), ".bench-rounds-"); err != nil {
			return nil, err
		}
		defer func() { err = cmp.Or(err, os.RemoveAll(scratch)) }()
		for i := range sides {
			sides[i].Args = slices.Concat(sides[i].Args, []string{"--overwrite", "--output=" + filepath.Join(scratch, strconv.Itoa(i))})
		}
	}
	bar := newProgress(f.rounds, "rounds")
	defer bar.clear()
	current := func(ctx context.Context) (*bench.Report, error) {
		defer bar.step()
		return sides[0].Round(ctx)
	}
	if m, err = bench.Alternate(ctx, current, sides[1].Round, f.rounds, f.threshold); err != nil {
		return nil, err
	}
	m.Other = f.against
	return m, nil
}
