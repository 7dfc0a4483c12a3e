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
	_, err := os.Stat(filepath.Join(args[0], layout.BundlePath))
	isScene := err == nil || job.Open(args[0]).IsModel() || strings.HasPrefix(strings.ToLower(filepath.Ext(args[0])), ".json")
	return len(args) > 1 || !isScene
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
