package gltf

import "rendercap/scene"

// trim drops the vertices that m's indices leave out, if it has more vertices
// than indices. Some exporters give every primitive all the vertices of the
// model, and each would otherwise hash, bound and upload them all.
func (l *loader) trim(m *scene.Mesh) *scene.Mesh {
	if m.Indices == nil || len(m.Positions) <= len(m.Indices) {
		return m
	}
	if short := len(m.Positions) - len(l.renumbered); short > 0 {
		l.renumbered = append(l.renumbered, make([]uint32, short)...)
	}
	var kept []uint32
	indices := make([]uint32, len(m.Indices))
	for i, v := range m.Indices {
		if l.renumbered[v] == 0 {
			kept = append(kept, v)
			l.renumbered[v] = uint32(len(kept))
		}
		indices[i] = l.renumbered[v] - 1
	}
	for _, v := range kept {
		l.renumbered[v] = 0
	}
	out := &scene.Mesh{
		Topology: m.Topology, Indices: indices,
		Positions: pick(m.Positions, kept), Normals: pick(m.Normals, kept), Tangents: pick(m.Tangents, kept),
		UV0: pick(m.UV0, kept), UV1: pick(m.UV1, kept), Colors: pick(m.Colors, kept),
	}
	for _, set := range m.Influences {
		out.Influences = append(out.Influences, scene.Influences{Joints: pick(set.Joints, kept), Weights: pick(set.Weights, kept)})
	}
	for _, t := range m.Targets {
		out.Targets = append(out.Targets, scene.Target{
			Positions: pick(t.Positions, kept), Normals: pick(t.Normals, kept), Tangents: pick(t.Tangents, kept),
		})
	}
	return out
}

// pick returns the values at the given indices, or nil if there are no values.
func pick[T any](values []T, indices []uint32) []T {
	if values == nil {
		return nil
	}
	out := make([]T, len(indices))
	for i, v := range indices {
		out[i] = values[v]
	}
	return out
}
