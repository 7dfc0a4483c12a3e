package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rendercap/adapter"
	"rendercap/cmd/internal/bench"
	"rendercap/cmd/internal/bench/workload"
	"rendercap/cmd/internal/job"
	"rendercap/internal/outfile"
)

type benchFlags struct {
	bench.Options
	workload  string
	scale     int
	asJSON    bool
	artifacts bench.Artifacts
	baseline  string
	threshold float64
	force     bool
	against   string
	rounds    int
	budgets   []string
}

func benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [INPUT | -- PROGRAM [ARGS]]",
		Short: "Measure frame latency and throughput",
		Long: `Draw INPUT, a built-in workload or the demo in several runs, each after a
warm-up: pipelined for throughput, a frame at a time for latency, and once more
for the device's passes. With -o, writing a capture is measured too. The exit
code is 1 if a budget is missed, or if a figure is worse by more than the
threshold than the baseline's or, with --against, than the other side's.
With -- PROGRAM, give the CPU time and the time between presents of a Vulkan program.`,
		Example: `  rendercap bench Duck.glb --orbit --buffers color
  rendercap bench Duck.glb --orbit -o out/bench --trace trace.json --csv frames.csv
  rendercap bench --workload objects --scale 100000 --cpuprofile cpu.pprof
  rendercap bench level.json --json > before.json
  rendercap bench level.json --baseline before.json --threshold 5
  rendercap bench level.json --against old/rendercap --budget p95=16.6
  rendercap bench --frames 500 -- vkcube`,
		Args: func(cmd *cobra.Command, args []string) error {
			if benchesProgram(cmd, args) {
				return nil
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if benchesProgram(cmd, args) {
				return runBenchProgram(cmd, args, &f)
			}
			return runBench(cmd, args, &f)
		},
	}
	fs := cmd.Flags()
	fs.StringVar(&f.workload, "workload", "", "draw the built-in scene `NAME`: "+workload.Names())
	fs.IntVar(&f.scale, "scale", 0, "the workload's `N` objects, triangles, figures, or cells in a layer")
	fs.IntVar(&f.Warmup, "warmup", bench.DefaultWarmup, "draw `N` frames before those that are timed")
	fs.BoolVar(&f.Floor, "floor", false, "shade every mesh with one constant colour")
	fs.BoolVar(&f.Detail, "detail", true, "make the run that times passes, encoding and writing")
	fs.StringVarP(&f.Dir, "output", "o", "", "also measure writing a capture to `DIR`, which must be new or empty")
	fs.BoolVar(&f.Overwrite, "overwrite", false, "replace the capture that DIR holds, and a FILE of another kind")
	fs.BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	fs.StringVar(&f.artifacts.CSV, "csv", "", "write each frame's times to `FILE`")
	fs.StringVar(&f.artifacts.Trace, "trace", "", "write a Chrome trace, which Perfetto opens, to `FILE`")
	fs.StringVar(&f.artifacts.CPUProfile, "cpuprofile", "", "write a pprof profile of CPU time to `FILE`")
	fs.StringVar(&f.artifacts.MemProfile, "memprofile", "", "write a pprof profile of allocations to `FILE`")
	fs.StringVar(&f.baseline, "baseline", "", "compare with `FILE`, the output of an earlier --json")
	fs.BoolVar(&f.force, "force-baseline", false, "compare even with a baseline of another input, device or settings")
	fs.StringVar(&f.against, "against", "", "compare in alternating rounds with `FILE`, another input or build of rendercap")
	fs.IntVar(&f.rounds, "rounds", bench.DefaultRounds, "give each side of --against at most `N` rounds")
	fs.Float64Var(&f.threshold, "threshold", 10, "let a figure be `PERCENT` worse than the baseline's or the other side's")
	fs.StringArrayVar(&f.budgets, "budget", nil, "fail if the latency is over a `LIST` of limits in ms, such as p95=16.6,max=33")

	defaults := job.Defaults()
	defaults.Validation, defaults.Frames = new(adapter.ValidationOff), new(bench.DefaultFrames)
	bindRendering(fs, &f.Settings, defaults, "input-script")
	fs.Lookup("frames").Usage = "time `N` frames; for a scenario, all after the warm-up"
	return cmd
}

