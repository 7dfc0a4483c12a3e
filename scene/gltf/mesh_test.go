package gltf_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/gltf"
)

func TestInterleavedEqualsPacked(t *testing.T) {
	normals := []mgl32.Vec3{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}
	const attributes = `"attributes":{"POSITION":%d,"NORMAL":%d}`
	packed := newFixture(t)
	want := packed.primitive(attributes, 0, packed.accessor(normals, f32, "VEC3", 3)).load()
	equal(t, "normals", want.mesh().Normals, normals)

	// The last vertex has no padding after it.
	f, padding := newFixture(t), mgl32.Vec3{9, 9, 9}
	view := f.view([]mgl32.Vec3{normals[0], triangle[0], padding, normals[1], triangle[1], padding, normals[2], triangle[2]}, 36)
	at := func(offset int) int {
		return f.rawAccessor(`"bufferView":%d,"byteOffset":%d,"componentType":5126,"type":"VEC3","count":3`, view, offset)
	}
	equal(t, "hash", f.primitive(attributes, at(12), at(0)).load().Hash(), want.Hash())
}

// eachIndexType calls test with the values in each type that indices can have.
func eachIndexType(t *testing.T, values []uint32, test func(f *fixture, data any, component int)) {
	var narrow []uint8
	var wide []uint16
	for _, v := range values {
		narrow, wide = append(narrow, uint8(v)), append(wide, uint16(v))
	}
	for component, data := range map[int]any{u8: narrow, u16: wide, u32: values} {
		t.Run(fmt.Sprint(component), func(t *testing.T) { test(newFixture(t), data, component) })
	}
}

func (f *fixture) sparse(base string, indices any, component int, values ...mgl32.Vec3) *fixture {
	return f.primitive(`"attributes":{"POSITION":%d}`, f.rawAccessor(`%s"componentType":5126,"type":"VEC3","count":3,
		"sparse":{"count":%d,"indices":{"bufferView":%d,"componentType":%d},"values":{"bufferView":%d}}`,
		base, len(values), f.view(indices, 0), component, f.view(values, 0)))
}

// zeros adds an accessor of n positions that has no data.
func (f *fixture) zeros(n int) int {
	return f.rawAccessor(`"componentType":5126,"type":"VEC3","count":%d`, n)
}

func TestSparseAccessors(t *testing.T) {
	a, b := mgl32.Vec3{4, 5, 6}, mgl32.Vec3{7, 8, 9}
	for base, kept := range map[string]mgl32.Vec3{`"bufferView":0,`: triangle[1], "": {}} {
		eachIndexType(t, []uint32{0, 2}, func(f *fixture, data any, component int) {
			equal(f.t, "positions", f.sparse(base, data, component, a, b).load().mesh().Positions, []mgl32.Vec3{a, kept, b})
		})
	}
}

func TestEveryModeAndIndexType(t *testing.T) {
	order := []uint32{200, 3, 4, 0, 2, 1}
	for mode, c := range []struct {
		topology scene.Topology
		corners  []uint32 // of six vertices, in the specification's order
	}{
		{scene.Points, []uint32{0, 1, 2, 3, 4, 5}},
		{scene.Lines, []uint32{0, 1, 2, 3, 4, 5}},
		{scene.Lines, []uint32{0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0}},
		{scene.Lines, []uint32{0, 1, 1, 2, 2, 3, 3, 4, 4, 5}},
		{scene.Triangles, []uint32{0, 1, 2, 3, 4, 5}},
		{scene.Triangles, []uint32{0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4}},
		{scene.Triangles, []uint32{1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0}},
	} {
		t.Run(fmt.Sprint("mode ", mode), func(t *testing.T) {
			f := newFixture(t)
			m := f.primitive(`"attributes":{"POSITION":%d},"mode":%d`, f.zeros(6), mode).load().mesh()
			equal(t, "topology", m.Topology, c.topology)
			if m.Indices != nil || len(c.corners) != 6 {
				equal(t, "implied indices", m.Indices, c.corners)
			}
			var want []uint32
			for _, i := range c.corners {
				want = append(want, order[i])
			}
			eachIndexType(t, order, func(f *fixture, data any, component int) {
				f.primitive(`"attributes":{"POSITION":%d},"mode":%d,"indices":%d`, f.numbered(201), mode, f.accessor(data, component, "SCALAR", 6))
				equal(f.t, "vertices", drawn(f.load().mesh()), want)
			})
		})
	}
}

