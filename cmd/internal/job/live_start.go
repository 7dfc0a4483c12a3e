package job

import (
	"cmp"
	"errors"
	"fmt"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/renderer"
	"rendercap/scene/scenario"
)

// LiveOptions are what the user asks of a [Live] run.
type LiveOptions struct {
	Settings Settings
	// Dir, unless empty, is the folder of the frames that are captured.
	Dir string
	// Record, unless empty, is the file that gets the run as a scenario.
	Record string
	// Overwrite lets the run replace a capture in Dir, and any file Record.
	Overwrite bool
	// Engine, unless nil, is a window's Vulkan engine, not yet started. It draws
	// in place of the one that --adapter names.
	Engine adapter.Engine
}

// engine returns the engine of a run with complete settings s.
func (o LiveOptions) engine(s Settings) (adapter.Engine, error) {
	if o.Engine != nil && *s.Adapter != "vulkan" {
		return nil, errWindowAdapter(*s.Adapter)
	}
	engine, err := engineChoice{*s.Adapter, orZero(s.InputScript)}.open()
	return cmp.Or(o.Engine, engine), err
}

func errWindowAdapter(name string) error {
	return fmt.Errorf("a window needs --adapter vulkan, not %s", name)
}

// Peer is what the source of a [Live] run's deltas asks of it.
type Peer struct {
	Header     scenario.Header
	Require    []adapter.Capability
	FirstFrame int
	// Scripted marks a peer that plays a scenario and reads no answers. Its
	// header says how long the run is, and a rejection is a fault.
	Scripted bool
}

// Check refuses options that no peer could make good.
func (o LiveOptions) Check() error {
	s := o.Settings
	switch {
	case s.Export != nil && o.Dir == "":
		return errors.New("--export needs a folder to write to: -o DIR")
	case s.Kinds != nil && o.Dir == "":
		return errors.New("--kinds needs a folder to write to: -o DIR")
	}
	s.Frames = cmp.Or(s.Frames, new(store.MaxFrames))
	s, err := new(Input).Resolve(s)
	if err != nil {
		return err
	}
	if _, err := o.engine(s); err != nil {
		return err
	}
	return s.checkScenario()
}

// StartLive starts an engine on an empty scene. An error leaves no trace. After
// success the caller calls [Live.CreateFiles], and in any case [Live.Close].
func StartLive(o LiveOptions, p Peer) (*Live, error) {
	header, err := headerSettings(p.Header)
	if err != nil {
		return nil, err
	}
	l := &Live{scripted: p.Scripted, options: o, Frames: orZero(o.Settings.Frames)}
	if p.Scripted {
		l.Frames = cmp.Or(l.Frames, orZero(header.Frames))
	}
	if orZero(o.Settings.Orbit) && l.Frames == 0 {
		return nil, errors.New("--orbit makes one turn over the run, so it needs --frames")
	}
	header.Frames = new(cmp.Or(l.Frames, store.MaxFrames))
	in := &Input{Name: "live", Header: func(Settings) (Settings, error) { return header, nil }}
	if l.job, err = startEmpty(in, o, p); err != nil {
		return nil, err
	}
	l.Renderer, l.relight = l.job.Renderer, true
	l.log.Sink = nowhere{}
	l.Renderer.Watch(watcher{l})
	l.Note(l.Renderer.Device().Startup)
	l.header = l.job.Settings.header()
	if o.Settings.Buffers == nil && header.Buffers == nil {
		l.header.Buffers = nil // the default, which depends on the engine that replays
	}
	return l, nil
}

// startEmpty starts a job whose source holds only what the camera flags ask for.
func startEmpty(in *Input, o LiveOptions, p Peer) (*Job, error) {
	s, asked, err := in.resolve(o.Settings)
	if err != nil {
		return nil, err
	}
	engine, err := o.engine(s)
	if err != nil {
		return nil, err
	}
	info := engine.Describe()
	if asked.Buffers == nil {
		s.Buffers = new(*s.Buffers & info.Buffers)
	}
	if err := info.Require(*s.Buffers, p.Require...); err != nil {
		return nil, err
	}
	j := &Job{Settings: s, Input: in}
	if j.environment, err = loadEnvironment(s); err != nil {
		return nil, err
	}
	options := s.options()
	options.FirstFrame, options.InFlight = p.FirstFrame, 1
	if j.Renderer, err = renderer.New(engine, options); err != nil {
		return nil, err
	}
	j.Source = override(&still{}, j.Renderer.Scene(), s)
	return j, nil
}

// CreateFiles begins the capture and the recording that the options ask for.
func (l *Live) CreateFiles() (err error) {
	j, o := l.job, l.options
	if o.Dir != "" {
		if j.Modules, err = moduleHashes(j.Renderer.Info(), j.Settings.Modules); err != nil {
			return err
		}
		run := j.describe()
		if !l.scripted || l.Frames == 0 {
			run.Settings.Frames = 0 // none is promised
		}
		if l.capture, err = store.Create(o.Dir, store.Options{Overwrite: o.Overwrite, Run: run}); err != nil {
			return err
		}
		l.log.Sink = l.capture
	}
	if o.Record != "" {
		l.recording, err = createRecording(o.Record, l.header)
	}
	return err
}

// header returns the header of a scenario that runs under complete settings s.
func (s Settings) header() scenario.Header {
	return scenario.Header{
		Version: scenario.Version, Size: (*[2]int)(s.Size), FPS: s.FPS, Time: s.Time,
		Background: s.Background, Tonemap: (*string)(s.Tonemap), Exposure: s.Exposure, AA: (*string)(s.AA),
		Buffers:  append([]string{}, s.Buffers.Names()...),
		GamePart: s.GamePart, Mission: s.Mission, GlyphSlots: s.GlyphSlots,
	}
}
