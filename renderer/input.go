package renderer

import (
	"maps"

	"rendercap/adapter"
)

// PollInput returns the player's input before the next frame. It is neutral for
// an engine without adapter.CapPlayerInput.
func (r *Renderer) PollInput() (adapter.Input, error) {
	source, ok := r.engine.(adapter.InputSource)
	if r.refusal != nil || !ok || !r.info.Has(adapter.CapPlayerInput) {
		return nil, r.refusal
	}
	input, err := source.PollInput(r.frame)
	if err != nil {
		return nil, r.fail(err)
	}
	if err := input.Check(); err != nil {
		return nil, r.fail(adapter.Environmentf("adapter %s returned bad input for frame %d: %w", r.info.Name, r.frame, err))
	}
	maps.DeleteFunc(input, func(_ string, strength float32) bool { return strength == 0 })
	return input, nil
}
