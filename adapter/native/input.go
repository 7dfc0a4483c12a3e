package native

/*
#include "rendercap_adapter.h"

static rc_status poll_input(const rc_adapter *a, uintptr_t engine, int64_t frame, rc_input *input, rc_report *report) {
	return a->poll_input((void *)engine, frame, input, report);
}
*/
import "C"

import (
	"fmt"
	"maps"

	"rendercap/adapter"
)

// inputEngine is an engine that has adapter.CapPlayerInput.
type inputEngine struct{ *engine }

func (e inputEngine) PollInput(frame int) (adapter.Input, error) {
	if err := e.ready(); err != nil {
		return nil, err
	}
	var l loan
	defer l.Unpin()
	actions := make([]C.rc_action, adapter.MaxActions)
	raw := C.rc_input{size: C.sizeof_rc_input, action_capacity: count(actions), actions: lend[C.rc_action](&l, actions)}
	step := fmt.Sprintf("poll_input for frame %d", frame)
	err := e.call(step, func(report *C.rc_report) C.rc_status {
		return C.poll_input(&e.table, e.handle, C.int64_t(frame), &raw, report)
	})
	if err != nil {
		return nil, err
	}
	input, err := readInput(actions, int(raw.action_count))
	if err != nil {
		return nil, e.fail(step, err)
	}
	return input, nil
}

// readInput checks the first n actions, and returns those that are not at rest.
func readInput(actions []C.rc_action, n int) (adapter.Input, error) {
	if n > len(actions) {
		return nil, fmt.Errorf("it reported %d actions; there is room for %d", n, len(actions))
	}
	input := make(adapter.Input, n)
	for i := range actions[:n] {
		var read reader
		name := read.label("name", actions[i].name[:])
		if read.err != nil {
			return nil, fmt.Errorf("action %d: %w", i, read.err)
		}
		if _, twice := input[name]; twice {
			return nil, fmt.Errorf("the action %s stands twice", name)
		}
		input[name] = float32(actions[i].value)
	}
	if err := input.Check(); err != nil {
		return nil, err
	}
	maps.DeleteFunc(input, func(_ string, strength float32) bool { return strength == 0 })
	return input, nil
}
