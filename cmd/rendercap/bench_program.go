package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rendercap/capture/layout"
	"rendercap/cmd/internal/bench"
	"rendercap/cmd/internal/job"
)

// benchesProgram reports whether the arguments end with a command. After --, a
// lone scenario, model or bundle is still an INPUT.
func benchesProgram(cmd *cobra.Command, args []string) bool {
	if dash := cmd.ArgsLenAtDash(); dash < 0 || dash == len(args) {
		return false
	}
	return len(args) > 1 || !isScene(args[0])
}

// isScene reports whether path names a scenario, a model or a bundle.
func isScene(path string) bool {
	_, err := os.Stat(filepath.Join(path, layout.BundlePath))
	return err == nil || job.Open(path).IsModel() || strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json")
}

func runBenchProgram(cmd *cobra.Command, args []string, f *benchFlags) (err error) {
	if cmd.ArgsLenAtDash() > 0 {
		return errors.New("give INPUT or -- PROGRAM, but not both")
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains([]string{"frames", "warmup", "json"}, flag.Name) {
			err = fmt.Errorf("--%s does not apply to a program; it takes --frames, --warmup and --json", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	report, err := bench.MeasureProgram(cmd.Context(), args, f.Options, cmd.ErrOrStderr())
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return report.WriteJSON(cmd.OutOrStdout())
	}
	return report.WriteText(cmd.OutOrStdout())
}
