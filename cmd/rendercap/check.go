package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"rendercap/capture/check"
	"rendercap/cmd/internal/conformance"
	"rendercap/cmd/internal/job"
	"rendercap/internal/assetfs"
)

func checkCommand() *cobra.Command {
	var format check.Format
	var options check.Options
	var engine adapterCheck
	cmd := &cobra.Command{
		Use:   "check PATH | --adapter NAME",
		Short: "Judge a scenario, a model, a capture, an engine-native export or an adapter by named rules",
		Long: `Judge PATH, a scenario, a glTF model, a capture folder, the manifest of an
engine-native export from any engine, or an adapter's shared library, by named
rules. It needs no GPU, unless the adapter does. To check a library is to run it.
Each rule passes, fails or is skipped. The exit code is 1 if a rule fails or
none passes. An advisory rule fails the run only with --strict.`,
		Example: `  rendercap check scenario.json
  rendercap check model.glb --strict
  rendercap check out --strict --quiet
  rendercap check out/engine_native/manifest.json --json
  rendercap check engine.so
  rendercap check --adapter vulkan`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if (len(args) == 1) == (engine.name != "") {
				return errors.New("check takes either a PATH or --adapter NAME")
			}
			if len(args) == 1 && conformance.IsLibrary(args[0]) {
				if root := options.Scenario.AssetRoot; root != "" && assetfs.Escapes(args[0], root) {
					return fmt.Errorf("%s is outside the asset root", args[0])
				}
				engine.name, engine.isPath = args[0], true
			}
			var report *check.Report
			switch {
			case engine.answer != "":
				return conformance.Answer(engine.rule, engine.open, engine.answer)
			case engine.name != "":
				report, err = engine.judge(cmd.Context())
			case engine.rule != "" || cmd.Flags().Changed("timeout"):
				err = errors.New("--rule and --timeout are for an adapter")
			default:
				report, err = check.Path(args[0], options)
			}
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
	cmd.Flags().StringVar(&options.Scenario.AssetRoot, "asset-root", "", "let a scenario name any file under `DIR`, which must hold PATH too (default: its own folder)")
	cmd.Flags().BoolVar(&options.AllowOutside, "allow-outside", false, "let a capture or a manifest name files outside its folder")
	cmd.MarkFlagsMutuallyExclusive("asset-root", "allow-outside")
	cmd.Flags().StringVar(&engine.name, "adapter", "", "judge the built-in adapter `NAME`, or a library")
	cmd.Flags().StringVar(&engine.rule, "rule", "", "run only the adapter rule `NAME`, in this process, as for a debugger")
	cmd.Flags().DurationVar(&engine.timeout, "timeout", time.Minute, "how long an adapter may take over one rule")
	cmd.Flags().StringVar(&engine.answer, "answer", "", "write the outcome of --rule to `FILE`, for the parent process")
	cmd.Flags().Lookup("answer").Hidden = true
	return cmd
}
