package job

import (
	"fmt"
	"os"

	"rendercap/capture/store"
	"rendercap/examples"
	"rendercap/internal/buildinfo"
	"rendercap/scene/scenario"
)

// Demo returns the built-in scenario, with shadows. Its file leaves them off, so as to run on every adapter.
func Demo() *Input {
	in := script{path: "demo.json", embedded: true}.input("demo", "")
	header := in.Header
	in.isDemo, in.Header = true, func(given Settings) (Settings, error) {
		s, err := header(given)
		s.Shadows = new(true)
		return s, err
	}
	return in
}

// script is a scenario on disk, or among the embedded examples.
type script struct {
	path     string
	embedded bool
}

func (f script) input(name, path string) *Input {
	return &Input{Name: name, Path: path, Header: f.header, Load: f.load, reopen: f.open, ownCamera: true}
}

func (f script) open(s Settings) (*scenario.Reader, error) {
	if f.embedded {
		return scenario.Open(f.path, scenario.Options{Files: examples.Files})
	}
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a scenario must be a regular file, because it is read more than once", f.path)
	}
	return scenario.Open(f.path, scenario.Options{AssetRoot: orZero(s.AssetRoot)})
}

// header returns the scenario's settings. It scans the rest of the file only
// if nothing else says how long the run is.
func (f script) header(given Settings) (Settings, error) {
	r, err := f.open(given)
	if err != nil {
		return Settings{}, err
	}
	defer r.Close()
	s, err := headerSettings(r.Header)
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", f.path, err)
	}
	if s.Frames == nil && given.Frames == nil && !f.embedded {
		frames, err := scenario.CountFrames(f.path)
		if err != nil {
			return Settings{}, err
		}
		if frames > store.MaxFrames {
			return Settings{}, fmt.Errorf("%s: it has a delta for frame %d, but a run has at most %d frames", f.path, frames-1, store.MaxFrames)
		}
		s.Frames = &frames
	}
	return s, nil
}

func (f script) load(s Settings) (c Content, err error) {
	if err := s.checkScenario(); err != nil {
		return c, err
	}
	if c.reader, err = f.open(s); err != nil {
		return c, err
	}
	c.Source = c.reader
	// No delta comes before frame -1, so this only reads ahead. The first delta,
	// which holds most of the assets, thus loads while the engine starts.
	if _, err = c.reader.Next(-1); err == nil && !f.embedded {
		c.SHA256, err = buildinfo.HashFile(f.path)
	}
	if err != nil {
		c.Close()
	}
	return c, err
}
