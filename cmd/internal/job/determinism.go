package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"

	"rendercap/adapter"
	"rendercap/capture"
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
		err = compareRuns(r.options.Dir, dir, *r.Settings.Frames)
	} else {
		err = fmt.Errorf("the second run: %w", err)
	}
	if errors.As(err, new(*VerdictError)) {
		return err
	}
	return cmp.Or(err, os.RemoveAll(dir))
}

// compareRuns returns a *VerdictError for the first frame whose records are not
// canonically equal. Records hold their pixels' hashes, so no image is read.
func compareRuns(first, second string, frames int) error {
	a, err := capture.Open(first)
	if err != nil {
		return err
	}
	defer a.Close()
	b, err := capture.Open(second)
	if err != nil {
		return err
	}
	defer b.Close()
	for frame := range frames {
		x, errA := a.Record(frame)
		y, errB := b.Record(frame)
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		if !x.Equal(y) {
			return &VerdictError{fmt.Sprintf("not deterministic: frame %d is the first that differs, in its %s; the runs are in %s and %s",
				frame, differingPart(x, y), first, second)}
		}
	}
	return nil
}

func differingPart(a, b *capture.Record) string {
	switch {
	case a.SceneHash != b.SceneHash:
		return "scene"
	case !reflect.DeepEqual(a.PixelArtifact, b.PixelArtifact) || !maps.Equal(a.Buffers, b.Buffers):
		return "pixels"
	}
	return "record"
}
