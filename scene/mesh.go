package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
)

// Topology says what a mesh's indices list. Empty means Triangles.
type Topology string

// The topologies. Triangles face the side from which they wind anticlockwise.
const (
	Triangles Topology = "triangles"
	Lines     Topology = "lines"
	Points    Topology = "points"
)

// Mesh is geometry in object space. Each attribute is absent, or has one value
// for each position.
type Mesh struct {
	Topology Topology `json:"topology,omitzero"`
	// Positions are in metres.
	Positions []mgl32.Vec3 `json:"positions,omitzero"`
	// Without Normals, triangles are flat-shaded, and lines and points unlit.
	Normals []mgl32.Vec3 `json:"normals,omitzero"`
	// Tangents hold the bitangent's sign in w. Without them, a normal map
	// takes its frame from the texture coordinates.
	Tangents []mgl32.Vec4 `json:"tangents,omitzero"`
	// UV0 and UV1 have (0, 0) at a texture's top left.
	UV0 []mgl32.Vec2 `json:"uv0,omitzero"`
	UV1 []mgl32.Vec2 `json:"uv1,omitzero"`
	// Colors are linear RGBA, and multiply the base colour.
	Colors []mgl32.Vec4 `json:"colors,omitzero"`
	// Without Indices, the vertices are drawn in order.
	Indices []uint32 `json:"indices,omitzero"`
	// Influences bind the vertices to a skin, four joints to a set.
	Influences []Influences `json:"influences,omitzero"`
	Targets    []Target     `json:"targets,omitzero"`

	sealed sealed
	bounds meshBounds
}

// SetMesh adds or replaces a mesh.
type SetMesh struct {
	Asset AssetID `json:"asset"`
	*Mesh
}

// Kind returns "mesh".
func (*SetMesh) Kind() string { return "mesh" }

func (op *SetMesh) apply(s *Scene) error { return setAsset(s, op.Asset, op.Mesh) }

func (*Mesh) noun() string       { return "mesh" }
func (m *Mesh) op(id AssetID) Op { return &SetMesh{id, m} }

// Digest returns the SHA-256 of the content.
func (m *Mesh) Digest() Hash { return m.sealed.sum(m.seal()) }

// Count returns how many indices are drawn, given or implied.
func (m *Mesh) Count() int {
	if len(m.Indices) > 0 {
		return len(m.Indices)
	}
	return len(m.Positions)
}

func (m *Mesh) seal() error {
	return m.sealed.do(m.check, func(d *digester) {
		hashSlice(d, []int32{int32(m.Corners()), int32(len(m.Influences)), int32(len(m.Targets))})
		hashSlice(d, m.Positions)
		hashSlice(d, m.Normals)
		hashSlice(d, m.Tangents)
		hashSlice(d, m.UV0)
		hashSlice(d, m.UV1)
		hashSlice(d, m.Colors)
		hashSlice(d, m.Indices)
		for _, set := range m.Influences {
			hashSlice(d, set.Joints)
			hashSlice(d, set.Weights)
		}
		for _, t := range m.Targets {
			hashSlice(d, t.Positions)
			hashSlice(d, t.Normals)
			hashSlice(d, t.Tangents)
		}
		if m.MorphsSurface() { // other meshes keep their stored hashes
			for _, t := range m.Targets {
				hashSlice(d, t.UV0)
				hashSlice(d, t.UV1)
				hashSlice(d, t.Colors)
			}
		}
	})
}

// Corners returns the indices in one primitive; 0 for an unknown topology.
func (m *Mesh) Corners() int {
	switch m.Topology {
	case "", Triangles:
		return 3
	case Lines:
		return 2
	case Points:
		return 1
	}
	return 0
}

func (m *Mesh) check() error {
	n := len(m.Positions)
	switch {
	case n == 0:
		return errors.New("a mesh needs positions")
	case m.Corners() == 0:
		return fmt.Errorf("topology %q is not triangles, lines or points", m.Topology)
	case m.Count()%m.Corners() != 0:
		return fmt.Errorf("%d indices do not make whole primitives of %d", m.Count(), m.Corners())
	}
	if i := slices.IndexFunc(m.Indices, func(v uint32) bool { return int(v) >= n }); i >= 0 {
		return fmt.Errorf("index %d is %d, but there are only %d vertices", i, m.Indices[i], n)
	}
	err := cmp.Or(limit.Vertices.Check(n), limit.Indices.Check(len(m.Indices)),
		checkAttribute("positions", m.Positions, n), checkAttribute("normals", m.Normals, n),
		checkAttribute("tangents", m.Tangents, n), checkAttribute("colors", m.Colors, n),
		checkAttribute("uv0", m.UV0, n), checkAttribute("uv1", m.UV1, n), m.checkDeformation())
	if err == nil {
		m.bounds = measure(m)
	}
	return err
}

func checkAttribute[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](name string, values []V, vertices int) error {
	if len(values) != 0 && len(values) != vertices {
		return fmt.Errorf("%s has %d values for %d vertices", name, len(values), vertices)
	}
	for i, v := range values {
		for c := range len(v) {
			if v[c]*0 != 0 {
				return fmt.Errorf("%s[%d] is not finite", name, i)
			}
		}
	}
	return nil
}