func TestIndicesPast16Bits(t *testing.T) {
	f, want := newFixture(t), []uint32{0, 256, 1 << 16}
	f.primitive(`"attributes":{"POSITION":%d},"indices":%d`, f.numbered(1<<16+1), f.accessor(want, u32, "SCALAR", 3))
	equal(t, "vertices", drawn(f.load().mesh()), want)
}

// numbered adds n positions, each with its own index as x.
func (f *fixture) numbered(n int) int {
	points := make([]mgl32.Vec3, n)
	for i := range points {
		points[i][0] = float32(i)
	}
	return f.accessor(points, f32, "VEC3", n)
}

// drawn returns the index in the file of each numbered vertex that m draws.
func drawn(m *scene.Mesh) (numbers []uint32) {
	for _, i := range m.Indices {
		numbers = append(numbers, uint32(m.Positions[i][0]))
	}
	return numbers
}

func TestPrimitivesKeepOnlyTheirPartOfSharedVertices(t *testing.T) {
	f := newFixture(t)
	vec2s, vec4s, joints := make([]mgl32.Vec2, 9), make([]mgl32.Vec4, 9), make([][4]uint8, 9)
	for i := range 9 {
		vec2s[i][0], vec4s[i][0], joints[i][0] = float32(i), float32(i), uint8(i)
	}
	shared := fmt.Sprintf(`"attributes":{"POSITION":%[1]d,"NORMAL":%[1]d,"TEXCOORD_0":%[2]d,"TEXCOORD_1":%[2]d,
		"TANGENT":%[3]d,"COLOR_0":%[3]d,"WEIGHTS_0":%[3]d,"JOINTS_0":%[4]d},"targets":[{"POSITION":%[1]d,"NORMAL":%[1]d,"TANGENT":%[1]d}]`,
		f.numbered(9), f.accessor(vec2s, f32, "VEC2", 9), f.accessor(vec4s, f32, "VEC4", 9),
		f.rawAccessor(`"bufferView":%d,"componentType":5121,"type":"VEC4","count":9`, f.view(joints, 0)))
	lists := [][]uint32{{8, 2, 5, 5, 2, 1}, {5, 7, 8, 8, 7, 3}}
	model := f.set(`"meshes":[{"primitives":[{%[1]s,"indices":%[2]d},{%[1]s,"indices":%[3]d}]}]`,
		shared, f.accessor(lists[0], u32, "SCALAR", 6), f.accessor(lists[1], u32, "SCALAR", 6)).load()
	for i, want := range lists {
		m := model.Asset(model.Object(scene.ObjectID(2 + i)).Mesh).(*scene.Mesh)
		equal(t, "vertices kept", len(m.Positions), 4)
		equal(t, "vertices drawn", drawn(m), want)
		for v, p := range m.Positions {
			set, target := m.Influences[0], m.Targets[0]
			equal(t, "attributes", []float32{
				m.Normals[v][0], m.Tangents[v][0], m.UV0[v][0], m.UV1[v][0], m.Colors[v][0], set.Weights[v][0], float32(set.Joints[v][0]),
				target.Positions[v][0], target.Normals[v][0], target.Tangents[v][0],
			}, slices.Repeat(p[:1], 10))
		}
	}
}

