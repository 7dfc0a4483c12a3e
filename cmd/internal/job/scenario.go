package job

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rendercap/capture/store"
	"rendercap/examples"
	"rendercap/internal/assetfs"
	"rendercap/internal/buildinfo"
	"rendercap/scene/scenario"
)

// Demo returns the built-in scenario, with shadows. Its file leaves them off, so as to run on every adapter.
func Demo() *Input {
	in := script{path: "demo.json", embedded: true, entry: assetfs.Entry{Reads: new(assetfs.Reads)}}.input("demo", "")
	header := in.Header
	in.isDemo, in.Header = true, func(given Settings) (Settings, error) {
		s, err := header(given)
		s.Shadows = new(true)
		return s, err
	}
	return in
}

// script is a scenario on disk, in a bundle, or among the embedded examples.
type script struct {
	entry    assetfs.Entry
	path     string
	embedded bool
}

func (f script) input(name, path string) *Input {
	return &Input{Name: name, Path: path, Files: f.entry.Reads, Header: f.header, Load: f.load, entry: f.entry, script: &f, ownCamera: true}
}

func (f script) options(s Settings) scenario.Options {
	if f.embedded {
		return scenario.Options{Files: examples.Files}
	}
	return scenario.Options{Dir: filepath.Dir(f.path), AssetRoot: orZero(s.AssetRoot), Via: f.entry}
}

// Scenario returns the text of an input that is a scenario, in a bundle or not, and
// the options with which to read it. The text is nil for any other input.
func (in *Input) Scenario(s Settings) (text []byte, o scenario.Options, err error) {
	switch f := in.script; {
	case f == nil:
		return nil, o, nil
	case f.embedded:
		text, err = fs.ReadFile(examples.Files, f.path)
	default:
		text, err = f.entry.ReadFile(f.path, orZero(s.AssetRoot))
	}
	return text, in.script.options(s), err
}

func (f script) countFrames(s Settings) (int, error) {
	r, err := f.open(s)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	return r.CountFrames()
}

// hashOf returns the SHA-256 of an input's own file.
func hashOf(path string, e assetfs.Entry) (string, error) {
	if e.Store != nil {
		return e.Store.Hashes[e.Name], nil
	}
	return buildinfo.HashFile(path)
}

func (f script) open(s Settings) (*scenario.Reader, error) {
	if f.embedded || f.entry.Store != nil {
		return scenario.Open(f.path, f.options(s))
	}
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a scenario must be a regular file, because it is read more than once", f.path)
	}
	return scenario.Open(f.path, f.options(s))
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
		frames, err := r.CountFrames()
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
		c.SHA256, err = hashOf(f.path, f.entry)
	}
	if err != nil {
		c.Close()
	}
	return c, err
}
