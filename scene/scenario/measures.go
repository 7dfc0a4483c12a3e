package scenario

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

// Measures is what a delta log says of an asset's bulk, beside its digest. The
// first release logged none.
type Measures struct {
	// Vertices and Corners count a mesh's vertices, and how many are drawn, repeats included.
	Vertices int `json:"vertices,omitzero"`
	Corners  int `json:"corners,omitzero"`
	// Width and Height are a texture's, in texels.
	Width  int `json:"width,omitzero"`
	Height int `json:"height,omitzero"`
	// Essence is a checksum of what is drawn, however it is numbered: of a mesh's
	// triangles, or of a skin's inverse bind matrices.
	Essence string `json:"essence,omitzero"`
}

// measuredOutline is the outline of a mesh, a texture or a skin.
type measuredOutline struct {
	Asset    scene.AssetID    `json:"asset"`
	Joints   []scene.ObjectID `json:"joints,omitzero"`
	Measures Measures         `json:"measures,omitzero"`
}

// checksum is 64 bits that depend on each value mixed in, and on their order.
type checksum uint64

func (c checksum) with(v uint64) checksum {
	c = (c ^ checksum(v) + 1) * 0x9e3779b97f4a7c15
	return c ^ c>>29
}

func (c checksum) floats(values []float32) checksum {
	for _, v := range values {
		c = c.with(uint64(math.Float32bits(v)))
	}
	return c
}

func (c checksum) String() string { return fmt.Sprintf("%016x", uint64(c)) }

// mixAll mixes an attribute, which may be absent, into the sum of each vertex.
func mixAll[T any](sums []checksum, values []T, floats func(*T) []float32) {
	for i := range sums {
		if sums[i] = sums[i].with(0); i < len(values) {
			sums[i] = sums[i].floats(floats(&values[i]))
		}
	}
}

func measureSkin(k *scene.Skin) Measures {
	var sum checksum
	for i := range k.InverseBind {
		sum = sum.floats(k.InverseBind[i][:])
	}
	return Measures{Essence: sum.String()}
}

func measureMesh(m *scene.Mesh) Measures {
	sums := make([]checksum, len(m.Positions))
	vec2, vec3, vec4 := func(v *mgl32.Vec2) []float32 { return v[:] }, func(v *mgl32.Vec3) []float32 { return v[:] }, func(v *mgl32.Vec4) []float32 { return v[:] }
	mix := func(t scene.Target) {
		for _, values := range [][]mgl32.Vec3{t.Positions, t.Normals, t.Tangents} {
			mixAll(sums, values, vec3)
		}
		mixAll(sums, t.UV0, vec2)
		mixAll(sums, t.UV1, vec2)
		mixAll(sums, t.Colors, vec4)
	}
	mix(scene.Target{Positions: m.Positions, Normals: m.Normals, UV0: m.UV0, UV1: m.UV1, Colors: m.Colors})
	mixAll(sums, m.Tangents, vec4)
	for _, t := range m.Targets {
		mix(t)
	}
	for _, set := range m.Influences {
		mixAll(sums, set.Weights, vec4)
		for i, j := range set.Joints {
			sums[i] = sums[i].with(uint64(j[0]) | uint64(j[1])<<16 | uint64(j[2])<<32 | uint64(j[3])<<48)
		}
	}
	corner := func(i int) uint64 {
		if len(m.Indices) > 0 {
			i = int(m.Indices[i])
		}
		return uint64(sums[i])
	}
	// A sum over each shape's edges depends on its winding, but not on where it starts or on the shapes' order.
	n := m.Corners()
	var total checksum
	for first := 0; first+n <= m.Count(); first += n {
		var shape checksum
		for i := range n {
			shape += checksum(n).with(corner(first + i)).with(corner(first + (i+1)%n))
		}
		total += shape.with(0)
	}
	return Measures{Vertices: len(m.Positions), Corners: m.Count(), Essence: total.String()}
}

// measured returns the outline of an op whose asset is valid, if it is of a kind that has measures.
func measured(op scene.Op) (measuredOutline, bool) {
	switch op := op.(type) {
	case *scene.SetMesh:
		return measuredOutline{Asset: op.Asset, Measures: measureMesh(op.Mesh)}, len(op.Positions) > 0
	case *scene.SetTexture:
		return measuredOutline{Asset: op.Asset, Measures: Measures{Width: op.Width, Height: op.Height}}, true
	case *scene.SetSkin:
		return measuredOutline{op.Asset, op.Joints, measureSkin(op.Skin)}, true
	}
	return measuredOutline{}, false
}

// CutMeasures takes the measures out of the keys of a logged op.
func CutMeasures(kind string, keys jsontext.Value) (jsontext.Value, Measures) {
	var o measuredOutline
	if kind != "mesh" && kind != "texture" && kind != "skin" || json.Unmarshal(keys, &o) != nil {
		return keys, Measures{}
	}
	rest, _ := json.Marshal(&measuredOutline{Asset: o.Asset, Joints: o.Joints}) // numbers cannot fail
	return rest, o.Measures
}
