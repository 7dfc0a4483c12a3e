package scenario_test

import (
	"strings"
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

func TestADeltaMakesRepeatedContentOnce(t *testing.T) {
	testkit.Lower(t, &limit.ScenePixels, 16*8)
	d := scenario.NewDecoder(scenario.Options{Dir: folderWith(t, nil)})
	ops := strings.Repeat(`{"op":"mesh","asset":1,"shape":"sphere"},{"op":"texture","asset":2,"image":"tiles.png"},`, 2)
	for range 2 {
		_, delta, err := d.Delta([]byte(`{"ops":[` + ops + `{"op":"cut"}]}`))
		testkit.Must(t, err)
		if delta.Ops[0].(*scene.SetMesh).Mesh != delta.Ops[2].(*scene.SetMesh).Mesh {
			t.Error("the sphere was made twice")
		}
	}
}

func TestUnreadableTextNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfe{\x00}\x00":                                                  "UTF-16",
		bareHeader + strings.Repeat("[", 20000):                               "nested past the limit",
		bareHeader + `{"ops":[` + strings.Repeat(`{"op":"cut"},`, 99) + "NaN": " /ops/99: ",
		`{"scenario":1,"background":[255,128,0]}`:                             "from 0 to 1",
	} {
		r, err := scenario.NewReader(strings.NewReader(text), "s", scenario.Options{})
		if err == nil {
			_, _, err = r.Read()
		}
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}
