package job

import (
	"cmp"
	"fmt"
	"path/filepath"

	"rendercap/adapter"
	"rendercap/internal/buildinfo"
	"rendercap/scene"
	"rendercap/scene/gltf"
	"rendercap/scene/scenario"
)

// Input is something to render. Its settings are cheap to learn,
// so that the engine can start while the content loads.
type Input struct {
	// Name is the base name, and the default mission.
	Name string
	// Header, if not nil, returns the settings that the input itself asks for.
	Header func(given Settings) (Settings, error)
	// Load returns the deltas from the start, under complete settings.
	Load func(Settings) (Content, error)

	// reopen, which a scenario has, reads it from the start and loads nothing ahead.
	reopen func(Settings) (*scenario.Reader, error)

	ownCamera bool // its deltas place the camera, and Load ignores the camera flags
	isModel   bool // its first delta stores every asset that it has
}

// Content is a loaded input.
type Content struct {
	Source scene.Source
	// SHA256 is that of the input file alone, in hex; empty for the demo.
	SHA256 string
	// Warnings name what the input holds that will not be drawn as written.
	Warnings []string

	reader *scenario.Reader // of a scenario; open until the run ends
}

// close closes the input's file, and returns the warnings that reading it gave.
func (c *Content) close() []string {
	if c.reader == nil {
		return nil
	}
	warnings := c.reader.Warnings()
	_ = c.reader.Close() // only read
	c.reader = nil
	return warnings
}

// Open returns the input at path: a model if it ends in .gltf or .glb, and
// otherwise a scenario. It reads nothing yet.
func Open(path string) *Input {
	if isModel(path) {
		return &Input{
			Name:    filepath.Base(path),
			Load:    func(s Settings) (Content, error) { return loadModel(path, s) },
			isModel: true,
		}
	}
	return script{path: path}.input(filepath.Base(path))
}

// Resolve returns complete settings: given, else the input's, else the defaults.
func (in *Input) Resolve(given Settings) (Settings, error) {
	s, _, err := in.resolve(given)
	return s, err
}

// resolve is Resolve that also returns what was asked for, without the defaults.
func (in *Input) resolve(given Settings) (complete, asked Settings, err error) {
	given.fixed = fixedBy(given)
	if given.Export != nil {
		given.AA = cmp.Or(given.AA, new(adapter.AATAA))
	}
	if in.Header != nil {
		header, err := in.Header(given)
		if err != nil {
			return Settings{}, Settings{}, err
		}
		given = given.Over(header)
	}
	s := given.Over(Defaults())
	s.Mission = cmp.Or(s.Mission, &in.Name)
	return s, given, s.check()
}

func loadModel(path string, s Settings) (Content, error) {
	model, err := gltf.Load(path, gltf.Options{AssetRoot: *s.AssetRoot})
	if err != nil {
		return Content{}, err
	}
	source, err := stageModel(model, s)
	if err != nil {
		return Content{}, fmt.Errorf("%s: %w", path, err)
	}
	hash, err := buildinfo.HashFile(path)
	return Content{Source: source, SHA256: hash, Warnings: model.Warnings}, err
}

// stageModel returns the source of a model that loops the animation s asks for.
func stageModel(model *gltf.Model, s Settings) (scene.Source, error) {
	i, err := chooseAnimation(model.Animations, s.Animation)
	if err != nil {
		return nil, err
	}
	ops, duration := model.Ops(gltf.Placement{}), 0.0
	if i >= 0 {
		// Starting at 0 makes --time the time within the clip.
		ops = append(ops, &scene.Play{Asset: new(model.ClipID(gltf.Placement{}, i)), Start: new(0.0)})
		duration = model.Animations[i].Duration
	}
	return stage(ops, model.Cameras, duration, s)
}

// still is a source of one delta, before frame 0.
type still struct{ delta *scene.Delta }

func (s *still) Next(int) (*scene.Delta, error) {
	d := s.delta
	s.delta = nil
	return d, nil
}