// chooseInput sets the input or the workload.
func (f *benchFlags) chooseInput(fs *pflag.FlagSet, args []string) error {
	var scale *int
	if fs.Changed("scale") {
		scale = &f.scale
	}
	switch generated := fs.Changed("workload"); {
	case generated && len(args) > 0:
		return errors.New("give INPUT or --workload, but not both")
	case generated:
		w, err := workload.Find(f.workload, scale)
		f.Workload = &w
		return err
	case scale != nil:
		return errors.New("--scale sizes a built-in scene, so it needs --workload")
	}
	f.Input = inputArgument(args)
	return nil
}

// readBaseline returns nil if none is asked for.
func (f *benchFlags) readBaseline(fs *pflag.FlagSet) (*bench.Report, error) {
	switch given := fs.Changed("baseline"); {
	case !given && !fs.Changed("against") && fs.Changed("threshold"):
		return nil, errors.New("--threshold judges a comparison, so it needs --baseline or --against")
	case !(f.threshold >= 0 && f.threshold <= 1e6):
		return nil, fmt.Errorf("--threshold is %g; want a percentage from 0 to 1000000", f.threshold)
	case !given && f.force:
		return nil, errors.New("--force-baseline needs --baseline")
	case !given:
		return nil, nil
	case f.baseline == "":
		return nil, errors.New("--baseline needs a file")
	}
	return bench.ReadReport(f.baseline)
}

func (f *benchFlags) readBudgets() (budgets []bench.Budget, err error) {
	for _, list := range f.budgets {
		for text := range strings.SplitSeq(list, ",") {
			b, err := bench.ParseBudget(text)
			if err != nil {
				return nil, err
			}
			budgets = append(budgets, b)
		}
	}
	return budgets, nil
}

func runBench(cmd *cobra.Command, args []string, f *benchFlags) error {
	if err := f.chooseInput(cmd.Flags(), args); err != nil {
		return err
	}
	baseline, err := f.readBaseline(cmd.Flags())
	if err != nil {
		return err
	}
	budgets, err := f.readBudgets()
	if err != nil {
		return err
	}
	sides, err := f.sides(cmd.Flags(), args)
	if err != nil {
		return err
	}
	if baseline != nil && !f.force {
		f.Like = &baseline.Setup
	}
	plan := outfile.Plan{
		Files: f.artifacts.Files(), Overwrite: f.Overwrite, Parts: job.CaptureParts(f.Dir),
		Inputs: func() []string { return append(f.Settings.Reads(args...), f.baseline, f.against) },
	}
	if err := plan.Check(); err != nil {
		return err
	}
	slog.SetDefault(slog.New(&once{Handler: slog.Default().Handler()}))
	// The bar moves only between runs, so that drawing it is not measured.
	bar := newProgress(len(f.Runs()), "runs")
	f.Ran = bar.step
	report, err := f.artifacts.Measure(cmd.Context(), f.Options)
	bar.clear()
	if report == nil {
		return err
	}
	if baseline != nil {
		err = cmp.Or(err, report.Compare(baseline, f.threshold))
	}
	report.Hold(budgets)
	if sides != nil && err == nil {
		report.Against, err = f.alternate(cmd.Context(), sides)
	}
	if m, all := report.Against, report.Setup.Settings.Frames; m != nil && f.Input != nil && f.Input.Header != nil && m.Frames < all {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the rounds timed only the first %d of %d frames; --frames %[2]d compares them all", m.Frames, all))
	}
	write := report.WriteText
	if f.asJSON {
		write = report.WriteJSON
		if report.Against.Inconclusive() {
			slog.Warn(report.Against.Summary())
		}
		if baseline != nil {
			for _, d := range report.Baseline.Differences {
				slog.Warn("the baseline is not like for like: " + d.String())
			}
		}
	}
	return cmp.Or(write(cmd.OutOrStdout()), err, report.Verdict())
}
