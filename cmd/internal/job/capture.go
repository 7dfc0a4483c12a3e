package job

import (
	"cmp"
	"context"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/renderer"
	"rendercap/scene"
)

// VerdictError says that a run reached its end, and that what it found is bad.
type VerdictError struct{ Reason string }

func (e *VerdictError) Error() string { return e.Reason }

// verdict returns a *VerdictError for a reason that is not empty.
func verdict(reason string) error {
	if reason == "" {
		return nil
	}
	return &VerdictError{reason}
}

// Capture renders the run into its folder and ends it. A folder or video that is
// refused costs no frame. Once ctx is done, the frames in flight are written
// and the capture is marked incomplete. The Summary holds even with an error.
// Written, if not nil, is called after each frame is on disk, concurrently.
func (r *Run) Capture(ctx context.Context, written func()) (store.Summary, error) {
	if written == nil {
		written = func() {}
	}
	r.sinks = append(r.sinks, progress(written))
	err := r.create(ctx)
	if err == nil {
		err = r.putBundle()
	}
	if err != nil {
		return r.finish(store.Cause(err))
	}
	summary, err := r.finish(r.fill(ctx, written))
	if err == nil {
		err = store.Cause(r.options.makeVideo(ctx))
	}
	return summary, cmp.Or(err, verdict(r.audit.Faults(summary, r.options.Dir)))
}

// create opens the folder, once nothing else stands in the way of the run.
func (r *Run) create(ctx context.Context) error {
	o := r.options
	if err := cmp.Or(ctx.Err(), o.checkVideo(ctx, *r.Settings.Buffers)); err != nil {
		return err
	}
	if o.Overwrite && layout.IsCapture(o.Dir) {
		if err := cmp.Or(r.proofread(), ctx.Err()); err != nil {
			return err
		}
	}
	if !o.Resume {
		return r.CreateFiles()
	}
	return r.createFiles(&store.Resume{Replay: func(frames int, sink adapter.DeltaSink) error {
		// The audit too, since a complete capture is not run again.
		return r.dryRun(ctx, frames, store.Sinks{&r.audit, deltasOnly{sink}})
	}})
}

// fill draws the frames that the capture lacks, and skips through those that it has.
func (r *Run) fill(ctx context.Context, written func()) (err error) {
	w := r.capture
	for first := 0; first < r.Frames && err == nil; {
		kept, n := w.Kept(first), 1
		for first+n < r.Frames && w.Kept(first+n) == kept {
			n++
		}
		if !kept {
			err = r.Play(ctx, n)
		} else if !w.Complete() {
			err = r.Skip(ctx, n)
			for range n {
				written()
			}
		}
		first += n
	}
	if err != nil || w.Complete() {
		return err
	}
	return r.finishInput()
}

// dryRun gives sink the deltas of the run's first frames. It loads the input
// again and draws nothing, so the run's own renderer stays at frame 0.
func (r *Run) dryRun(ctx context.Context, frames int, sink adapter.DeltaSink) error {
	content, err := r.Input.load(r.Settings)
	if err != nil {
		return err
	}
	defer content.Close()
	o := r.Settings.options()
	o.Buffers = 0
	loop, err := renderer.New(standIn{null.New(), r.Renderer.Info()}, o)
	if err != nil {
		return err
	}
	defer loop.Close()
	return loop.Skip(ctx, r.source(&content, loop.Scene(), new(true)), frames, sink)
}

// standIn is an engine that claims what another offers.
type standIn struct {
	adapter.Engine
	info adapter.Info
}

func (s standIn) Describe() adapter.Info { return s.info }

type deltasOnly struct{ adapter.DeltaSink }

func (deltasOnly) Frame(*adapter.Result) error { return nil }

// progress is a sink that tells of each frame.
type progress func()

func (progress) Delta(int, *scene.Delta, uint64, *adapter.Rejected) error { return nil }
func (p progress) Frame(*adapter.Result) error                            { p(); return nil }
