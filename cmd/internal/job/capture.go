package job

import (
	"cmp"
	"context"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/buildinfo"
	"rendercap/scene"
)

// CaptureOptions say where a capture goes.
type CaptureOptions struct {
	Dir string
	// Overwrite allows a folder that holds a capture, and replaces that capture.
	Overwrite bool
	// Resume continues the capture that the folder holds, if any.
	Resume bool
	// Video, unless empty, is a file for ffmpeg to make of the finished capture.
	Video string
	// Written, if not nil, is called after each frame is on disk, concurrently.
	Written func()
}

// VerdictError says that a run reached its end, and that what it found is bad.
type VerdictError struct{ Reason string }

func (e *VerdictError) Error() string { return e.Reason }

// Capture renders the job into a folder and closes it. A folder or video that is
// refused costs no frame. Once ctx is done, the frames in flight are written
// and the capture is marked incomplete. The Summary holds even with an error.
func (j *Job) Capture(ctx context.Context, o CaptureOptions) (store.Summary, error) {
	sink := &notifier{written: o.Written}
	w, err := j.create(ctx, o, sink)
	if err != nil {
		j.abandon()
		return store.Summary{}, store.Cause(err)
	}
	sink.Sink = w
	runErr := store.Cause(j.fill(ctx, w, sink))
	shutdown, stopErr := j.Close()
	summary, closeErr := w.Close(store.End{Shutdown: shutdown, Warnings: j.Warnings, Err: cmp.Or(runErr, stopErr)})
	if err = cmp.Or(runErr, stopErr, closeErr); err == nil {
		err = store.Cause(o.makeVideo(ctx))
	}
	return summary, cmp.Or(err, verdict(sink.audit.Faults(summary, o.Dir)))
}

// create opens the folder, once nothing else stands in the way of the run.
func (j *Job) create(ctx context.Context, o CaptureOptions, sink *notifier) (*store.Writer, error) {
	if err := cmp.Or(ctx.Err(), o.checkVideo(ctx, *j.Settings.Buffers)); err != nil {
		return nil, err
	}
	if o.Overwrite && layout.IsCapture(o.Dir) {
		if err := cmp.Or(j.proofread(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	options := store.Options{Overwrite: o.Overwrite, Run: j.describe()}
	if o.Resume {
		options.Resume = j.resume(ctx, sink)
	}
	return store.Create(o.Dir, options)
}

// fill draws the frames that w lacks, and skips through those that it has.
func (j *Job) fill(ctx context.Context, w *store.Writer, sink *notifier) (err error) {
	for first, frames := 0, *j.Settings.Frames; first < frames && err == nil; {
		kept, n := w.Kept(first), 1
		for first+n < frames && w.Kept(first+n) == kept {
			n++
		}
		if !kept {
			err = j.Renderer.Run(ctx, j.Source, n, sink)
		} else if !w.Complete() {
			err = j.Renderer.Skip(ctx, j.Source, n, sink)
			for range n {
				sink.tell()
			}
		}
		first += n
	}
	if err != nil || w.Complete() {
		return err
	}
	return j.finishInput()
}

// verdict returns a *VerdictError for a reason that is not empty.
func verdict(reason string) error {
	if reason == "" {
		return nil
	}
	return &VerdictError{reason}
}

// describe returns the part of run.json that is known before the first frame.
func (j *Job) describe() capture.Run {
	s, engine := j.Settings, j.Renderer.Info()
	return capture.Run{
		Settings: capture.Settings{
			Input: j.Input.Name, InputSHA256: j.SHA256,
			Size: *s.Size, Frames: *s.Frames, FPS: *s.FPS, Time: *s.Time, AA: string(*s.AA),
			Buffers: s.Buffers.Names(), Tonemap: *s.Tonemap, Exposure: *s.Exposure,
			Background: *s.Background, Validation: *s.Validation, GlyphSlots: *s.GlyphSlots,
			Eye: s.Eye, Target: s.Target, FOV: orZero(s.FOV), Camera: orZero(s.Camera), Orbit: *s.Orbit,
			Animation: orZero(s.Animation), Kinds: orZero(s.Kinds),
			Export: orZero(s.Export), ExportFrames: orZero(s.ExportFrames).String(), Reference: orZero(s.Reference),
			Environment: j.environment.name, EnvironmentSHA256: j.environment.sha256,
		},
		GamePart: *s.GamePart, Mission: *s.Mission,
		ToolVersion: buildinfo.Version(), ModuleHashes: j.Modules,
		Adapter:  capture.Adapter{Name: engine.Name, Version: engine.Version},
		Device:   j.Renderer.Device(),
		Warnings: j.Warnings,
	}
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

// notifier is a sink that tells of each frame that it has passed on.
type notifier struct {
	adapter.Sink
	written func()
	audit   store.Audit
}

func (n *notifier) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	n.note(frame, d, rejected)
	return n.Sink.Delta(frame, d, version, rejected)
}

func (n *notifier) note(frame int, d *scene.Delta, rejected *adapter.Rejected) {
	_ = n.audit.Delta(frame, d, 0, rejected)
}

func (n *notifier) Frame(r *adapter.Result) error {
	err := n.Sink.Frame(r)
	if err == nil {
		n.tell()
	}
	return err
}

func (n *notifier) tell() {
	if n.written != nil {
		n.written()
	}
}
