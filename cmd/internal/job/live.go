package job

import (
	"cmp"
	"errors"
	"log/slog"
	"path/filepath"

	"rendercap/adapter"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/words"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Live is a run whose deltas and frames are asked for one at a time. It keeps
// the capture and the recording in step with them. It is not safe for
// concurrent use.
type Live struct {
	// Renderer is for reading and for input. Apply and Draw go through the Live.
	Renderer *renderer.Renderer
	// Frames is the frame before which the run ends; 0 if it has no set end.
	Frames int

	job       *Job
	scripted  bool
	options   LiveOptions
	header    scenario.Header // of the recording
	capture   *store.Writer   // nil without a folder
	recording *recording      // nil without a file
	log       notifier
	relight   bool // the scene has yet to get --environment

	validationErrors, validationWarnings int
}

// Done reports whether the run has drawn all its frames.
func (l *Live) Done() bool { return l.Frames > 0 && l.Renderer.NextFrame() >= l.Frames }

// Captures reports whether the run has a folder to capture to.
func (l *Live) Captures() bool { return l.capture != nil }

// Warn logs what an input holds that will not be drawn as written.
func (l *Live) Warn(warnings []string) {
	logWarnings(warnings)
	l.job.Warnings = append(l.job.Warnings, warnings...)
}

// Apply applies d before the next frame. Any error but a *scene.Rejection ends the run.
func (l *Live) Apply(d *scene.Delta) error {
	l.job.Settings.overrule(d)
	err := l.Renderer.Apply(d)
	// A delta that ends the run is recorded too, so that a replay ends alike.
	return cmp.Or(l.recording.write(l.Renderer.NextFrame(), d), err)
}

// Replace is Apply for a delta whose ops describe the whole scene.
func (l *Live) Replace(d *scene.Delta) error {
	d.Ops = append([]scene.Op{&scene.Clear{}}, d.Ops...)
	err := l.Apply(d)
	l.relight = l.relight || err == nil
	return err
}

// watcher passes each delta on to the capture's log. The renderer lists the
// Rejected that it is given in the next frame's Result.
type watcher struct{ *Live }

func (w watcher) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	if rejected != nil && !w.scripted && !d.Derived {
		d.Expect, rejected.Expected = rejected.Code, true // the peer is told, so a replay must expect it
	}
	return w.log.Delta(frame, d, version, rejected)
}

// Draw draws the next frame. With keep, it captures the frame and returns the
// path of its record. The Result is valid until the next call.
func (l *Live) Draw(keep bool) (_ *adapter.Result, record string, err error) {
	if err := l.steer(); err != nil {
		return nil, "", err
	}
	result, err := l.Renderer.Draw()
	if err != nil {
		return nil, "", err
	}
	l.Note(result.Frame.Messages)
	if !keep {
		return result, "", nil
	}
	return result, filepath.Join(l.options.Dir, layout.RecordPath(result.Plan.Frame)), l.capture.Frame(result)
}

// steer applies what the camera flags and --environment ask of the next frame.
func (l *Live) steer() error {
	apply := func(d *scene.Delta) error {
		if err := l.Apply(d); !errors.As(err, new(*scene.Rejection)) {
			return err
		}
		return nil // the log has it
	}
	d, err := l.job.Source.Next(l.Renderer.NextFrame())
	if d != nil {
		err = apply(d)
	}
	if op := l.job.environment.op; err == nil && l.relight && op != nil {
		l.relight = false
		err = apply(&scene.Delta{Index: derivedIndex, Derived: true, Ops: []scene.Op{op}})
	}
	return err
}

// Note logs and counts validation messages, since most frames have no record to hold them.
func (l *Live) Note(messages []adapter.Message) {
	for _, m := range messages {
		slog.Warn("validation", "severity", m.Severity, "id", m.ID, "text", m.Text)
		if m.Severity == adapter.SeverityError {
			l.validationErrors++
		} else {
			l.validationWarnings++
		}
	}
}

// Validation returns the counts of the validation messages so far.
func (l *Live) Validation() (errors, warnings int) { return l.validationErrors, l.validationWarnings }

// Buffers returns those that the settings ask for.
func (l *Live) Buffers() adapter.BufferSet { return *l.job.Settings.Buffers }

// Close ends the run and finishes its files. Cause is what cut it short, or
// nil. Close returns cause, else its own error, else a *VerdictError for a fault.
func (l *Live) Close(cause error) error {
	frames := l.Renderer.NextFrame()
	if errors.As(cause, new(*scene.GlyphMiss)) {
		frames++ // the frame that could not be drawn
	}
	shutdown, err := l.job.Close()
	l.Note(shutdown)
	err = cmp.Or(cause, err, l.recording.close(frames, cmp.Or(cause, err)))
	if l.capture != nil {
		_, closeErr := l.capture.Close(store.End{Shutdown: shutdown, Warnings: l.job.Warnings, Err: err})
		err = cmp.Or(err, closeErr)
	}
	switch {
	case err != nil:
		return err
	case l.validationErrors > 0:
		return &VerdictError{"the run gave " + words.Count(l.validationErrors, "validation error")}
	case l.log.audit.Surprise != "":
		return &VerdictError{l.log.audit.Surprise}
	}
	return nil
}

// nowhere is the sink of a run that captures nothing.
type nowhere struct{}

func (nowhere) Delta(int, *scene.Delta, uint64, *adapter.Rejected) error { return nil }
func (nowhere) Frame(*adapter.Result) error                              { return nil }
