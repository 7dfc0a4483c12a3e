package debug

import (
	"fmt"
	"maps"
	"sort"

	"rendercap/adapter"
	"rendercap/internal/jsonx"
)

// Script is player input by frame number. Its steps ascend by frame, and input
// is neutral before the first.
type Script []Step

// Step replaces all of the input, from its frame until the next step's.
type Step struct {
	Frame   int           `json:"frame"`
	Actions adapter.Input `json:"actions"`
}

// ParseScript reads a JSON array of steps:
//
//	[{"frame": 0, "actions": {"move_x": 1}}, {"frame": 30, "actions": {}}]
//
// An error starts with the line and column of the fault.
func ParseScript(data []byte) (Script, error) {
	// Pointers tell an absent or null value from zero.
	var steps *[]struct {
		Frame   *int                `json:"frame"`
		Actions map[string]*float32 `json:"actions"`
	}
	if err := jsonx.Strict(data, &steps); err != nil {
		return nil, err
	}
	if steps == nil {
		return nil, jsonx.At(data, "", "want an array of steps")
	}
	script := make(Script, len(*steps))
	for i, step := range *steps {
		if step.Frame == nil || step.Actions == nil {
			return nil, jsonx.At(data, fmt.Sprintf("/%d", i), `a step needs "frame" and "actions"`)
		}
		script[i] = Step{*step.Frame, adapter.Input{}}
		for name, strength := range step.Actions {
			if strength == nil {
				return nil, jsonx.At(data, fmt.Sprintf("/%d/actions", i), "an action is null; want -1 to 1")
			}
			script[i].Actions[name] = *strength
		}
	}
	if i, key, err := script.check(); err != nil {
		return nil, jsonx.At(data, fmt.Sprintf("/%d/%s", i, key), err.Error())
	}
	return script, nil
}

// check returns the first fault, with its step and its JSON key.
func (s Script) check() (step int, key string, err error) {
	previous := 0
	for i, step := range s {
		switch {
		case step.Frame < 0:
			return i, "frame", fmt.Errorf("the frame is %d; want 0 or more", step.Frame)
		case i > 0 && step.Frame <= previous:
			return i, "frame", fmt.Errorf("frame %d follows frame %d; steps must ascend", step.Frame, previous)
		}
		if err := step.Actions.Check(); err != nil {
			return i, "actions", err
		}
		previous = step.Frame
	}
	return 0, "", nil
}

// at returns a copy of the input that holds in a frame.
func (s Script) at(frame int) adapter.Input {
	next := sort.Search(len(s), func(i int) bool { return s[i].Frame > frame })
	if next == 0 {
		return nil
	}
	return maps.Clone(s[next-1].Actions)
}
