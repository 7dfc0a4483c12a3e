package player

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/internal/testkit"
)

func TestControlsAddUpToActions(t *testing.T) {
	b := DefaultBindings()
	testkit.Must(t, b.check(nil))
	b.DeadZone = 0.2
	type pad = map[string]float32
	for name, c := range map[string]struct {
		keys []screen.Key
		pad  pad
		want adapter.Input
	}{
		"opposite keys cancel":   {keys: []screen.Key{"a", "d", "space"}, want: adapter.Input{"jump": 1}},
		"the sum is clamped":     {[]screen.Key{"s", "down"}, pad{"left_y": -1}, adapter.Input{"move_y": -1}},
		"a drifting stick rests": {pad: pad{"left_x": 0.19, "right_y": -0.2}},
		"half the live travel":   {pad: pad{"left_x": -0.6, "right_trigger": 1}, want: adapter.Input{"move_x": -0.5, "fire": 1}},
		"a key against a stick":  {[]screen.Key{"d"}, pad{"left_x": -0.4}, adapter.Input{"move_x": 0.75}},
		"the pad's A is no key":  {pad: pad{"a": 1}, want: adapter.Input{"jump": 1}},
	} {
		got := b.input(func(k screen.Key) bool { return slices.Contains(c.keys, k) }, c.pad)
		if !maps.EqualFunc(got, c.want, func(x, y float32) bool { return mgl32.Abs(x-y) < 1e-6 }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestABadTableSaysWhereAndWhy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys.json")
	for text, want := range map[string]string{
		`{"actions": {"jump": {"spcae": 1}}}`:    `1:32: /actions/jump/spcae: unknown control; did you mean "space"?`,
		`{"actions": {"jump": {"space": 2}}}`:    "/actions/jump/space: want a weight",
		`{"actions": {"jump": {"space": null}}}`: "/actions/jump/space: want a weight",
		`{"actions": {"a/b": {}}}`:               `1:21: /actions/a~1b: the action "a/b" is misnamed`,
		`{"actions": {}, "dead_zone": 1}`:        "/dead_zone: want",
		`{"actions": {}, "deadzone": 0}`:         "dead_zone",
		`{}`:                                     `want "actions"`,
		`{"actions": {`:                          "1:",
	} {
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := ReadBindings(path); err == nil || !strings.HasPrefix(err.Error(), path+":") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
