// Package null is the engine that draws nothing. A run on it still plans and
// records every frame, so it tests a scene's logic without a device.
package null

import (
	"rendercap/adapter"
	"rendercap/scene"
)

// Engine accepts every commit and plan, shadows included, and offers no buffer.
type Engine struct{}

// New returns an engine that is not yet started.
func New() *Engine { return &Engine{} }

// Describe implements [adapter.Engine].
func (*Engine) Describe() adapter.Info {
	return adapter.Info{Name: "null", Version: "1", Interface: adapter.Version, Capabilities: []adapter.Capability{adapter.CapShadows, adapter.CapShaders}}
}

// Start implements [adapter.Engine].
func (*Engine) Start(adapter.Config) (adapter.Device, error) {
	return adapter.Device{Name: "none", Type: "other", Driver: "null", API: "none"}, nil
}

// Commit implements [adapter.Engine].
func (*Engine) Commit(*scene.Commit) error { return nil }

// Submit implements [adapter.Engine].
func (*Engine) Submit(int, *adapter.Plan) error { return nil }

// Wait implements [adapter.Engine].
func (*Engine) Wait(int) (*adapter.Frame, error) { return &adapter.Frame{}, nil }

// Stop implements [adapter.Engine].
func (*Engine) Stop() ([]adapter.Message, error) { return nil, nil }
