// Package renderer is the frame loop: it applies deltas to a scene, plans each
// frame, and has an engine draw it.
package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"time"

	"rendercap/adapter"
	"rendercap/internal/platform"
	"rendercap/renderer/internal/plan"
	"rendercap/scene"
)

// ErrClosed is returned for work asked of a closed Renderer.
var ErrClosed = errors.New("the renderer is closed")

// Renderer owns a scene and a started engine. Frames are numbered on across
// calls of Draw and Run. After an error from the engine, a *scene.GlyphMiss, or
// a [scene.SetOutput] that the engine cannot draw, Apply, Draw and Run all return that error.
// A Renderer is not safe for concurrent use.
type Renderer struct {
	engine   adapter.Engine
	info     adapter.Info
	device   adapter.Device
	options  Options
	scene    *scene.Scene
	clock    scene.Clock
	planner  plan.Planner
	animator scene.Animator
	slots    []slot
	usable   int  // how many of the slots Run may use at the present size
	budgeted bool // InFlight was left to the default
	begun    overlap
	sampler  sampler
	refusal  error // why no more work is taken
	closed   bool
	watcher  adapter.DeltaSink

	// The next frame: its number, and what has happened since the last.
	frame    int
	applied  int
	rejected []adapter.Rejected
	applying time.Duration
	next     adapter.Destination
}

// New checks the options, checks that the engine offers what they ask for, and
// starts it with an empty scene. The caller must Close the Renderer.
func New(engine adapter.Engine, o Options) (*Renderer, error) {
	budgeted := o.InFlight == 0
	o, err := o.resolve()
	if err != nil {
		return nil, err
	}
	info := engine.Describe()
	if err := o.fit(info); err != nil {
		return nil, err
	}
	config := adapter.Config{Device: o.Device, Validation: o.Validation, InFlight: o.InFlight, Profile: o.Profile, HangTimeout: o.HangTimeout}
	if o.Reference > 0 {
		config.InFlight++ // the sampler's
	}
	device, err := engine.Start(config)
	if err != nil {
		return nil, err
	}
	r := &Renderer{engine: engine, info: info, device: device, options: o, slots: make([]slot, o.InFlight), frame: o.FirstFrame}
	r.scene, r.clock = scene.NewWithSlots(o.GlyphSlots), scene.NewClock(o.Start, o.FPS)
	r.usable, r.budgeted = o.InFlight, budgeted
	r.sampler = sampler{slot: o.InFlight, jitters: boxJitters(o.Reference)}
	for i := range r.slots {
		r.slots[i].index = i
	}
	return r, nil
}

// Scene returns the scene for reading. Change it through [Renderer.Apply] only,
// or the engine will miss the change.
func (r *Renderer) Scene() *scene.Scene { return r.scene }

// Info describes the engine.
func (r *Renderer) Info() adapter.Info { return r.info }

// Device describes what the engine runs on.
func (r *Renderer) Device() adapter.Device { return r.device }

// Options returns the options in force, with their defaults filled in.
func (r *Renderer) Options() Options { return r.options }

// NewWarnings names the characters that text has had no glyph for, and the lights
// that had no room for shadows, in the frames drawn since the last call.
func (r *Renderer) NewWarnings() []string { return r.planner.NewWarnings() }

// NextFrame returns the number of the next frame.
func (r *Renderer) NextFrame() int { return r.frame }

// Watch has w, unless nil, told of each later delta that Apply or Draw applies or
// rejects, the poses of clips included. An error from w is returned by that call.
func (r *Renderer) Watch(w adapter.DeltaSink) { r.watcher = w }

// Apply sets d.Time, applies d to the scene and passes it on to the engine. A
// *scene.Rejection changes nothing, and is also listed in the next frame's Result.
func (r *Renderer) Apply(d *scene.Delta) error {
	rejected, err := r.deliver(d, r.watcher)
	if err == nil && rejected != nil {
		return new(rejected.Rejection)
	}
	return err
}

// apply returns a rejection as a Rejected, which is valid until the next call.
func (r *Renderer) apply(d *scene.Delta) (*adapter.Rejected, error) {
	if r.refusal != nil {
		return nil, r.refusal
	}
	start := platform.Now()
	defer func() { r.applying += platform.Since(start) }()
	d.Time = r.Time()
	commit, err := r.scene.Apply(d)
	if rejection, ok := errors.AsType[*scene.Rejection](err); ok {
		expected := d.Expect == scene.CodeAny || d.Expect == rejection.Code
		r.rejected = append(r.rejected, adapter.Rejected{Rejection: *rejection, Expected: expected})
		return &r.rejected[len(r.rejected)-1], nil
	}
	if err == nil {
		r.applied++
		err = r.follow(commit)
	}
	if err == nil {
		r.planner.Committed(commit)
		err = r.engine.Commit(commit)
		commit.Delta = nil // or the scene would keep a model's ops
	}
	return nil, r.fail(err)
}

