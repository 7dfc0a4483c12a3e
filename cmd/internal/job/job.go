package job

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/store"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Options are what a command asks of a run.
type Options struct {
	// Settings are those given.
	Settings Settings
	// Dir, unless empty, is the folder of the capture.
	Dir string
	// Record, unless empty, is the file that gets a peer's run as a scenario.
	Record string
	// Video, unless empty, is a file for ffmpeg to make of the finished capture.
	Video string
	// Overwrite lets the run replace a capture in Dir, and any file Record or Video.
	Overwrite bool
	// Resume continues the capture that Dir holds, if any.
	Resume bool
	// Bundle stores the input's files and the settings in the capture.
	Bundle bool
	// Like, unless nil, is an earlier run. Where both choose a model's camera or
	// exposure automatically, this one keeps the earlier choice.
	Like *capture.Run

	// Host, unless nil, lends its device.
	Host *Host
	// Engine, unless nil, is a window's Vulkan engine, not yet started. It draws
	// in place of the one that --adapter names.
	Engine adapter.Engine
	// Floor shades every mesh with one constant colour, and Profile has the engine time its passes.
	Floor, Profile bool
	// Sharp has a GPU take the most anisotropy, whatever the settings say.
	Sharp bool

	// Filters follow those that the settings ask for, and Sinks follow the capture.
	Filters []Filter
	Sinks   []adapter.Sink
	// Scores, unless nil, gets the error of each frame that has a reference.
	Scores *Scores
}

// Run is a loaded input and a started renderer. The input's deltas pass through
// a list of filters, and deltas and frames go to a list of sinks. It is not safe
// for concurrent use.
type Run struct {
	// Content has the filtered Source. Its Settings lack the default buffers that the engine lacks.
	Content
	Renderer *renderer.Renderer
	// Frames is the frame before which the run ends; 0 if it has no set end.
	Frames int

	options     Options
	identity    capture.Run // zero until a peer's run needs it
	environment environment
	relight     bool // the scene has yet to get the environment

	sinks     store.Sinks
	audit     store.Audit
	capture   *store.Writer   // nil without a folder
	recording *recording      // nil without a file
	header    scenario.Header // of the recording

	validationErrors, validationWarnings int
}

// Start loads the input, starts the engine and hashes the modules, all at once.
// A fault in the input is reported before one in the environment, and an error
// leaves no trace. After success the caller ends the run with [Run.Capture],
// [Run.Close] or [Run.Stop].
//
// The scene of a model is only for drawing: its textures may lose their pixels.
func Start(in *Input, o Options) (*Run, error) {
	s, asked, err := in.resolve(o.Settings)
	if err != nil {
		return nil, err
	}
	s.like = o.Like
	engine, err := o.engine(s)
	if err != nil {
		return nil, err
	}
	info := engine.Describe()
	if s.Shaders != nil || s.Posts != nil || s.Resolve != nil {
		if err := info.Require(0, adapter.CapShaders); err != nil {
			return nil, err
		}
	}
	if asked.Buffers == nil {
		s.Buffers = new(*s.Buffers & info.Buffers)
	}
	if in.isDemo && o.Settings.Shadows == nil && !info.Has(adapter.CapShadows) {
		s.Shadows = new(false)
	}
	r := &Run{Frames: *s.Frames, options: o, relight: true, header: s.Header()}
	r.sinks = append(store.Sinks{&r.audit}, o.Sinks...)
	if asked.Buffers == nil {
		r.header.Buffers = nil // the default, which depends on the engine that replays
	}
	options := s.options()
	options.ReferenceOnRequest = in.peer != nil
	if options.Profile = o.Profile; o.Scores != nil {
		options.Score = o.Scores.note
	}

	var loadErr, lightErr, hashErr, startErr error
	var wg sync.WaitGroup
	wg.Go(func() { r.Content, loadErr = in.load(s) })
	if o.Host != nil && o.Host.environment.op != nil {
		r.environment = o.Host.environment
	} else {
		wg.Go(func() { r.environment, lightErr = loadEnvironment(s, in.Files) })
	}
	if p := in.peer; p != nil {
		wg.Wait() // a peer that is refused must leave a window's engine for the next
		if err := cmp.Or(info.Require(*s.Buffers, p.Require...), loadErr, lightErr); err != nil {
			return nil, err
		}
		r.Frames, options.FirstFrame, options.InFlight = p.frames(o.Settings), p.FirstFrame, 1
	} else {
		paceCollector()
		wg.Go(func() { r.identity, hashErr = identify(info, s.Modules) })
	}
	r.Renderer, startErr = renderer.New(engine, options)
	wg.Wait()
	if err := cmp.Or(loadErr, lightErr, hashErr, startErr); err != nil {
		if startErr == nil {
			_, _ = r.Stop() // err matters more
		}
		r.Content.Close()
		return nil, err
	}
	out := r.Renderer.Options().Output
	if o.Sharp && r.Renderer.Device().Type != "cpu" {
		out.Anisotropy = adapter.MaxAnisotropy
		s.Anisotropy, r.header.Anisotropy = new(out.Anisotropy), new(out.Anisotropy)
	}
	r.adopt(in, s)
	if stops := r.staging.exposure; stops != nil {
		out.Exposure, r.header.Exposure = *stops, stops
	}
	if out != r.Renderer.Options().Output {
		if err := r.Renderer.SetOutput(out); err != nil {
			_, _ = r.Stop() // err matters more
			return nil, err
		}
	}
	// A host's run may be played in a window, which can save the scene.
	if in.isModel && *s.Adapter == "vulkan" && o.Host == nil {
		r.Source = &shedding{Source: r.Source}
	}
	r.Source = r.source(&r.Content, r.Renderer.Scene(), &r.relight)
	if in.peer != nil {
		r.Renderer.Watch(watcher{r})
		r.Note(r.Renderer.Device().Startup)
	}
	logWarnings(r.Warnings)
	return r, nil
}

