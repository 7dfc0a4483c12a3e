package job

import (
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"rendercap/adapter"
	"rendercap/scene"
)

// Host keeps a device open for runs that run one after another, so that they
// share its start-up and its pipelines. Each run finds it empty of assets. The
// zero value is ready; the caller must Close it.
type Host struct {
	choice engineChoice
	engine adapter.Engine // nil unless started
	config adapter.Config
	device adapter.Device

	environment environment // that every run shares, if any

	// What stopping engines has given, outside any run.
	messages []adapter.Message
	err      error
}

// lend returns the engine of the next run. The run before must have stopped. The
// device is opened again only if the settings need another, or a run broke it.
func (h *Host) lend(choice engineChoice) (_ adapter.Engine, err error) {
	if choice != h.choice {
		h.stop()
	}
	h.choice = choice
	e := &hostedEngine{Engine: h.engine, host: h, assets: map[scene.AssetID]bool{}}
	if e.Engine == nil {
		e.Engine, err = choice.open()
	}
	return e, err
}

// LoadEnvironment loads that of s once, for all the host's later runs.
func (h *Host) LoadEnvironment(s Settings) (err error) {
	h.environment, err = loadEnvironment(s, nil)
	return err
}

// Close closes the device, and returns the validation messages that belong to no run.
func (h *Host) Close() ([]adapter.Message, error) {
	h.stop()
	return h.messages, h.err
}

func (h *Host) stop() {
	if h.engine != nil {
		messages, err := h.engine.Stop()
		h.engine, h.messages, h.err = nil, append(h.messages, messages...), errors.Join(h.err, err)
	}
}

// hostedEngine is one run's use of a host's engine.
type hostedEngine struct {
	adapter.Engine
	host   *Host
	assets map[scene.AssetID]bool

	// Wait runs concurrently with itself, Commit and Submit.
	inFlight atomic.Int32
	tainted  atomic.Bool // by an error or a validation message
}

func (e *hostedEngine) Start(c adapter.Config) (adapter.Device, error) {
	h := e.host
	if h.engine != nil {
		if c.Device == h.config.Device && c.Validation == h.config.Validation && c.HangTimeout == h.config.HangTimeout && c.InFlight <= h.config.InFlight {
			return h.device, nil
		}
		h.stop()
		var err error
		if e.Engine, err = h.choice.open(); err != nil {
			return adapter.Device{}, err
		}
	}
	device, err := e.Engine.Start(c)
	if err == nil {
		h.engine, h.config, h.device = e.Engine, c, device
	}
	return device, err
}

func (e *hostedEngine) Commit(c *scene.Commit) error {
	for _, change := range c.Assets {
		if change.Asset == nil {
			delete(e.assets, change.ID)
		} else {
			e.assets[change.ID] = true
		}
	}
	return e.note(e.Engine.Commit(c))
}

func (e *hostedEngine) Submit(slot int, plan *adapter.Plan) error {
	e.inFlight.Add(1)
	return e.note(e.Engine.Submit(slot, plan))
}

func (e *hostedEngine) Wait(slot int) (*adapter.Frame, error) {
	defer e.inFlight.Add(-1)
	frame, err := e.Engine.Wait(slot)
	// The layer mutes a message that repeats, which would hide it from later runs.
	if err == nil && len(frame.Messages) > 0 {
		e.tainted.Store(true)
	}
	return frame, e.note(err)
}

func (e *hostedEngine) PollInput(frame int) (adapter.Input, error) {
	source, ok := e.Engine.(adapter.InputSource)
	if !ok {
		return nil, nil
	}
	input, err := source.PollInput(frame)
	return input, e.note(err)
}

func (e *hostedEngine) note(err error) error {
	if err != nil {
		e.tainted.Store(true)
	}
	return err
}

// Stop releases the run's assets, and stops the engine only if it is in doubt.
func (e *hostedEngine) Stop() ([]adapter.Message, error) {
	release := &scene.Commit{Delta: &scene.Delta{Index: derivedIndex, Derived: true}, Slots: []scene.AssetID{}}
	for _, id := range slices.Sorted(maps.Keys(e.assets)) {
		release.Assets = append(release.Assets, scene.AssetChange{ID: id})
	}
	if !e.tainted.Load() && e.inFlight.Load() == 0 && e.Engine.Commit(release) == nil {
		return nil, nil
	}
	e.host.engine = nil
	return e.Engine.Stop()
}
