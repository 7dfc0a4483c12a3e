package job

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rendercap/adapter"
	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Input is something to render. Its settings are cheap to learn,
// so that the engine can start while the content loads.
type Input struct {
	// Name is the base name, and the default mission.
	Name string
	// Path is that of a file or a bundle; empty for any other input.
	Path string
	// Files are those that loading has read so far, also if it failed, with the
	// environment once a run has started. It is nil if a program makes the deltas.
	Files *assetfs.Reads
	// Header, if not nil, returns the settings that the input itself asks for.
	Header func(given Settings) (Settings, error)
	// Load returns the deltas from the start, under complete settings.
	Load func(Settings) (Content, error)

	entry  assetfs.Entry // of the model or scenario
	script *script       // nil unless it is a scenario

	peer      *Peer // whose deltas come through [Run.Apply]
	ownCamera bool  // its deltas place the camera, and Load ignores the camera flags
	isDemo    bool  // it runs on every engine, and so does without the shadows that one cannot draw
	isBundle  bool  // its header has every setting, and says which were given as flags
	isModel   bool  // its first delta stores every asset that it has
}

// Content is a loaded input.
type Content struct {
	Input *Input
	// Settings are complete: see [Input.Resolve].
	Settings Settings
	Source   scene.Source
	// SHA256 is that of the input file alone, in hex; empty for the demo.
	SHA256 string
	// Warnings name what the input holds that will not be drawn as written.
	Warnings []string
	// Variants names those of a model.
	Variants []string

	staging staging // of a model
	shaders flagShaders

	reader *scenario.Reader // of a scenario; open until the run ends
	warned int              // how many of the reader's warnings have been given
}

// load is Load, with the shaders that the flags name.
func (in *Input) load(s Settings) (c Content, err error) {
	if s.Shaders != nil && !in.isModel {
		return c, Settings{Shaders: s.Shaders}.checkScenario()
	}
	if s.compiled, err = s.loadShaders(in.Files); err != nil {
		return c, err
	}
	c, err = in.Load(s)
	c.shaders = s.compiled
	return c, err
}

// follow keeps a scenario from loading content that world has no room for.
func (c *Content) follow(world *scene.Scene) {
	if c.reader != nil {
		c.reader.Follow(world)
	}
}

// lateWarnings returns those that reading a scenario has given since the last call.
func (c *Content) lateWarnings() []string {
	if c.reader == nil {
		return nil
	}
	late := c.reader.Warnings()[c.warned:]
	c.warned += len(late)
	return late
}

// Close closes the input's file.
func (c *Content) Close() {
	if c.reader != nil {
		_ = c.reader.Close() // only read
		c.reader = nil
	}
}

// Generated returns an input whose deltas a program makes. Like a scenario, it
// places its own camera.
func Generated(name string, source func(Settings) scene.Source) *Input {
	return &Input{Name: name, ownCamera: true, Load: func(s Settings) (Content, error) {
		if s.Camera != nil || s.Animation != nil || s.Variant != nil {
			return Content{}, fmt.Errorf("--variant, --camera and --animation choose among a model's, and %s is not a model", name)
		}
		return Content{Source: source(s)}, nil
	}}
}

// Open returns the input at path: a bundle if it is a folder, a model if it ends in .gltf
// or .glb, and otherwise a scenario. It loads nothing yet, and leaves any error for later.
func Open(path string) *Input {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return openBundle(path)
	}
	return openFile(path, assetfs.Entry{Name: filepath.Base(path), Reads: new(assetfs.Reads)})
}

func openFile(path string, e assetfs.Entry) *Input {
	if isModel(path) {
		return &Input{
			Name:    filepath.Base(path),
			Path:    path,
			Load:    func(s Settings) (Content, error) { return loadModel(path, e.Traced(), s) },
			Files:   e.Reads,
			entry:   e,
			isModel: true,
		}
	}
	return script{path: path, entry: e}.input(filepath.Base(path), path)
}

// Resolve returns complete settings: given, else the input's, else the defaults.
func (in *Input) Resolve(given Settings) (Settings, error) {
	s, _, err := in.resolve(given)
	return s, err
}

// resolve is Resolve that also returns what was asked for, without the defaults.
func (in *Input) resolve(given Settings) (complete, asked Settings, err error) {
	given.fixed = fixedBy(given)
	if given.Export != nil || given.Resolve != nil {
		given.AA = cmp.Or(given.AA, new(adapter.AATAA))
	}
	if in.Header != nil {
		header, err := in.Header(given)
		if err != nil {
			return Settings{}, Settings{}, err
		}
		given = given.Over(header)
		for _, flag := range header.fixed {
			if !slices.Contains(given.fixed, flag) {
				given.fixed = append(slices.Clip(given.fixed), flag)
			}
		}
	}
	s := given.Over(Defaults())
	s.Mission = cmp.Or(s.Mission, &in.Name)
	return s, given, cmp.Or(s.check(), s.checkReference(in.peer != nil))
}

// still is a source of one delta, before frame 0.
type still struct{ delta *scene.Delta }

func (s *still) Next(int) (*scene.Delta, error) {
	d := s.delta
	s.delta = nil
	return d, nil
}
