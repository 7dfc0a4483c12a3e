package gltf

import (
	"maps"
	"slices"

	"rendercap/scene"
)

// targets reads the morph targets of a primitive whose vertices are m's.
func (l *loader) targets(p *primitive, m *scene.Mesh, at pointer) (out []scene.Target, err error) {
	ignored := map[string]bool{}
	for i, accessors := range p.Targets {
		r := &attributes{l: l, accessors: accessors, at: at.item(i), first: "the primitive", count: natural(len(m.Positions))}
		t := scene.Target{Positions: attribute(r, "POSITION", &positionFormat, &l.vec3s)}
		if m.Normals != nil {
			t.Normals = attribute(r, "NORMAL", &normalFormat, &l.vec3s)
		}
		if m.Tangents != nil {
			t.Tangents = attribute(r, "TANGENT", &normalFormat, &l.vec3s)
		}
		if r.err != nil {
			return nil, r.err
		}
		for name := range accessors {
			if name != "POSITION" && name != "NORMAL" && name != "TANGENT" {
				ignored[name] = true
			}
		}
		out = append(out, t)
	}
	if len(ignored) > 0 {
		l.warn(at, "only POSITION, NORMAL and TANGENT are morphed, and not %q", slices.Sorted(maps.Keys(ignored)))
	}
	return out, nil
}

// weightsOr returns the given weights, checked, or else the shape's own.
func (s *shape) weightsOr(given []float32, at pointer) ([]float32, error) {
	switch {
	case len(given) == 0 || s.targets == 0:
		return s.weights, nil
	case len(given) != s.targets:
		return nil, at.errorf("there are %d weights for %d morph targets", len(given), s.targets)
	}
	return given, nil
}
