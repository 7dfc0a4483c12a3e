package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
)

// Influences gives each vertex four joints, as indices in a [Skin], and their
// weights. A vertex's weights are scaled to sum to 1 over all sets.
type Influences struct {
	Joints  [][4]uint16  `json:"joints"`
	Weights []mgl32.Vec4 `json:"weights"`
}

// Target is a morph target: offsets in object space, each list optional.
type Target struct {
	Positions []mgl32.Vec3 `json:"positions,omitzero"`
	Normals   []mgl32.Vec3 `json:"normals,omitzero"`
	Tangents  []mgl32.Vec3 `json:"tangents,omitzero"`
	// UV0, UV1 and Colors are added to the mesh's own, if it has them. Colours are then clamped from 0 to 1.
	UV0    []mgl32.Vec2 `json:"uv0,omitzero"`
	UV1    []mgl32.Vec2 `json:"uv1,omitzero"`
	Colors []mgl32.Vec4 `json:"colors,omitzero"`
}

// MorphsSurface reports whether some target moves texture coordinates or colours.
func (m *Mesh) MorphsSurface() bool {
	return slices.ContainsFunc(m.Targets, func(t Target) bool { return len(t.UV0)+len(t.UV1)+len(t.Colors) > 0 })
}

func (m *Mesh) checkDeformation() error {
	n := len(m.Positions)
	for _, set := range m.Influences {
		if len(set.Joints) != n || len(set.Weights) != n {
			return fmt.Errorf("influences have %d joints and %d weights for %d vertices", len(set.Joints), len(set.Weights), n)
		}
		if i := slices.IndexFunc(set.Weights, func(w mgl32.Vec4) bool { return !nonNegative(w[:]...) }); i >= 0 {
			return fmt.Errorf("weights[%d] is negative or not finite", i)
		}
	}
	for i, t := range m.Targets {
		if err := cmp.Or(checkAttribute("positions", t.Positions, n), checkAttribute("normals", t.Normals, n),
			checkAttribute("tangents", t.Tangents, n), checkAttribute("colors", t.Colors, n),
			checkAttribute("uv0", t.UV0, n), checkAttribute("uv1", t.UV1, n)); err != nil {
			return fmt.Errorf("target %d: %w", i, err)
		}
	}
	return nil
}

// Skin lists the objects that move a mesh's vertices. They alone place the
// mesh: the transform of the skinned object is ignored, as in glTF.
type Skin struct {
	// Joints must exist by the end of the delta, and for as long as the skin.
	Joints []ObjectID `json:"joints"`
	// InverseBind takes the mesh's space to each joint's; absent is identity.
	InverseBind []mgl32.Mat4 `json:"inverse_bind,omitzero"`

	sealed sealed
}

// SetSkin adds or replaces a skin.
type SetSkin struct {
	Asset AssetID `json:"asset"`
	*Skin
}

// Kind returns "skin".
func (*SetSkin) Kind() string { return "skin" }

func (op *SetSkin) apply(s *Scene) error { return setAsset(s, op.Asset, op.Skin) }

func (*Skin) noun() string       { return "skin" }
func (k *Skin) op(id AssetID) Op { return &SetSkin{id, k} }

// Digest returns the SHA-256 of the content.
func (k *Skin) Digest() Hash { return k.sealed.sum(k.seal()) }

func (k *Skin) seal() error {
	return k.sealed.do(func() error {
		switch {
		case len(k.Joints) == 0 || slices.Contains(k.Joints, 0):
			return errors.New("a skin needs joints, each an object id")
		case len(k.InverseBind) != 0 && len(k.InverseBind) != len(k.Joints):
			return fmt.Errorf("%d inverse bind matrices for %d joints", len(k.InverseBind), len(k.Joints))
		case slices.ContainsFunc(k.InverseBind, func(m mgl32.Mat4) bool { return !floats.Finite(m[:]) }):
			return errors.New("inverse bind matrices must be finite")
		}
		return nil
	}, func(d *digester) {
		hashSlice(d, k.Joints)
		hashSlice(d, k.InverseBind)
	})
}

// fits checks that k has every joint that m uses. Either may be nil.
func (k *Skin) fits(m *Mesh) error {
	if k != nil && m != nil && m.JointCount() > len(k.Joints) {
		return fmt.Errorf("the mesh uses joint index %d, but the skin has only %d joints", m.JointCount()-1, len(k.Joints))
	}
	return nil
}

func (s *Scene) pinJoints(a Asset, n int) {
	if skin, ok := a.(*Skin); ok {
		for _, id := range skin.Joints {
			s.pin(id, n)
		}
	}
}
