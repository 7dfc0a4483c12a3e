package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"rendercap/adapter"
	"rendercap/capture/store"
)

// CaptureTwice is [Run.Capture], followed by a second run of the same input on a
// new engine. A *VerdictError names the first frame that differs, and the
// temporary folder where the second capture is then kept.
func (r *Run) CaptureTwice(ctx context.Context, written func()) (store.Summary, error) {
	summary, err := r.Capture(ctx, written)
	if !finished(err) {
		return summary, err
	}
	return summary, cmp.Or(r.repeat(ctx, written), err)
}

// finished reports whether a run that ended with err drew all its frames.
func finished(err error) bool { return err == nil || errors.As(err, new(*VerdictError)) }

func (r *Run) repeat(ctx context.Context, written func()) error {
	dir, err := os.MkdirTemp("", "rendercap-second-run")
	if err != nil {
		return adapter.Environmentf("cannot make a folder for the second run: %w", err)
	}
	second, err := Start(r.Input, Options{Settings: r.Settings, Dir: dir})
	if err == nil {
		_, err = second.Capture(ctx, written)
	}
	if finished(err) {
		err = compareRuns(r.options.Dir, dir)
	} else {
		err = fmt.Errorf("the second run: %w", err)
	}
	if errors.As(err, new(*VerdictError)) {
		return err
	}
	return cmp.Or(err, os.RemoveAll(dir))
}

// compareRuns returns a *VerdictError if two captures are not canonically equal.
func compareRuns(first, second string) error {
	difference, err := store.FirstDifference(first, second)
	if difference == "" {
		return err
	}
	return &VerdictError{fmt.Sprintf("not deterministic: %s; the runs are in %s and %s", difference, first, second)}
}
