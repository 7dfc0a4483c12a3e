package scenario_test

import (
	"reflect"
	"testing"

	"rendercap/internal/testkit"
	"rendercap/scene/scenario"
)

func TestWholeFloatsAreIntegers(t *testing.T) {
	_, want, err := scenario.NewDecoder(scenario.Options{}).Delta([]byte(`{"ops":[{"op":"update","id":7,"position":[1,2,3]},{"op":"remove","id":100}]}`))
	testkit.Must(t, err)
	frame, got, err := scenario.NewDecoder(scenario.Options{}).Delta([]byte(`{"ops":[{"op":"update","id":7.0,"position":[1.0,2,3]},{"op":"remove","id":1e2}],"frame":2.0}`))
	testkit.Must(t, err)
	if frame != 2 || !reflect.DeepEqual(got, want) {
		t.Errorf("got frame %d and %+v, want 2 and %+v", frame, got, want)
	}
}
