package suite

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
)

// Options configure [Suite.Run].
type Options struct {
	// Output is the folder of results.
	Output string
	// Machine overrides every case's settings: see [BindMachine].
	Machine job.Settings
	// Cases, unless empty, holds patterns of the names to run, as for [path.Match].
	Cases []string
	Shard Shard
	// Update replaces the baselines that differ, if every case is captured cleanly.
	Update bool
	// AllowCommands lets a case be a program to run.
	AllowCommands bool
	// Done, if not nil, is told of each case once its result is final.
	Done func(Result)
}

// Run captures the cases on one device, judges them, and writes the results.
// A case that fails is no error. An interrupt or a fault of the machine is, and
// ends the run; the report then still comes back, and is written if it can be.
func (s *Suite) Run(ctx context.Context, o Options) (*Report, error) {
	cases, err := s.choose(o.Cases, o.Shard)
	if err == nil && !o.AllowCommands {
		err = refuseCommands(cases)
	}
	if err != nil {
		return nil, err
	}
	if _, err := job.NewEngine(*o.Machine.Over(job.Defaults()).Adapter); err != nil {
		return nil, err
	}
	report := s.newReport()
	report.Shard, report.Update = o.Shard, o.Update
	out, err := s.claim(o.Output, *report)
	if err != nil {
		return nil, err
	}
	defer out.close()

	o.Machine.AssetRoot = &s.assetRoot
	r := runner{Suite: s, Options: o}
	var fatal error
	for _, c := range cases {
		result := Result{Name: c.name, Status: Errored, Message: "not run"}
		if fatal == nil {
			result, fatal = r.run(ctx, c)
		}
		report.Cases = append(report.Cases, result)
		if !o.Update {
			r.tell(result)
		}
	}
	messages, err := r.host.Close()
	for _, m := range messages {
		if m.Severity == adapter.SeverityError {
			report.problem("closing the device gave the validation error %s", m.ID)
		}
	}
	if fatal = cmp.Or(fatal, err, ctx.Err()); fatal != nil {
		report.problem("the run ended early: %v", fatal)
	}
	if o.Update {
		fatal = cmp.Or(fatal, s.update(report, o.Output))
		r.tell(report.Cases...)
	}
	return report, cmp.Or(fatal, out.save(report))
}

type runner struct {
	*Suite
	Options
	host job.Host
}

func (r *runner) tell(results ...Result) {
	for _, result := range results {
		if r.Done != nil {
			r.Done(result)
		}
	}
}

// run returns a case's result, and an error if no other case should be tried.
func (r *runner) run(ctx context.Context, c testCase) (Result, error) {
	start := time.Now()
	result := Result{Name: c.name}
	err := r.capture(ctx, c, &result)
	if err == nil {
		err = r.judge(ctx, c, &result)
	}
	result.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	if err != nil {
		result.Status, result.Message, result.Diff = Errored, err.Error(), nil
	}
	switch {
	case errors.As(err, new(*adapter.EnvironmentError)), errors.Is(err, context.Canceled):
		return result, err
	case errors.As(err, new(*job.VerdictError)):
		result.Status = Failed
	}
	return result, nil
}

// capture captures a case into its folder among the results.
func (r *runner) capture(ctx context.Context, c testCase, result *Result) error {
	actual := casePath(r.Output, c.name, actualDir)
	dir := actual
	if exists(actual) { // it holds the user's files, and a capture starts only in an empty folder
		dir = casePath(r.Output, c.name, asideDir)
	}
	record := r.render
	if c.program != nil {
		record = r.runProgram
	} else if isImages(c.input) {
		record = r.importImages
	}
	err := record(ctx, c, dir, result)
	if dir != actual {
		err = cmp.Or(cannotWrite(moveCapture(actual, dir)), err)
	}
	return err
}

// render captures a scene into dir.
func (r *runner) render(ctx context.Context, c testCase, dir string, result *Result) error {
	o := job.Options{Settings: r.Machine.Over(c.settings), Host: &r.host, Dir: dir}
	if !r.Update {
		o.Like, _ = r.readRun(r.baseline(c.name)) // judge reports a baseline that is absent or unreadable
	}
	j, err := job.Start(job.Open(c.input), o)
	if err != nil {
		return err
	}
	result.Device = j.Renderer.Device()
	_, err = j.Capture(ctx, nil)
	result.Warnings = slices.Clone(j.Warnings)
	for _, text := range j.Departures() {
		text += "; the case keeps its baseline's view until --update"
		slog.Warn(c.name + ": " + text)
		result.Warnings = append(result.Warnings, text)
	}
	return err
}
