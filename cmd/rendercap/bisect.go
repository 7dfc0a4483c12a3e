package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"rendercap/adapter"
	"rendercap/cmd/internal/bisect"
	"rendercap/cmd/internal/job"
	"rendercap/internal/outfile"
	"rendercap/internal/words"
)

func bisectCommand() *cobra.Command {
	var options bisect.Options
	var output string
	var asJSON, overwrite bool
	var at int
	defaults := job.Defaults()
	defaults.Validation = new(adapter.ValidationOff)
	cmd := &cobra.Command{
		Use:   "bisect GOOD BAD",
		Short: "Find the changes that explain a difference between two scenarios, models or bundles",
		Long: `Find the first frame in which the pixels of two inputs differ. Then replay
GOOD with subsets of BAD's changes, down to a set that gives BAD's frame exactly
and from which none can be left out. The exit code is 1 if pixels differ.`,
		Example: `  rendercap bisect good.json bad.json
  rendercap bisect old.glb new.glb --budget 90s
  rendercap bisect good.json bad.json -o repro.json --size 320x180
  rendercap bisect good.json bad.json --aa taa --at 40 --json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("at") {
				options.At = &at
			}
			options.Settings.Validation = cmp.Or(options.Settings.Validation, defaults.Validation)
			plan := outfile.Plan{
				Files: []outfile.File{{Flag: "-o", Path: output, Kind: bisect.Kind}}, Overwrite: overwrite,
				Inputs: func() []string { return options.Settings.Reads(args...) },
			}
			if err := plan.Check(); err != nil {
				return err
			}
			return runBisect(cmd, args, options, output, asJSON)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write GOOD with the changes found as the scenario `FILE`")
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "let -o replace a FILE that bisect did not write")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().IntVar(&at, "at", 0, "explain `FRAME` (default: the first that differs)")
	cmd.Flags().Var(&options.Budget, "budget", "give the best set so far after `LIMIT`: a number of replays, or a time such as 90s")
	bindRendering(cmd.Flags(), &options.Settings, defaults, "kinds", "module")
	return cmd
}

func runBisect(cmd *cobra.Command, args []string, options bisect.Options, output string, asJSON bool) error {
	const interval = 3 * time.Second
	last := time.Now()
	options.Progress = func(replays, changes int) {
		if time.Since(last) >= interval {
			last = time.Now()
			slog.Info(fmt.Sprintf("still bisecting: %s left after %s", words.Count(changes, "change"), words.Count(replays, "replay")))
		}
	}
	report, err := bisect.Run(cmd.Context(), args[0], args[1], options)
	if err != nil {
		return err
	}
	// A file that cannot be written must not cost the report.
	if output != "" {
		err = report.Save(output)
	}
	write := report.WriteText
	if asJSON {
		write = report.WriteJSON
	}
	if err := cmp.Or(write(cmd.OutOrStdout()), err); err != nil || report.Verdict != bisect.Different {
		return err
	}
	return &job.VerdictError{Reason: fmt.Sprintf("the inputs differ at frame %d", *report.Frame)}
}
