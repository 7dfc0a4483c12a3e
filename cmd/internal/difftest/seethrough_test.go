package difftest

import (
	"fmt"
	"strings"
	"testing"
)

func TestOutputSettingsAreNotDrift(t *testing.T) {
	s := newStudio(t)
	a := s.shoot("a", `{"scenario": 1} {"ops": []}`)
	for key, value := range map[string]string{"skybox": "true", "anisotropy": "4"} {
		r := s.compare(a, s.shoot("b", fmt.Sprintf(`{"scenario": 1, %q: %s} {"ops": []}`, key, value)))
		if !strings.Contains(r.Summary, key) || r.Frames[0].Unexplained != 0 {
			t.Errorf("%s: %s", key, r.Summary)
		}
	}
}

func TestChangesShowThroughPanes(t *testing.T) {
	s := newStudio(t)
	scenario := func(pane, paneColor, boxColor string) string {
		return fmt.Sprintf(`{"scenario": 1} {"ops": [{"op": "mesh", "asset": 1, "shape": "quad"},
			{"op": "material", "asset": 2, "color": [%s, %s}, {"op": "material", "asset": 3, "unlit": true, "color": [%s]},
			{"op": "spawn", "id": 1, "mesh": 1, "material": 2, "scale": [3, 3, 3]},
			{"op": "spawn", "id": 2, "mesh": 1, "material": 3, "position": [0, 0, -1]}]}`, paneColor, pane, boxColor)
	}
	for _, c := range []struct {
		pane  string
		hasID bool
	}{{`0.3], "alpha": "blend"`, false}, {`0.7], "alpha": "blend"`, true}, {`1], "transmission": 1, "roughness": 0`, true}} {
		a := s.shoot("a", scenario(c.pane, "1, 1, 1", "1, 0, 0"))
		for object, text := range map[int]string{1: scenario(c.pane, "0.2, 1, 1", "1, 0, 0"), 2: scenario(c.pane, "1, 1, 1", "0, 1, 0")} {
			r := s.compare(a, s.shoot("b", text))
			if len(r.Objects) != 1 || int(r.Objects[0].ID) != object || r.Objects[0].Pixels == 0 || r.Frames[0].Unexplained != 0 ||
				r.Frames[0].Objects[0].Inferred != (c.hasID == (object == 2)) {
				t.Errorf("behind %s, a change to object %d: %s: %+v", c.pane, object, r.Summary, r.Objects)
			}
		}
	}
}
