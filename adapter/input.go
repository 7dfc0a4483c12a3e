package adapter

import (
	"fmt"
	"maps"
	"slices"
)

// Input is what the player is doing: the strength, from -1 to 1, of each abstract
// action, such as "jump" or "move_x". An action at rest is left out, so an empty
// Input is neutral.
type Input map[string]float32

// The bounds of an [Input].
const (
	MaxActions         = 256
	MaxActionNameBytes = 63
)

// InputSource is what interface version 2 adds to an [Engine] that has
// [CapPlayerInput].
type InputSource interface {
	// PollInput returns the input as it stands before a frame. The caller may keep it.
	PollInput(frame int) (Input, error)
}

// Check refuses an Input that breaks its bounds. A name is made of letters,
// digits, '_', '.' and '-'.
func (in Input) Check() error {
	if len(in) > MaxActions {
		return fmt.Errorf("%d actions are past the limit of %d", len(in), MaxActions)
	}
	foreign := func(c byte) bool {
		return (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && c != '_' && c != '.' && c != '-'
	}
	for _, name := range slices.Sorted(maps.Keys(in)) {
		if name == "" || len(name) > MaxActionNameBytes || slices.ContainsFunc([]byte(name), foreign) {
			return fmt.Errorf("the action %q is misnamed; want 1 to %d letters, digits, '_', '.' or '-'", name, MaxActionNameBytes)
		}
		if v := in[name]; !(v >= -1 && v <= 1) {
			return fmt.Errorf("the action %s is %g; want -1 to 1", name, v)
		}
	}
	return nil
}
