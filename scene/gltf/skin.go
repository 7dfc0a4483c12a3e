package gltf

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

type skin struct {
	Joints              []natural `json:"joints"`
	InverseBindMatrices *natural  `json:"inverseBindMatrices"`
}

// skin checks that a skin can move parts, and returns its offset from
// Placement.FirstAsset.
func (l *loader) skin(index *natural, parts []part, from pointer) (scene.AssetID, error) {
	s, at, err := follow(l.doc.Skins, "skins", index, from)
	if err != nil {
		return 0, err
	}
	for _, p := range parts {
		if p.joints > len(s.Joints) {
			return 0, p.at.key("attributes").errorf("joint index %d is out of range: skin %d has %d joints", p.joints-1, *index, len(s.Joints))
		}
	}
	return l.skins.Get(*index, func() (scene.AssetID, error) {
		joints := s.Joints
		for i, joint := range joints {
			if _, _, err := follow(l.doc.Nodes, "nodes", &joint, at.key("joints").item(i)); err != nil {
				return 0, err
			}
		}
		inverse, err := l.inverseBind(s, at.key("inverseBindMatrices"))
		if err != nil {
			return 0, err
		}
		return l.model.addAsset(func(id scene.AssetID, p Placement) scene.Op {
			placed := &scene.Skin{Joints: make([]scene.ObjectID, len(joints)), InverseBind: inverse}
			for i, joint := range joints {
				placed.Joints[i] = p.FirstObject + scene.ObjectID(joint)
			}
			return &scene.SetSkin{Asset: id, Skin: placed}
		}), nil
	})
}

// inverseBind returns a matrix for each joint, or nil if all are the identity.
func (l *loader) inverseBind(s *skin, from pointer) ([]mgl32.Mat4, error) {
	if s.InverseBindMatrices == nil {
		return nil, nil
	}
	if l.isEmpty(s.InverseBindMatrices) {
		l.flaw(from, emptyAccessor, *s.InverseBindMatrices)
		return nil, nil
	}
	a, at, err := l.accessor(*s.InverseBindMatrices, &matrixFormat, from)
	if err != nil {
		return nil, err
	}
	if int(a.Count) < len(s.Joints) {
		return nil, from.errorf("there are %d matrices for %d joints", a.Count, len(s.Joints))
	}
	matrices, err := l.matrices.Get(*s.InverseBindMatrices, func() ([]mgl32.Mat4, error) { return vectors[mgl32.Mat4](l, a, at) })
	if err != nil {
		return nil, err
	}
	return matrices[:len(s.Joints)], nil
}

// addStrayJoints adds the joints in use that lie outside the scene, and their
// ancestors, without what they carry.
func (l *loader) addStrayJoints() error {
	for i, s := range l.doc.Skins {
		if _, used := l.skins[natural(i)]; !used {
			continue
		}
		for _, joint := range s.Joints {
			var missing []int
			for n := int(joint); n != noParent && l.nodes[n].depth == 0; n = l.nodes[n].parent {
				missing = append(missing, n)
			}
			for _, n := range slices.Backward(missing) {
				depth := 1
				if parent := l.nodes[n].parent; parent != noParent {
					depth += l.nodes[parent].depth
				}
				if err := l.place(n, depth); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// influences reads every pair of JOINTS_n and WEIGHTS_n.
func (l *loader) influences(p *primitive, vertices int, at pointer) (sets []scene.Influences, err error) {
	unread, empty := 0, 0
	for name, index := range p.Attributes {
		if strings.HasPrefix(name, "JOINTS_") || strings.HasPrefix(name, "WEIGHTS_") {
			if unread++; l.isEmpty(&index) {
				empty++
			}
		}
	}
	if empty > 0 && empty == unread {
		l.flaw(at, "the accessors of joints and weights are empty, and are ignored")
		return nil, nil
	}
	r := &attributes{l: l, accessors: p.Attributes, at: at, first: "POSITION", count: natural(vertices)}
	for ; unread > 0; unread -= 2 {
		set, err := r.influenceSet(fmt.Sprint("JOINTS_", len(sets)), fmt.Sprint("WEIGHTS_", len(sets)))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, l.mendWeights(p, sets, at)
}

// joints reads a checked accessor of joint indices. What is no index becomes the
// highest, which is refused unless its weight is 0.
func (l *loader) joints(a *accessor, at pointer) ([][4]uint16, error) {
	size, number := componentBytes[a.ComponentType], a.number()
	return elements(l, a, at, func(b []byte) (four [4]uint16) {
		for c := range four {
			index := unsigned(b[c*size:], size)
			if a.ComponentType == float {
				index = math.MaxUint16
				if v := number(b[c*size:]); v >= 0 && v < math.MaxUint16 && v == float32(int(v)) {
					index = uint32(v)
				}
			}
			four[c] = uint16(min(index, math.MaxUint16))
		}
		return four
	})
}

func (r *attributes) influenceSet(jointsName, weightsName string) (none scene.Influences, err error) {
	a, at := r.find(jointsName, &jointFormat)
	weights := attribute(r, weightsName, &weightFormat, &r.l.vec4s)
	switch {
	case r.err != nil:
		return none, r.err
	case a == nil || weights == nil:
		return none, r.at.errorf("%s or %s is missing; they come in pairs, numbered from 0", jointsName, weightsName)
	}
	return r.l.bindings.Get([2]natural{r.accessors[jointsName], r.accessors[weightsName]}, func() (scene.Influences, error) {
		joints, err := r.l.joints(a, at)
		if err != nil {
			return none, err
		}
		shared := true // whether weights is still the accessor's own list
		for i, four := range weights {
			for c, w := range four {
				if w < -0.01 {
					return none, r.at.key(weightsName).errorf("vertex %d has the negative weight %v", i, w)
				}
				if w < 0 && shared {
					r.l.flaw(r.at.key(weightsName), "vertex %d has the weight %v, which is taken as 0", i, w)
					weights, shared = slices.Clone(weights), false
				}
				if w < 0 {
					weights[i][c] = 0
				}
				if w <= 0 { // exporters leave any index in an unused place
					joints[i][c] = 0
				}
			}
		}
		return scene.Influences{Joints: joints, Weights: weights}, nil
	})
}

// jointsUsed returns the highest joint index plus one, or 0 if there are no sets.
func jointsUsed(sets []scene.Influences) (n int) {
	for _, set := range sets {
		for _, four := range set.Joints {
			n = max(n, 1+int(slices.Max(four[:])))
		}
	}
	return n
}
