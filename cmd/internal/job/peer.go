package job

import (
	"cmp"
	"errors"
	"reflect"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Peer is what the source of deltas asks of a run that it drives through [Run.Apply] and [Run.Draw].
type Peer struct {
	Header     scenario.Header
	Require    []adapter.Capability
	FirstFrame int
	// Scripted marks a peer that plays a scenario and reads no answers. Its
	// header says how long the run is, and a rejection is a fault.
	Scripted bool
}

// frames returns the length of the run, or 0 if it has no set end.
func (p *Peer) frames(given Settings) int {
	if p.Scripted {
		return orZero(cmp.Or(given.Frames, p.Header.Frames))
	}
	return orZero(given.Frames)
}

// Input returns the peer as an input, whose scene begins empty.
func (p Peer) Input() *Input {
	in := Generated("live", func(Settings) scene.Source { return &still{} })
	in.peer, in.Files = &p, &assetfs.Reads{KeepOrigins: true} // for the environment of a recording
	in.Header = func(given Settings) (Settings, error) {
		header, err := headerSettings(p.Header)
		if err == nil && orZero(given.Orbit) && p.frames(given) == 0 {
			err = errors.New("--orbit makes one turn over the run, so it needs --frames")
		}
		header.Frames = new(cmp.Or(p.frames(given), store.MaxFrames))
		return header, err
	}
	return in
}

// Check refuses options that no peer could make good.
func (o Options) Check() error {
	s := o.Settings
	switch {
	case s.Export != nil && o.Dir == "":
		return errors.New("--export needs a folder to write to: -o DIR")
	case s.Kinds != nil && o.Dir == "":
		return errors.New("--kinds needs a folder to write to: -o DIR")
	}
	s.Frames = cmp.Or(s.Frames, new(store.MaxFrames))
	s, err := (&Input{peer: new(Peer)}).Resolve(s)
	if err != nil {
		return err
	}
	if _, err := o.engine(s); err != nil {
		return err
	}
	_, err = s.loadShaders(nil)
	return cmp.Or(s.checkScenario(), err)
}

// ForWindow returns o without the settings that each of a window's inputs brings
// with it. It refuses what [Start] would, before there is a window to start in.
func (o Options) ForWindow() (Options, error) {
	if !reflect.DeepEqual(o.Settings, o.Settings.Without(Exporting)) {
		return o, errors.New("a window cannot export; use --record FILE, then: rendercap capture FILE --export engine-native")
	}
	if name := o.Settings.Adapter; name != nil && *name != "vulkan" {
		return o, errWindowAdapter(*name)
	}
	o.Settings = o.Settings.Without(OneInput | PerInput)
	checked := o
	checked.Settings.Kinds = nil // an excerpt has a folder of its own
	return o, checked.Check()
}
