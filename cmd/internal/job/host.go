package job

import (
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"rendercap/adapter"
	"rendercap/scene"
)

// Host keeps a device open for jobs that run one after another, so that they
// share its start-up and its pipelines. Each job finds it empty of assets. The
// zero value is ready; the caller must Close it.
type Host struct {
	choice engineChoice
	engine adapter.Engine // nil unless started
	config adapter.Config
	device adapter.Device

	// What stopping engines has given, outside any job.
	messages []adapter.Message
	err      error
}

// Start is [Start] on the host's device. The job before must be closed. The
// device is opened again only if the settings need another, or a job broke it.
func (h *Host) Start(in *Input, given Settings) (*Job, error) {
	return start(in, given, func(choice engineChoice) (adapter.Engine, error) {
		if choice != h.choice {
			h.stop()
		}
		h.choice = choice
		l := &lease{Engine: h.engine, host: h, assets: map[scene.AssetID]bool{}}
		var err error
		if l.Engine == nil {
			l.Engine, err = choice.open()
		}
		return l, err
	})
}

// Close closes the device, and returns the validation messages that belong to no job.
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

// lease is one job's use of a host's engine.
type lease struct {
	adapter.Engine
	host   *Host
	assets map[scene.AssetID]bool

	// Wait runs concurrently with itself, Commit and Submit.
	inFlight atomic.Int32
	tainted  atomic.Bool // by an error or a validation message
}

func (l *lease) Start(c adapter.Config) (adapter.Device, error) {
	h := l.host
	if h.engine != nil {
		if c.Device == h.config.Device && c.Validation == h.config.Validation && c.HangTimeout == h.config.HangTimeout && c.InFlight <= h.config.InFlight {
			return h.device, nil
		}
		h.stop()
		var err error
		if l.Engine, err = h.choice.open(); err != nil {
			return adapter.Device{}, err
		}
	}
	device, err := l.Engine.Start(c)
	if err == nil {
		h.engine, h.config, h.device = l.Engine, c, device
	}
	return device, err
}

func (l *lease) Commit(c *scene.Commit) error {
	for _, change := range c.Assets {
		if change.Asset == nil {
			delete(l.assets, change.ID)
		} else {
			l.assets[change.ID] = true
		}
	}
	return l.note(l.Engine.Commit(c))
}

func (l *lease) Submit(slot int, plan *adapter.Plan) error {
	l.inFlight.Add(1)
	return l.note(l.Engine.Submit(slot, plan))
}

func (l *lease) Wait(slot int) (*adapter.Frame, error) {
	defer l.inFlight.Add(-1)
	frame, err := l.Engine.Wait(slot)
	// The layer mutes a message that repeats, which would hide it from later jobs.
	if err == nil && len(frame.Messages) > 0 {
		l.tainted.Store(true)
	}
	return frame, l.note(err)
}

func (l *lease) PollInput(frame int) (adapter.Input, error) {
	source, ok := l.Engine.(adapter.InputSource)
	if !ok {
		return nil, nil
	}
	input, err := source.PollInput(frame)
	return input, l.note(err)
}

func (l *lease) note(err error) error {
	if err != nil {
		l.tainted.Store(true)
	}
	return err
}

// Stop releases the job's assets, and stops the engine only if it is in doubt.
func (l *lease) Stop() ([]adapter.Message, error) {
	release := &scene.Commit{Delta: &scene.Delta{Index: derivedIndex, Derived: true}, Slots: []scene.AssetID{}}
	for _, id := range slices.Sorted(maps.Keys(l.assets)) {
		release.Assets = append(release.Assets, scene.AssetChange{ID: id})
	}
	if !l.tainted.Load() && l.inFlight.Load() == 0 && l.Engine.Commit(release) == nil {
		return nil, nil
	}
	l.host.engine = nil
	return l.Engine.Stop()
}
