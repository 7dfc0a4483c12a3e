package job

import (
	"cmp"
	"log/slog"
	"sync"

	"rendercap/renderer"
)

// Job is a loaded input and a started renderer.
type Job struct {
	// Settings are complete: see [Input.Resolve].
	Settings Settings
	Input    *Input
	Content
	Renderer *renderer.Renderer
	// Modules holds the records' module_hashes.
	Modules map[string]string
}

// Start loads the input, starts the engine and hashes the modules, all at once.
// A fault in the input is reported before one in the environment. After success
// the caller closes the Renderer.
func Start(in *Input, given Settings) (*Job, error) {
	s, err := in.Resolve(given)
	if err != nil {
		return nil, err
	}
	engine, err := NewEngine(*s.Adapter)
	if err != nil {
		return nil, err
	}
	info := engine.Describe()

	j := &Job{Settings: s, Input: in}
	var loadErr, hashErr, startErr error
	var wg sync.WaitGroup
	wg.Go(func() { j.Content, loadErr = in.Load(s) })
	wg.Go(func() { j.Modules, hashErr = moduleHashes(info, s.Modules) })
	j.Renderer, startErr = renderer.New(engine, renderer.Options{
		Output: s.output(), FPS: *s.FPS, Start: *s.Time, Device: *s.Device, Validation: *s.Validation,
	})
	wg.Wait()
	if err := cmp.Or(loadErr, hashErr, startErr); err != nil {
		if startErr == nil {
			j.abandon()
		}
		return nil, err
	}
	for _, warning := range j.Warnings {
		slog.Warn(warning)
	}
	return j, nil
}

// abandon closes a renderer that has drawn nothing, because of an error that
// matters more than any that closing could give.
func (j *Job) abandon() { _, _ = j.Renderer.Close() }
