package main

import (
	"github.com/spf13/cobra"

	"rendercap/capture/check"
	"rendercap/internal/job"
)

func checkCommand() *cobra.Command {
	var format check.Format
	var options check.Options
	cmd := &cobra.Command{
		Use:   "check PATH",
		Short: "Judge a scenario, a capture or an engine-native export by named rules",
		Long: `Judge PATH, a scenario file, a capture folder or the manifest of an
engine-native export from any engine, by named rules. It needs no GPU.
Each rule passes, fails or is skipped. The exit code is 1 if a rule fails or
none passes. An advisory rule fails the run only with --strict.`,
		Example: `  rendercap check scenario.json
  rendercap check out --strict --quiet
  rendercap check out/engine_native/manifest.json --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := check.Path(args[0], options)
			if err != nil {
				return err
			}
			if err := report.Write(cmd.OutOrStdout(), format); err != nil {
				return err
			}
			if reason := report.Objection(format.Strict); reason != "" {
				return &job.VerdictError{Reason: reason}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&format.JSON, "json", false, "print the report as JSON")
	cmd.Flags().BoolVarP(&format.Quiet, "quiet", "q", false, "print only the failures that decide the exit code")
	cmd.Flags().BoolVar(&format.Strict, "strict", false, "let advisory rules fail the run")
	cmd.Flags().StringVar(&options.Scenario.AssetRoot, "asset-root", "", "refuse a scenario, or a file that it refers to, outside `DIR`")
	cmd.Flags().BoolVar(&options.AllowOutside, "allow-outside", false, "let a manifest name files outside its folder")
	return cmd
}
