// Package sandbox is the window in which a person looks at an input. All that
// the person does to a frame reaches the scene as a delta, through a [job.Run],
// so a recording of the visit replays exactly.
package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/capture/store"
	"rendercap/cmd/internal/hud"
	"rendercap/cmd/internal/job"
	"rendercap/internal/platform"
)

// Options are what the user asks of a visit.
type Options struct {
	// Path is the input's; empty for the demo.
	Path     string
	Settings job.Settings
	// Record, unless empty, is the file that gets the visit as a scenario.
	Record    string
	Overwrite bool
	// Shots is the folder for screenshots and captures.
	Shots string
	// Loop starts a scenario again at its end. If it is nil, the demo alone loops.
	Loop *bool
	// Paused holds the first frame.
	Paused bool
	// At, unless nil, is the frame to begin on, paused.
	At  *int
	HUD bool
	// Out is told of picked objects and of the files that are written.
	Out io.Writer
}

// run returns what the visit asks of its run.
func (o *Options) run() job.Options {
	return job.Options{Settings: o.Settings, Record: o.Record, Overwrite: o.Overwrite}
}

// Defaults returns the settings in which a visit differs from other runs.
func Defaults() job.Settings { return job.Settings{AA: new(adapter.AATAA)} }

// Opener opens a window of a size in pixels, and makes its engine.
type Opener func(title string, size job.Size) (screen.Window, screen.Presenter, error)

// Summary says how a visit went.
type Summary struct {
	Frames int
	Device adapter.Device
	// Errors and Warnings count validation messages, those of shutdown included.
	Errors, Warnings int
}

// sandbox is the state of a visit.
type sandbox struct {
	Options
	window    screen.Window
	presenter screen.Presenter
	live      *job.Run
	hud       *hud.HUD

	playback playback
	loader   loader
	watch    watch
	slow     slowFrames
	pilot    pilot
	display  display
	pace     pace
	shots    []func(*sandbox) error // asked for, and waiting for the frame that earlier keys call for

	// result is the frame on show, and the scene stands as it drew it. It is nil before the first.
	result  *adapter.Result
	aa      *adapter.AA // the user's choice, which wins over the input's
	variant variant
	quit    bool
}

// Run shows the input until the window closes, ctx is done or the last frame is
// drawn; none of these is an error. The Summary holds even with an error.
func Run(ctx context.Context, o Options, open Opener) (Summary, error) {
	run, err := o.run().ForWindow()
	if err != nil {
		return Summary{}, err
	}
	s := &sandbox{Options: o, aa: o.Settings.AA, display: display{quiet: !o.HUD}, loader: loader{path: o.Path}}
	if o.At != nil && (*o.At < 0 || *o.At >= store.MaxFrames) {
		return Summary{}, fmt.Errorf("--at is %d; want a frame from 0 to %d", *o.At, store.MaxFrames-1)
	}
	first := load{path: o.Path}
	if first.read(o.run()); first.err != nil {
		return Summary{}, first.err
	}
	content := first.content
	s.playback, s.watch.files = playback{next: content, paused: o.Paused}, first.files
	if o.At != nil {
		s.seek(goal{frame: *o.At})
	}
	defer s.loader.close()
	defer s.playback.close()
	if s.hud, err = hud.New(); err != nil {
		return Summary{}, err
	}
	if s.window, s.presenter, err = open(title(content), *content.Settings.Size); err != nil {
		return Summary{}, err
	}
	defer s.window.Close()
	if err = s.watch.start(s.window.Wake); err != nil {
		return Summary{}, err
	}
	defer s.watch.folders.Close()
	s.watch.follow()
	run.Engine, run.Sharp = s.presenter, !content.SetsAnisotropy
	run.Settings.Environment = nil // it is read with each input
	if s.live, err = job.Start(job.Peer{Header: content.Settings.Header()}.Input(), run); err != nil {
		return Summary{}, err
	}
	if err = s.live.CreateFiles(); err == nil {
		err = s.loop(ctx)
	}
	s.slow.flush()
	err = s.live.Close(err)
	summary := Summary{Frames: s.live.Renderer.NextFrame(), Device: s.live.Renderer.Device()}
	summary.Errors, summary.Warnings = s.live.Validation()
	return summary, err
}

func title(t *job.Preloaded) string { return t.Input.Name + " - rendercap" }

// loop sleeps until there is an event or work is due, and does one round of work.
func (s *sandbox) loop(ctx context.Context) error {
	defer context.AfterFunc(ctx, s.window.Wake)()
	for !s.live.Done() {
		for _, event := range s.window.Wait(max(-platform.Since(s.nextWork()), 0)) {
			s.handle(event)
		}
		if s.quit || s.window.State().Closing || ctx.Err() != nil {
			s.takeShots()
			return nil
		}
		if err := s.work(); err != nil {
			return err
		}
	}
	return nil
}

// nextWork returns when the loop has something to do without an event.
func (s *sandbox) nextWork() time.Time {
	next, look := platform.Now().Add(time.Hour), s.watch.nextLook()
	if s.loader.running != nil {
		look = platform.Now().Add(loadInterval)
	}
	for _, t := range [...]time.Time{look, s.frameDue(), s.presentDue(), s.display.noticeEnds} {
		if !t.IsZero() && t.Before(next) {
			next = t
		}
	}
	return next
}

func (s *sandbox) work() error {
	now := platform.Now()
	reached := func(t time.Time) bool { return !t.IsZero() && !now.Before(t) }
	if err := s.tend(now); err != nil {
		return err
	}
	if reached(s.display.noticeEnds) {
		s.display.notify("")
	}
	if s.playback.steps > 0 && s.atLoopsEnd() && s.loader.running == nil {
		s.request(&load{path: s.loader.path, why: toLoop})
	}
	s.shootIfReady()
	if reached(s.frameDue()) {
		draw := s.frame
		if s.playback.goal != nil && !s.loader.rewinding() {
			draw = s.approach
		}
		if err := draw(); err != nil {
			return err
		}
		if s.atLoopsEnd() && !s.playback.paused && s.loader.running == nil {
			s.request(&load{path: s.loader.path, why: toLoop})
		}
		s.watch.follow()
		s.shootIfReady()
	}
	if reached(s.presentDue()) {
		return s.present()
	}
	return nil
}

// hidden reports whether the window has no pixels.
func (s *sandbox) hidden() bool {
	state := s.window.State()
	return state.Width < 1 || state.Height < 1
}

// failed shows the first error since the input was loaded.
func (s *sandbox) failed(err error) {
	s.display.fault = cmp.Or(s.display.fault, err.Error())
	s.display.stale = true
	slog.Error(err.Error())
}
