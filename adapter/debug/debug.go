// Package debug is a small rasteriser on the CPU. It yields colour, depth and ids
// with no device, and plays player input from a script.
//
// Colour is flat: every material is drawn as if unlit. All else follows the
// Vulkan engine, down to the rules for which pixels a triangle covers.
package debug

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/internal/mipmap"
	"rendercap/scene"
)

// Options are the settings of an engine. The zero value has neutral input.
type Options struct {
	// Input must not change while the engine is in use.
	Input Script
}

// Engine draws each frame within Submit.
type Engine struct {
	script     Script
	assets     map[scene.AssetID]scene.Asset
	textures   map[scene.AssetID]map[mipmap.Alpha]texture
	glyphSlots []scene.AssetID
	canvas     canvas
	vertices   []vertex // of the mesh being drawn
	slots      []adapter.Frame
}

// New returns an engine that is not yet started.
func New(o Options) *Engine { return &Engine{script: o.Input} }

// Describe implements [adapter.Engine].
func (*Engine) Describe() adapter.Info {
	return adapter.Info{
		Name: "debug", Version: "1", Interface: adapter.Version,
		Capabilities: []adapter.Capability{adapter.CapPlayerInput},
		Buffers:      adapter.Buffers(adapter.Color, adapter.Depth, adapter.ID),
	}
}

// Start implements [adapter.Engine].
func (e *Engine) Start(c adapter.Config) (adapter.Device, error) {
	if i, _, err := e.script.check(); err != nil {
		return adapter.Device{}, fmt.Errorf("step %d of the input script: %w", i, err)
	}
	e.assets = map[scene.AssetID]scene.Asset{scene.NoAsset: scene.NewMaterial()}
	e.textures = map[scene.AssetID]map[mipmap.Alpha]texture{}
	e.slots = make([]adapter.Frame, c.InFlight)
	return adapter.Device{Name: "debug rasteriser", Type: "cpu", Driver: "debug", API: "none"}, nil
}

// Commit implements [adapter.Engine].
func (e *Engine) Commit(c *scene.Commit) error {
	for _, change := range c.Assets {
		delete(e.textures, change.ID)
		if change.Asset == nil {
			delete(e.assets, change.ID)
		} else {
			e.assets[change.ID] = change.Asset
		}
	}
	if c.Slots != nil {
		e.glyphSlots = append(e.glyphSlots[:0], c.Slots...)
	}
	return nil
}

// Submit implements [adapter.Engine].
func (e *Engine) Submit(slot int, p *adapter.Plan) error {
	if p.Buffers == 0 {
		e.slots[slot] = adapter.Frame{}
		return nil
	}
	e.canvas.clear(&p.Output)
	for s := range stageCount {
		if s == overlays {
			e.canvas.flatten()
		}
		for i := range p.Draws {
			if err := e.draw(p, &p.Draws[i], s); err != nil {
				return fmt.Errorf("draw %d: %w", p.Draws[i].ID, err)
			}
		}
	}
	e.canvas.store(&e.slots[slot])
	return nil
}

func (e *Engine) draw(p *adapter.Plan, d *adapter.Draw, s stage) error {
	switch {
	case !s.takes(d):
	case d.Key.Has(adapter.KeyLayer):
		return e.drawLayer(p, d)
	case d.Key.Has(adapter.KeyParticles):
		e.drawParticles(p, d, s)
	default:
		return e.drawMesh(p, d, s)
	}
	return nil
}

// Wait implements [adapter.Engine].
func (e *Engine) Wait(slot int) (*adapter.Frame, error) { return &e.slots[slot], nil }

// PollInput implements [adapter.InputSource].
func (e *Engine) PollInput(frame int) (adapter.Input, error) { return e.script.at(frame), nil }

// Stop implements [adapter.Engine].
func (e *Engine) Stop() ([]adapter.Message, error) {
	*e = Engine{script: e.script}
	return nil, nil
}

// committed returns an asset that a draw names; noun is its kind.
func committed[T scene.Asset](e *Engine, noun string, id scene.AssetID) (T, error) {
	a, ok := e.assets[id].(T)
	if !ok {
		return a, fmt.Errorf("%s %d was not committed", noun, id)
	}
	return a, nil
}