func TestUVSetsAndColours(t *testing.T) {
	f, uv0 := newFixture(t), []mgl32.Vec2{{-1, 2}, {3, 4}, {5, 6}}
	m := f.primitive(`"attributes":{"POSITION":0,"TEXCOORD_0":%d,"TEXCOORD_1":%d,"COLOR_0":%d}`,
		f.accessor(uv0, f32, "VEC2", 3),
		f.accessor([]uint16{0, 65535, 13107, 0, 65535, 13107}, u16, "VEC2", 3),
		f.rawAccessor(`"bufferView":%d,"componentType":5121,"normalized":true,"type":"VEC3","count":3`,
			f.view([]uint8{255, 0, 0, 7, 0, 51, 0, 7, 0, 0, 255, 7}, 4)),
	).load().mesh()
	equal(t, "set 0", m.UV0, uv0)
	equal(t, "set 1", m.UV1, []mgl32.Vec2{{0, 1}, {0.2, 0}, {1, 0.2}})
	equal(t, "colours", m.Colors, []mgl32.Vec4{{1, 0, 0, 1}, {0, 0.2, 0, 1}, {0, 0, 1, 1}})
}

func TestTangentsNeedNormals(t *testing.T) {
	tangents := []mgl32.Vec4{{1, 0, 0, 1}, {0, 1, 0, -1}, {0, 0, 1, 1}}
	for normal, want := range map[string][]mgl32.Vec4{`"NORMAL":0,`: tangents, "": nil} {
		f := newFixture(t)
		f.primitive(`"attributes":{"POSITION":0,%s"TANGENT":%d}`, normal, f.accessor(tangents, f32, "VEC4", 3))
		equal(t, "tangents", f.load().mesh().Tangents, want)
	}
}

func TestBadGeometryIsRefused(t *testing.T) {
	eachIndexType(t, []uint32{0, 1, 3}, func(f *fixture, data any, component int) {
		f.primitive(`"attributes":{"POSITION":0},"indices":%d`, f.accessor(data, component, "SCALAR", 3))
		refused(f.t, f.save(), gltf.Options{}, "/primitives/0/indices", "is 3, but there are only 3 vertices")
	})
	for want, f := range map[string]*fixture{
		"/sparse/indices: index 0 is 3": newFixture(t).sparse("", []uint8{3}, u8, triangle[0]),
		"/sparse/indices: 3 elements":   newFixture(t).sparse("", []uint8{0}, u8, triangle...),
		"/sparse/count":                 newFixture(t).sparse("", []uint8{0}, u8, make([]mgl32.Vec3, 4)...),
		"/sparse/indices/componentType": newFixture(t).sparse("", []float32{0}, f32, triangle[0]),
		"element 1 is not finite":       newFixture(t).sparse("", []uint8{1}, u8, mgl32.Vec3{0, float32(math.Inf(1)), 0}),
	} {
		refused(t, f.save(), gltf.Options{}, want)
	}
	f := newFixture(t)
	refused(t, f.primitive(`"attributes":{"POSITION":0,"NORMAL":%d}`, f.zeros(2)).save(), gltf.Options{}, "/NORMAL", "POSITION has 3")
}

func TestOnlyPrimitivesOfTheSameAccessorsShareAMesh(t *testing.T) {
	f := newFixture(t)
	l := f.set(`"materials":[{}],"meshes":[{"primitives":[
		{"attributes":{"POSITION":0}}, {"attributes":{"POSITION":0},"material":0},
		{"attributes":{"POSITION":0},"mode":0}, {"attributes":{"POSITION":0,"NORMAL":0}},
		{"attributes":{"POSITION":0},"indices":%d}, {"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}]`,
		f.accessor([]uint8{2, 1, 0}, u8, "SCALAR", 3)).load()
	first := l.Asset(l.Object(2).Mesh)
	for id := scene.ObjectID(3); id <= 7; id++ {
		equal(t, fmt.Sprint("object ", id, " shares"), l.Asset(l.Object(id).Mesh) == first, id == 3)
	}
}
