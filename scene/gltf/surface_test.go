package gltf_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestTargetsOfTextureCoordinatesAndColours(t *testing.T) {
	f := newFixture(t)
	vec2, vec3 := f.accessor([3][2]float32{{1, -2}}, 5126, "VEC2", 3), f.accessor([3][3]float32{{-1, 0.5, 0}}, 5126, "VEC3", 3)
	m := f.primitive(`"attributes":{"POSITION":%d,"TEXCOORD_0":%d,"COLOR_0":%[1]d},"targets":[{"TEXCOORD_0":%[2]d,"TEXCOORD_1":%[2]d,"COLOR_0":%[1]d}]`, vec3, vec2).load().mesh()
	equal(t, "coordinates", m.Targets[0].UV0[0], mgl32.Vec2{1, -2})
	equal(t, "coordinates that the mesh lacks", len(m.Targets[0].UV1), 0)
	equal(t, "colour", m.Targets[0].Colors[0], mgl32.Vec4{-1, 0.5, 0, 0})
}

func TestNodeVisibility(t *testing.T) {
	m := newFixture(t).set(`"extensionsRequired":["KHR_node_visibility"],
		"nodes":[{"children":[1],"extensions":{"KHR_node_visibility":{"visible":false}}},{"extensions":{"KHR_node_visibility":{}}}]`).load()
	equal(t, "hidden", [2]bool{m.Object(1).Hidden, m.Object(2).Hidden}, [2]bool{true, false})
}