// CreateFiles begins the capture and the recording that the options ask for.
func (r *Run) CreateFiles() error { return r.createFiles(nil) }

func (r *Run) createFiles(resume *store.Resume) (err error) {
	o := r.options
	if o.Dir != "" {
		if r.identity.ModuleHashes == nil {
			if r.identity, err = identify(r.Renderer.Info(), r.Settings.Modules); err != nil {
				return err
			}
		}
		run := r.Describe()
		if p := r.Input.peer; p != nil && (!p.Scripted || r.Frames == 0) {
			run.Settings.Frames = 0 // none is promised
		}
		if r.capture, err = store.Create(o.Dir, store.Options{Overwrite: o.Overwrite, Resume: resume, Run: run}); err != nil {
			return err
		}
		r.sinks = slices.Insert(r.sinks, 1, adapter.Sink(r.capture))
	}
	if o.Record != "" {
		r.recording, err = createRecording(o.Record, r.header)
	}
	return err
}

// Play draws the next frames, several at a time, for the sinks.
func (r *Run) Play(ctx context.Context, frames int) error {
	return store.Cause(r.Renderer.Run(ctx, r.Source, frames, r.sinks))
}

// Skip is Play for frames that nobody will look at. The sinks get their deltas.
func (r *Run) Skip(ctx context.Context, frames int) error {
	return store.Cause(r.Renderer.Skip(ctx, r.Source, frames, r.sinks))
}

// Warn logs what an input holds that will not be drawn as written, and adds it to Warnings.
func (r *Run) Warn(warnings []string) {
	logWarnings(warnings)
	r.Warnings = append(r.Warnings, warnings...)
}

func logWarnings(warnings []string) {
	for _, warning := range warnings {
		slog.Warn(warning)
	}
}

// Stop ends a run that has no files. It closes the input and the Renderer, and
// returns what the latter does.
func (r *Run) Stop() ([]adapter.Message, error) {
	r.Warn(r.lateWarnings())
	r.Warn(r.Renderer.NewWarnings())
	r.Content.Close()
	return r.Renderer.Close()
}

// finish stops the run and finishes its files. It returns cause, which is what
// cut the run short, or else its own error.
func (r *Run) finish(cause error) (summary store.Summary, err error) {
	frames := r.Renderer.NextFrame()
	if errors.As(cause, new(*scene.GlyphMiss)) {
		frames++ // the frame that could not be drawn
	}
	shutdown, err := r.Stop()
	if r.Input.peer != nil {
		r.Note(shutdown)
	}
	err = cmp.Or(cause, err, r.recording.close(frames, cmp.Or(cause, err)))
	if r.capture == nil {
		return summary, err
	}
	summary, closeErr := r.capture.Close(store.End{Shutdown: shutdown, Warnings: r.Warnings, Err: err})
	return summary, cmp.Or(err, closeErr)
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }
