package player

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/renderer/window"
)

// padPrefix sets a gamepad's controls apart from the keys.
const padPrefix = "pad_"

const defaultDeadZone = 0.15

// Bindings is the table that turns keys and a gamepad into actions.
type Bindings struct {
	// Actions gives, for each action, the weight of each control that drives it.
	Actions map[string]map[string]float32 `json:"actions"`
	// DeadZone is the share of a stick's or trigger's travel that counts as rest.
	DeadZone float32 `json:"dead_zone"`
}

// DefaultBindings returns the table that docs/protocol.md lists.
func DefaultBindings() Bindings {
	return Bindings{DeadZone: defaultDeadZone, Actions: map[string]map[string]float32{
		"move_x": {"d": 1, "a": -1, "right": 1, "left": -1, "pad_left_x": 1, "pad_dpad_right": 1, "pad_dpad_left": -1},
		"move_y": {"w": 1, "s": -1, "up": 1, "down": -1, "pad_left_y": 1, "pad_dpad_up": 1, "pad_dpad_down": -1},
		"look_x": {"l": 1, "j": -1, "pad_right_x": 1},
		"look_y": {"i": 1, "k": -1, "pad_right_y": 1},
		"jump":   {"space": 1, "pad_a": 1},
		"use":    {"e": 1, "enter": 1, "pad_x": 1},
		"fire":   {"mouse_left": 1, "pad_right_trigger": 1},
		"menu":   {"escape": 1, "pad_start": 1},
	}}
}

// ReadBindings reads a table from a JSON file.
func ReadBindings(path string) (Bindings, error) {
	b := Bindings{DeadZone: defaultDeadZone}
	data, err := assetfs.ReadFile(path, "")
	if err != nil {
		return b, err
	}
	if err = jsonx.Strict(data, &b); err == nil {
		err = b.check(data)
	}
	if err != nil {
		return b, jsonx.In(path, err)
	}
	return b, nil
}

// check finds the first fault of a table that was decoded from data.
func (b Bindings) check(data []byte) error {
	switch {
	case b.DeadZone < 0 || b.DeadZone >= 1:
		return jsonx.At(data, "/dead_zone", "want at least 0 and less than 1")
	case b.Actions == nil:
		return jsonx.At(data, "", `want "actions", such as {"jump": {"space": 1}}`)
	case len(b.Actions) > adapter.MaxActions:
		return jsonx.At(data, "/actions", fmt.Sprintf("want at most %d actions", adapter.MaxActions))
	}
	known := controlNames()
	for _, action := range slices.Sorted(maps.Keys(b.Actions)) {
		at := jsontext.Pointer("/actions").AppendToken(action)
		if err := (adapter.Input{action: 0}).Check(); err != nil {
			return jsonx.At(data, string(at), err.Error())
		}
		for _, control := range slices.Sorted(maps.Keys(b.Actions[action])) {
			at := string(at.AppendToken(control))
			if !slices.Contains(known, control) {
				hint := "docs/protocol.md lists them"
				if near := jsonx.Nearest(control, known); near != "" {
					hint = fmt.Sprintf("did you mean %q?", near)
				}
				return jsonx.At(data, at, "unknown control; "+hint)
			}
			if weight := b.Actions[action][control]; weight < -1 || weight > 1 || weight == 0 {
				return jsonx.At(data, at, "want a weight from -1 to 1 that is not 0")
			}
		}
	}
	return nil
}

func controlNames() (names []string) {
	for _, key := range window.Keys() {
		names = append(names, string(key))
	}
	for _, control := range window.GamepadControls() {
		names = append(names, padPrefix+control)
	}
	return names
}

// input returns the actions that are not at rest.
func (b Bindings) input(down func(screen.Key) bool, pad map[string]float32) adapter.Input {
	input := adapter.Input{}
	for action, controls := range b.Actions {
		var sum float32
		// In a fixed order, or rounding would make a steady input flicker.
		for _, control := range slices.Sorted(maps.Keys(controls)) {
			if name, ok := strings.CutPrefix(control, padPrefix); ok {
				sum += controls[control] * b.travel(pad[name])
			} else if down(screen.Key(control)) {
				sum += controls[control]
			}
		}
		if sum != 0 {
			input[action] = mgl32.Clamp(sum, -1, 1)
		}
	}
	return input
}

// travel stretches what lies past the dead zone over the whole range.
func (b Bindings) travel(v float32) float32 {
	past := max(mgl32.Abs(v)-b.DeadZone, 0) / (1 - b.DeadZone)
	return float32(math.Copysign(float64(past), float64(v)))
}
