package job

import (
	"cmp"
	"log/slog"
	"sync"

	"rendercap/adapter"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Job is a loaded input and a started renderer.
type Job struct {
	// Settings are complete: see [Input.Resolve]. Default buffers that the
	// engine lacks are left out.
	Settings Settings
	Input    *Input
	Content
	Renderer *renderer.Renderer
	// Modules holds the records' module_hashes.
	Modules map[string]string

	environment environment
}

// Start loads the input, starts the engine and hashes the modules, all at once.
// A fault in the input is reported before one in the environment. After success
// the caller calls [Job.Capture] or [Job.Close].
//
// The scene of a model is only for drawing: its textures may lose their pixels.
func Start(in *Input, given Settings) (*Job, error) { return start(in, given, engineChoice.open) }

func start(in *Input, given Settings, newEngine func(engineChoice) (adapter.Engine, error)) (*Job, error) {
	s, asked, err := in.resolve(given)
	if err != nil {
		return nil, err
	}
	engine, err := newEngine(engineChoice{*s.Adapter, orZero(s.InputScript)})
	if err != nil {
		return nil, err
	}
	info := engine.Describe()
	if asked.Buffers == nil {
		s.Buffers = new(*s.Buffers & info.Buffers)
	}
	paceCollector()

	j := &Job{Settings: s, Input: in}
	var loadErr, lightErr, hashErr, startErr error
	var wg sync.WaitGroup
	wg.Go(func() { j.Content, loadErr = in.Load(s) })
	wg.Go(func() { j.environment, lightErr = loadEnvironment(s) })
	wg.Go(func() { j.Modules, hashErr = moduleHashes(info, s.Modules) })
	j.Renderer, startErr = renderer.New(engine, s.options())
	wg.Wait()
	if err := cmp.Or(loadErr, lightErr, hashErr, startErr); err != nil {
		if startErr == nil {
			j.abandon()
		}
		j.close()
		return nil, err
	}
	// A host's job may be played in a window, which can save the scene.
	if _, hosted := engine.(*lease); in.isModel && *s.Adapter == "vulkan" && !hosted {
		j.Source = &shedding{Source: j.Source}
	}
	j.Source = j.steer(j.Source, j.Renderer.Scene())
	logWarnings(j.Warnings)
	return j, nil
}

// follow keeps a scenario from loading content that world has no room for.
func follow(source scene.Source, world *scene.Scene) {
	if reader, ok := source.(*scenario.Reader); ok {
		reader.Follow(world)
	}
}

// steer lays the flags over the input's deltas. World is the scene that they go to.
func (j *Job) steer(source scene.Source, world *scene.Scene) scene.Source {
	follow(source, world)
	source = &sweeping{Source: source, world: world}
	if j.Input.ownCamera {
		source = override(&overruled{source, j.Settings}, world, j.Settings)
	}
	return j.environment.over(source)
}

// Close closes the input and the Renderer, and returns what the latter does.
// A scenario's warnings, which come as it is read, are added to Warnings.
func (j *Job) Close() ([]adapter.Message, error) {
	late := j.close()
	logWarnings(late)
	j.Warnings = append(j.Warnings, late...)
	return j.Renderer.Close()
}

func logWarnings(warnings []string) {
	for _, warning := range warnings {
		slog.Warn(warning)
	}
}

// abandon closes a job that has drawn nothing, because of an error that
// matters more than any that closing could give.
func (j *Job) abandon() { _, _ = j.Close() }
