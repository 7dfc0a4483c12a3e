package debug_test

import (
	"maps"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	"rendercap/internal/testkit"
)

func TestAStepHoldsUntilTheNext(t *testing.T) {
	script, err := debug.ParseScript([]byte(`[
		{"frame": 1, "actions": {"move_x": -0.5, "jump": 1}},
		{"frame": 3, "actions": {"move_x": 1, "jump": 0}},
		{"frame": 4, "actions": {}}]`))
	testkit.Must(t, err)
	r := newRig(t, debug.Options{Input: script}, 1, 1)
	for frame, want := range []adapter.Input{nil, {"move_x": -0.5, "jump": 1}, {"move_x": -0.5, "jump": 1}, {"move_x": 1}, nil, nil} {
		got, err := r.PollInput()
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("frame %d: got %v, %v; want %v", frame, got, err, want)
		}
		clear(got) // it is the caller's
		r.Shoot()
	}
}

func TestABadScriptIsRefusedWithItsPlace(t *testing.T) {
	const first = `[{"frame": 2, "actions": {}},` + "\n"
	for text, want := range map[string]string{
		``:                                       "1:1: ",
		`null`:                                   "1:1: want an array of steps",
		`{"frame": 0}`:                           "1:1: ",
		`[] []`:                                  "1:4: ",
		`[{"frame": -1, "actions": {}}]`:         "1:12: /0/frame: the frame is -1",
		first + `{"frame": 2, "actions": {}}]`:   "2:11: /1/frame: frame 2 follows frame 2",
		first + `{"frame": 2.5, "actions": {}}]`: "2:11: /1/frame: ",
		first + `{"actions": {}}]`:               `2:1: /1: a step needs "frame"`,
		first + `{"frame": 3}]`:                  `2:1: /1: a step needs "frame" and "actions"`,
		first + `{"frame": 3, "input": {}}]`:     "2:14: /1/input: ",
		first + `{"frame": 3, "actions": {"a": null}}]`: "2:25: /1/actions: an action is null",
		first + `{"frame": 3, "actions": {"a": 1.5}}]`:  "2:25: /1/actions: the action a is 1.5",
		first + `{"frame": 3, "actions": {"a b": 1}}]`:  `2:25: /1/actions: the action "a b" is misnamed`,
	} {
		if _, err := debug.ParseScript([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	if _, err := debug.New(debug.Options{Input: debug.Script{{Frame: 5}, {Frame: 4}}}).Start(adapter.Config{InFlight: 1}); err == nil {
		t.Error("an engine started with steps out of order")
	}
}
