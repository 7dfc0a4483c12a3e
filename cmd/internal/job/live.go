package job

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/internal/words"
	"rendercap/scene"
)

// Done reports whether the run has drawn all its frames.
func (r *Run) Done() bool { return r.Frames > 0 && r.Renderer.NextFrame() >= r.Frames }

// Captures reports whether the run has a folder to capture to.
func (r *Run) Captures() bool { return r.capture != nil }

// Apply applies d before the next frame. Any error but a *scene.Rejection ends the run.
func (r *Run) Apply(d *scene.Delta) error {
	r.Settings.overrule(d)
	err := r.Renderer.Apply(d)
	// A delta that ends the run is recorded too, so that a replay ends alike.
	return cmp.Or(r.recording.write(r.Renderer.NextFrame(), d), err)
}

// Replace is Apply for a delta whose ops describe the whole scene.
func (r *Run) Replace(d *scene.Delta) error {
	d.Ops = append([]scene.Op{&scene.Clear{}}, d.Ops...)
	err := r.Apply(d)
	r.relight = r.relight || err == nil
	return err
}

// watcher passes each delta on to the sinks. The renderer lists the
// Rejected that it is given in the next frame's Result.
type watcher struct{ *Run }

func (w watcher) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	if rejected != nil && !w.Input.peer.Scripted && !d.Derived {
		d.Expect, rejected.Expected = rejected.Code, true // the peer is told, so a replay must expect it
	}
	return w.sinks.Delta(frame, d, version, rejected)
}

// Draw draws the next frame. With keep, it captures the frame and returns the
// path of its record. The Result is valid until the next call.
func (r *Run) Draw(keep bool) (_ *adapter.Result, record string, err error) {
	if err := r.Begin(nil); err != nil {
		return nil, "", err
	}
	return r.Finish(keep)
}

// Camera returns the scene's camera with the camera flags laid over it, but for --orbit.
func (r *Run) Camera() scene.Camera { return aimed(r.Renderer.Scene().Camera(), r.Settings) }

// Begin starts the next frame, as the renderer's Begin does. A view, unless nil,
// is laid over [Run.Camera] for that frame alone, between two cuts.
func (r *Run) Begin(view *scene.SetCamera) error {
	if view == nil {
		if err := r.feed(); err != nil {
			return err
		}
		return r.Renderer.Begin()
	}
	c := r.Camera().With(view)
	if err := r.feed(); err != nil {
		return err
	}
	own := r.Renderer.Scene().Camera()
	if err := r.cutTo(c); err != nil {
		return err
	}
	if err := r.Renderer.Begin(); err != nil {
		return err
	}
	return r.cutTo(own)
}

func (r *Run) cutTo(c scene.Camera) error {
	return r.Apply(&scene.Delta{Index: derivedIndex, Derived: true, Ops: []scene.Op{c.Op(), &scene.Cut{}}})
}

// Finish is the rest of Draw, for the oldest frame begun.
func (r *Run) Finish(keep bool) (_ *adapter.Result, record string, err error) {
	result, err := r.Renderer.Finish()
	if err != nil {
		return nil, "", err
	}
	r.Note(result.Frame.Messages)
	r.Warn(r.Renderer.NewWarnings())
	if !keep {
		return result, "", nil
	}
	return result, filepath.Join(r.options.Dir, layout.RecordPath(result.Plan.Frame)), r.sinks.Frame(result)
}

// feed applies what the filters ask of the next frame.
func (r *Run) feed() error {
	for {
		d, err := r.Source.Next(r.Renderer.NextFrame())
		if d == nil || err != nil {
			return err
		}
		if err := r.Apply(d); err != nil && !errors.As(err, new(*scene.Rejection)) { // the log has that
			return err
		}
	}
}

// LogValidation logs one message of the validation layer, or of an adapter.
func LogValidation(m adapter.Message) {
	slog.Warn(fmt.Sprintf("validation reports the %s %s: %s", m.Severity, m.ID, m.Text))
}

// Note logs and counts validation messages, since most frames have no record to hold them.
func (r *Run) Note(messages []adapter.Message) {
	for _, m := range messages {
		LogValidation(m)
		if m.Severity == adapter.SeverityError {
			r.validationErrors++
		} else {
			r.validationWarnings++
		}
	}
}

// Validation returns the counts of the validation messages so far.
func (r *Run) Validation() (errors, warnings int) { return r.validationErrors, r.validationWarnings }

// Close ends a peer's run and finishes its files. Cause is what cut it short, or
// nil. Close returns cause, else its own error, else a *VerdictError for a fault.
func (r *Run) Close(cause error) error {
	_, err := r.finish(cause)
	switch {
	case err != nil:
		return err
	case r.validationErrors > 0:
		return &VerdictError{"the run gave " + words.Count(r.validationErrors, "validation error")}
	}
	return verdict(r.audit.Surprise)
}
