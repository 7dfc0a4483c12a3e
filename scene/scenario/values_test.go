package scenario_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

func TestThreeNumbersAreOpaqueButAnOffsetLeavesAlphaAlone(t *testing.T) {
	op, err := scenario.NewDecoder(scenario.Options{}).Op([]byte(`{"op": "mesh", "asset": 1, "topology": "lines",
		"targets": [{"colors": [[1, 0, 0], [1, 0, 0]]}, {"colors": [[1, 0, 0, -0.5], [1, 0, 0]]}],
		"positions": [[0, 0, 0], [1, 0, 0]], "colors": [[0, 1, 0], [0, 1, 0]]}`))
	testkit.Must(t, err)
	m := op.(*scene.SetMesh)
	for i, c := range []struct {
		got  []mgl32.Vec4
		want [2]float32
	}{{m.Colors, [2]float32{1, 1}}, {m.Targets[0].Colors, [2]float32{0, 0}}, {m.Targets[1].Colors, [2]float32{-0.5, 0}}} {
		if alphas := [2]float32{c.got[0][3], c.got[1][3]}; alphas != c.want {
			t.Errorf("list %d has the alphas %v, want %v", i, alphas, c.want)
		}
	}
}
