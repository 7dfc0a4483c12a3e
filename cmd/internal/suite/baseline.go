package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff"
	"rendercap/capture/layout"
	"rendercap/cmd/internal/job"
	"rendercap/internal/jsonx"
)

func (s *Suite) baseline(name string) string { return filepath.Join(s.baselines, name) }

// judge compares a clean capture with its baseline. With Update, it marks a case
// Updated and leaves the replacing for later.
func (r *runner) judge(ctx context.Context, c testCase, result *Result) error {
	baseline, actual := r.baseline(c.name), casePath(r.Output, c.name, actualDir)
	switch {
	case exists(baseline):
	case r.Update:
		result.Status, result.Message = Updated, "a new baseline"
		return nil
	default:
		return &job.VerdictError{Reason: fmt.Sprintf("%s in %s; --update records one", noBaseline, baseline)}
	}
	was, err := r.readRun(baseline)
	if err != nil {
		return err
	}
	now, err := r.readRun(actual)
	if err != nil {
		return err
	}
	unvalidated := was.Device.Validating && !now.Device.Validating
	if r.Update {
		if unvalidated && now.Settings.Validation != adapter.ValidationOff {
			return &job.VerdictError{Reason: lostValidation}
		}
		c.options = diff.Options{}
	}
	c.options.AllowOutside = r.AllowOutside
	d, err := diff.Compare(ctx, baseline, actual, c.options)
	switch {
	case err != nil && r.Update && ctx.Err() == nil:
		result.Status, result.Message = Updated, "the old baseline was unreadable: "+err.Error()
	case err != nil:
		return err
	case d.FramesCompared == 0 && d.Verdict != diff.Different:
		return &job.VerdictError{Reason: "no frame was compared"}
	default:
		object(d, r.objections(d, was, now))
		if err := r.conclude(result, d); err != nil {
			return err
		}
	}
	if result.Status == Updated && unvalidated {
		result.Warnings = append(result.Warnings, "the old baseline was validated, and the new one is not")
	}
	return nil
}

// conclude gives a case the status that follows from d, and keeps what shows a difference.
func (r *runner) conclude(result *Result, d *diff.Report) error {
	name := result.Name
	result.Status, result.Message, result.Diff = Passed, d.Summary, d
	if d.Verdict == diff.Identical {
		d.A, d.B = "", ""
		defer removeIfEmpty(casePath(r.Output, name, ""))
		return cannotWrite(removeCapture(casePath(r.Output, name, actualDir)))
	}
	if r.Update {
		result.Status = Updated
	} else if d.Verdict == diff.Different {
		result.Status = Failed
	}
	// With both sides, the results can be read and merged on another machine.
	d.A, d.B = casePath("", name, baselineDir), casePath("", name, actualDir)
	return r.copyCapture(casePath(r.Output, name, baselineDir), r.baseline(name), r.baseline(name))
}

// readRun reads a capture's run.json. It refuses any other folder, which is not ours to replace.
func (s *Suite) readRun(dir string) (*capture.Run, error) {
	if info, err := os.Lstat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: a baseline must be a folder, not a file or a link", dir)
	}
	path := filepath.Join(dir, layout.RunPath)
	data, err := s.read(path, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s, so it is not a baseline; move it away", dir, layout.RunPath)
	} else if err != nil {
		return nil, err
	}
	if !layout.IsRun(data) {
		return nil, fmt.Errorf("%s is not that of a capture, so its folder is not a baseline; move it away", path)
	}
	run := new(capture.Run)
	if err := jsonx.Unmarshal(data, run); err != nil {
		return nil, jsonx.In(path, err)
	}
	return run, nil
}

const lostValidation = "the baseline was validated, but this run was not; install the validation layer, or give --validation off"

// objections says why a baseline does not vouch for a run, however alike the two
// are in what both have. Diff allows such a pair, but a suite would stop checking.
func (r *runner) objections(d *diff.Report, was, now *capture.Run) (reasons []string) {
	if gained := d.OnlyInB.Names(); len(gained) > 0 {
		reasons = append(reasons, "the case gains "+strings.Join(gained, ", "))
	}
	if lost := d.OnlyInA.Names(); len(lost) > 0 {
		reasons = append(reasons, "the case loses "+strings.Join(lost, ", "))
	}
	if reasons != nil && !r.Update {
		reasons[len(reasons)-1] += "; --update records that"
	}
	switch before, after := was.Device.Validating, now.Device.Validating; {
	case before && !after && now.Settings.Validation != adapter.ValidationOff:
		reasons = append(reasons, lostValidation)
	case !before && after && r.Update:
		reasons = append(reasons, "the case gains validation")
	}
	if r.Update && was.Framed == nil && now.Framed != nil && d.Verdict == diff.Identical {
		reasons = append(reasons, "the case gains a record of its framing")
	}
	return reasons
}

// object makes d different, if there are reasons to.
func object(d *diff.Report, reasons []string) {
	if len(reasons) == 0 {
		return
	}
	d.Problems = append(d.Problems, reasons...)
	if d.Verdict != diff.Different {
		d.Verdict, d.Summary = diff.Different, "different: "+strings.Join(reasons, "; ")
	} else {
		d.Summary += "; " + strings.Join(reasons, "; ")
	}
}
