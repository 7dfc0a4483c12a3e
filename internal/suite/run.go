package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/internal/job"
	"rendercap/internal/layout"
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
	// Done, if not nil, is told of each case once its result is final.
	Done func(Result)
}

// Run captures the cases on one device, judges them, and writes the results.
// A case that fails is no error. An interrupt or a fault of the machine is, and
// ends the run; the report then still comes back, and is written if it can be.
func (s *Suite) Run(ctx context.Context, o Options) (*Report, error) {
	cases, err := s.choose(o.Cases, o.Shard)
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
	j, err := r.host.Start(job.Open(c.input), r.Machine.Over(c.settings))
	if err == nil {
		result.Device = j.Renderer.Device()
		_, err = j.Capture(ctx, job.CaptureOptions{Dir: casePath(r.Output, c.name, actualDir)})
	}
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

// judge compares a clean capture with its baseline. With Update, it marks a case
// Updated and leaves the replacing for later.
func (r *runner) judge(ctx context.Context, c testCase, result *Result) error {
	baseline, actual := r.baseline(c.name), casePath(r.Output, c.name, actualDir)
	switch err := checkBaseline(baseline); {
	case errors.Is(err, fs.ErrNotExist) && r.Update:
		result.Status, result.Message = Updated, "a new baseline"
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return &job.VerdictError{Reason: fmt.Sprintf("there is no baseline in %s; --update records one", baseline)}
	case err != nil:
		return err
	}
	if r.Update {
		c.options = diff.Options{}
	}
	c.options.AllowOutside = r.AllowOutside
	d, err := diff.Compare(ctx, baseline, actual, c.options)
	switch {
	case err != nil && r.Update && ctx.Err() == nil:
		result.Status, result.Message = Updated, "the old baseline was unreadable: "+err.Error()
		return nil
	case err != nil:
		return err
	case d.FramesCompared == 0 && d.Verdict != diff.Different:
		return &job.VerdictError{Reason: "no frame was compared"}
	}
	result.Status, result.Message, result.Diff = Passed, d.Summary, d
	if d.Verdict == diff.Identical {
		d.A, d.B = "", ""
		return cannotWrite(os.RemoveAll(casePath(r.Output, c.name, "")))
	}
	if r.Update {
		result.Status = Updated
	} else if d.Verdict == diff.Different {
		result.Status = Failed
	}
	// With both sides, the results can be read and merged on another machine.
	d.A, d.B = casePath("", c.name, baselineDir), casePath("", c.name, actualDir)
	return r.copyCaptures(casePath(r.Output, c.name, baselineDir), baseline, baseline)
}

// checkBaseline returns [fs.ErrNotExist] if nothing is at path, and another
// error if what is there is not a capture's folder, and so not ours to replace.
func checkBaseline(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s: a baseline must be a folder, not a file or a link", path)
	}
	if _, err := fs.Stat(os.DirFS(path), layout.RunPath); err != nil {
		return fmt.Errorf("%s has no %s, so it is not a baseline; move it away", path, layout.RunPath)
	}
	return nil
}
