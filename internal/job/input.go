package job

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"rendercap/scene"
	"rendercap/scene/gltf"
)

// Input is something to render. Opening one is cheap and tells its settings,
// so that the engine can start while the content loads.
type Input struct {
	// Name is the base name, and the default mission.
	Name string
	// Header holds the settings that the input itself asks for.
	Header Settings
	// Load returns the deltas from the start, under complete settings.
	Load func(Settings) (Content, error)
}

// Content is a loaded input.
type Content struct {
	Source scene.Source
	// SHA256 is that of the input file alone, in hex; empty for the demo.
	SHA256 string
	// Warnings name what the input holds that will not be drawn as written.
	Warnings []string
}

// Demo returns the built-in scene.
func Demo() *Input {
	return &Input{Name: "demo", Load: loadDemo}
}

// Open opens a .gltf or .glb file.
func Open(path string) (*Input, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gltf", ".glb":
		return &Input{
			Name: filepath.Base(path),
			Load: func(s Settings) (Content, error) { return loadModel(path, s) },
		}, nil
	}
	return nil, fmt.Errorf("%s: the input must be a .gltf or .glb file", path)
}

// Resolve returns complete settings: given, else the input's, else the defaults.
func (in *Input) Resolve(given Settings) (Settings, error) {
	s := given.Over(in.Header).Over(Defaults())
	s.Mission = cmp.Or(s.Mission, &in.Name)
	return s, s.check()
}

func loadModel(path string, s Settings) (Content, error) {
	model, err := gltf.Load(path, gltf.Options{AssetRoot: *s.AssetRoot})
	if err != nil {
		return Content{}, err
	}
	source, err := stage(model.Ops(gltf.Placement{}), model.Cameras, s)
	if err != nil {
		return Content{}, fmt.Errorf("%s: %w", path, err)
	}
	hash, err := hashFile(path)
	return Content{Source: source, SHA256: hash, Warnings: model.Warnings}, err
}

// still is a source of one delta, before frame 0.
type still struct{ delta *scene.Delta }

func (s *still) Next(int) (*scene.Delta, error) {
	d := s.delta
	s.delta = nil
	return d, nil
}
