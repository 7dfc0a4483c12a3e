package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/scene"
	"rendercap/scene/internal/memo"
)

const emptyAccessor = "accessor %d is empty, and is ignored"

// isEmpty reports whether index names an accessor that has no elements.
func (l *loader) isEmpty(index *natural) bool { return index != nil && l.hasFewer(*index, 1) }

// hasFewer reports whether index names an accessor that has fewer than n elements.
func (l *loader) hasFewer(index natural, n int) bool {
	a, _, err := l.findAccessor(index, "")
	return err == nil && int(a.Count) < n
}

// drawsNothing reports whether a primitive has too few vertices to draw.
func (l *loader) drawsNothing(p *primitive) bool {
	positions, mode := p.Attributes["POSITION"], int(or(p.Mode, defaultMode))
	return l.isEmpty(&positions) || mode < len(modes) && l.hasFewer(or(p.Indices, positions), modes[mode].corners)
}

// shading is attribute for a normal, a tangent or a UV. These do not place a
// vertex, so one that is not finite becomes zero.
func shading[V vector](r *attributes, name string, f *format, cache *memo.Map[natural, []V]) (values []V) {
	a, at := r.find(name, f)
	if a == nil {
		return nil
	}
	index := r.accessors[name]
	// The key is negative, so that no stricter use of the accessor gets these values.
	values, r.err = cache.Get(-1-index, func() ([]V, error) {
		out, err := rawVectors[V](r.l, a, at)
		for i, v := range out {
			if !finite(v) {
				if !a.mended {
					r.l.flaw(r.at.key(name), name+" has a value that is not finite, in element %d; it is replaced", i)
				}
				out[i], a.mended = *new(V), true
			}
		}
		return out, err
	})
	return values
}

// mendNormals gives each vertex whose normal was not finite that of its triangles.
func (l *loader) mendNormals(p *primitive, m *scene.Mesh) {
	a, _, err := l.findAccessor(p.Attributes["NORMAL"], "")
	if err != nil || !a.mended || m.Normals == nil || m.Topology != scene.Triangles {
		return
	}
	corners := m.Indices
	if corners == nil {
		corners = sequence(len(m.Positions))
	}
	sums := make([]mgl32.Vec3, len(m.Normals))
	for t := range slices.Chunk(corners, 3) {
		face := m.Positions[t[1]].Sub(m.Positions[t[0]]).Cross(m.Positions[t[2]].Sub(m.Positions[t[0]]))
		for _, v := range t {
			sums[v] = sums[v].Add(face)
		}
	}
	for v, normal := range m.Normals {
		if unit := sums[v].Normalize(); normal == (mgl32.Vec3{}) && finite(unit) {
			normal = unit
		}
		sums[v] = normal
	}
	m.Normals = sums
}

// sequence returns 0, 1, 2... up to n-1.
func sequence(n int) []uint32 {
	out := make([]uint32, n)
	for i := range out {
		out[i] = uint32(i)
	}
	return out
}

// warnOfBounds warns if the min and max of a primitive's POSITION, which nothing
// else reads, miss its vertices by more than compression explains.
func (l *loader) warnOfBounds(p *primitive, positions []mgl32.Vec3) {
	a, at, err := l.findAccessor(p.Attributes["POSITION"], "")
	var low, high mgl32.Vec3
	if err != nil || a.ComponentType != float || json.Unmarshal(a.Min, &low) != nil || json.Unmarshal(a.Max, &high) != nil {
		return
	}
	a.Min = nil // once is enough
	slack := 0.01*high.Sub(low).Len() + 1e-5*(1+high.Len())
	for i, v := range positions {
		for c := range v {
			if v[c] < low[c]-slack || v[c] > high[c]+slack {
				l.flaw(at, "position %d lies outside min and max, which are ignored", i)
				return
			}
		}
	}
}

// fewestJoints returns how many joints the smallest skin that moves a primitive
// has, or 0 if none moves it.
func (l *loader) fewestJoints(p *primitive) int {
	if l.skinSizes == nil {
		l.skinSizes = map[string]int{}
		byMesh := make([]int, len(l.doc.Meshes))
		for i := range l.doc.Nodes {
			if n := &l.doc.Nodes[i]; n.Mesh != nil && n.Skin != nil && int(*n.Mesh) < len(byMesh) && int(*n.Skin) < len(l.doc.Skins) {
				byMesh[*n.Mesh] = fewer(byMesh[*n.Mesh], len(l.doc.Skins[*n.Skin].Joints))
			}
		}
		for i, joints := range byMesh {
			for k := range l.doc.Meshes[i].Primitives {
				key := l.doc.Meshes[i].Primitives[k].geometryKey()
				l.skinSizes[key] = fewer(l.skinSizes[key], joints)
			}
		}
	}
	return l.skinSizes[p.geometryKey()]
}

// fewer is min, with 0 for no number.
func fewer(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// mendWeights binds each vertex that has no weight to its first joint, if the
// skin has that.
func (l *loader) mendWeights(p *primitive, sets []scene.Influences, at pointer) error {
	size := l.fewestJoints(p)
	if len(sets) == 0 || size == 0 {
		return nil
	}
	var written [][4]uint16 // the first set's joints, unused ones included
	scaled := false
	for v := range sets[0].Weights {
		var sum float32
		for _, set := range sets {
			sum += set.Weights[v].Dot(mgl32.Vec4{1, 1, 1, 1})
		}
		if sum != 0 {
			if !scaled && mgl32.Abs(sum-1) > 0.02 {
				l.flaw(at, "the weights of vertex %d add up to %v, and are scaled to 1", v, sum)
				scaled = true
			}
			continue
		}
		if written == nil {
			l.flaw(at, "the weights of vertex %d are all 0, so it follows its first joint", v)
			a, place, err := l.findAccessor(p.Attributes["JOINTS_0"], at)
			if err == nil {
				written, err = l.joints(a, place)
			}
			if err != nil {
				return err
			}
			sets[0] = scene.Influences{Joints: slices.Clone(sets[0].Joints), Weights: slices.Clone(sets[0].Weights)}
		}
		if first := written[v][0]; int(first) < size {
			sets[0].Joints[v][0], sets[0].Weights[v][0] = first, 1
		}
	}
	return nil
}