// deliver applies d and tells sink, which may be nil. A rejection is no error.
func (r *Renderer) deliver(d *scene.Delta, sink adapter.DeltaSink) (*adapter.Rejected, error) {
	rejected, err := r.apply(d)
	if err != nil || sink == nil {
		return rejected, err
	}
	return rejected, sink.Delta(r.frame, d, r.scene.Version(), rejected)
}

// Close stops the engine, failed or not, and returns the validation messages
// that belong to no frame. A second call does nothing.
func (r *Renderer) Close() ([]adapter.Message, error) {
	if r.closed {
		return nil, nil
	}
	r.closed, r.refusal = true, ErrClosed
	return r.engine.Stop()
}

// fail returns err and, unless it is nil, refuses all further work. A glyph
// miss is given its frame.
func (r *Renderer) fail(err error) error {
	if miss, ok := errors.AsType[*scene.GlyphMiss](err); ok {
		miss.Frame = r.frame
	}
	if r.refusal == nil {
		r.refusal = err
	}
	return err
}

// PollInput returns the player's input before the next frame. It is neutral for
// an engine without adapter.CapPlayerInput.
func (r *Renderer) PollInput() (adapter.Input, error) {
	source, ok := r.engine.(adapter.InputSource)
	if r.refusal != nil || !ok || !r.info.Has(adapter.CapPlayerInput) {
		return nil, r.refusal
	}
	input, err := source.PollInput(r.frame)
	if err != nil {
		return nil, r.fail(err)
	}
	if err := input.Check(); err != nil {
		return nil, r.fail(adapter.Environmentf("adapter %s returned bad input for frame %d: %w", r.info.Name, r.frame, err))
	}
	maps.DeleteFunc(input, func(_ string, strength float32) bool { return strength == 0 })
	return input, nil
}

// Time returns the time of the next frame, in seconds.
func (r *Renderer) Time() float64 { return r.clock.At(r.frame) }

// Rate returns how fast time runs: 1 until a [scene.SetClock] says otherwise, and 0 while paused.
func (r *Renderer) Rate() float64 { return r.clock.Rate() }

// SetOutput changes the output from the next frame on. It is checked as in [New],
// and an error changes nothing. A new size resets the history; see also [adapter.ResetMode].
func (r *Renderer) SetOutput(out adapter.Output) error {
	if r.refusal != nil {
		return r.refusal
	}
	o := r.options
	o.Output = out
	o, err := o.resolve()
	if err == nil {
		err = o.fit(r.info)
	}
	if err != nil {
		return err
	}
	r.options = o
	if r.budgeted {
		r.usable = defaultInFlight(o, runtime.GOMAXPROCS(0))
	}
	return nil
}

// follow takes up the clock and the output that an accepted delta sets.
func (r *Renderer) follow(c *scene.Commit) error {
	r.clock.Set(r.frame, c.Clock)
	for _, change := range c.Assets {
		if shader, ok := change.Asset.(*scene.Shader); ok {
			if err := r.info.Require(0, adapter.CapShaders); err != nil {
				return fmt.Errorf("frame %d: %s: %w", r.frame, shader.Name, err)
			}
		}
	}
	if c.Output == (scene.SetOutput{}) {
		return nil
	}
	out := r.options.Output
	if size := c.Output.Size; size != nil {
		out.Width, out.Height = size[0], size[1]
	}
	out.AA, out.Tonemap = *cmp.Or((*adapter.AA)(c.Output.AA), &out.AA), *cmp.Or((*adapter.Tonemap)(c.Output.Tonemap), &out.Tonemap)
	out.Background, out.Exposure = *cmp.Or(c.Output.Background, &out.Background), *cmp.Or(c.Output.Exposure, &out.Exposure)
	out.Shadows, out.Skybox = *cmp.Or(c.Output.Shadows, &out.Shadows), *cmp.Or(c.Output.Skybox, &out.Skybox)
	if err := r.SetOutput(out); err != nil {
		return fmt.Errorf("frame %d: an output op: %w", r.frame, err)
	}
	return nil
}
