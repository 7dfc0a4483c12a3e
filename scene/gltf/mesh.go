package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
	"rendercap/scene/internal/memo"
)

// part is a primitive.
type part struct {
	mesh, material scene.AssetID // offsets from Placement.FirstAsset
	at             pointer
	targets        int
	// joints is how many a skin needs to move it; 0 if it is not bound to any.
	joints int
}

// shape is a checked mesh.
type shape struct {
	parts   []part // the primitives that can be drawn
	targets int
	weights []float32 // the default for each target, or nil
}

func (l *loader) mesh(index *natural, from pointer) (*shape, error) {
	m, at, err := follow(l.doc.Meshes, "meshes", index, from)
	if err != nil {
		return nil, err
	}
	return l.meshes.Get(*index, func() (*shape, error) {
		s := &shape{}
		if len(m.Primitives) == 0 {
			l.flaw(at, "the mesh has no primitives")
		}
		for i := range m.Primitives {
			p, at := &m.Primitives[i], at.key("primitives").item(i)
			if _, ok := p.Attributes["POSITION"]; !ok {
				l.flaw(at, "the primitive has no POSITION, and is not drawn")
				continue
			}
			if l.drawsNothing(p) {
				l.flaw(at, "the primitive is empty, or has too few vertices to draw")
				continue
			}
			if n := len(p.Targets); n != 0 && s.targets != 0 && n != s.targets {
				return nil, at.key("targets").errorf("there are %d morph targets, but an earlier primitive has %d", n, s.targets)
			}
			drawn, err := l.primitive(p, at)
			if err != nil {
				return nil, err
			}
			s.parts, s.targets = append(s.parts, drawn), max(s.targets, drawn.targets)
		}
		s.weights, err = l.weightsOr(s, m.Weights, at.key("weights"))
		return s, err
	})
}

func (l *loader) primitive(p *primitive, at pointer) (part, error) {
	s, err := l.material(p.Material, at.key("material"))
	if err != nil {
		return part{}, err
	}
	l.drawn[or(p.Material, -1)] = true
	g, err := l.geometry.Get(p.geometryKey(), func() (geometry, error) { return l.readGeometry(p, at) })
	if err != nil {
		return part{}, err
	}
	for set, uv := range []int{len(g.UV0), len(g.UV1)} {
		if uv == 0 && s.usesUV(set) {
			l.flaw(at, "the material needs TEXCOORD_%d, which the primitive lacks", set)
		}
	}
	id := l.model.addAsset(func(id scene.AssetID, _ Placement) scene.Op { return &scene.SetMesh{Asset: id, Mesh: g.Mesh} })
	return part{id, s.id, at, len(g.Targets), g.joints}, nil
}

// geometry is what the primitives with the same accessors share, so that a mesh
// repeated under many materials is read, checked and hashed once.
type geometry struct {
	*scene.Mesh
	joints int // as in part
}

// geometryKey is equal for primitives that differ in their material alone.
func (p *primitive) geometryKey() string {
	if p.key == "" {
		p.key = fmt.Sprintf("%#v %d %d %#v", p.Attributes, or(p.Indices, -1), or(p.Mode, defaultMode), p.Targets) // maps print sorted
	}
	return p.key
}

func (l *loader) readGeometry(p *primitive, at pointer) (none geometry, err error) {
	m, err := l.vertices(p, at.key("attributes"))
	if err != nil {
		return none, err
	}
	if m.Topology, m.Indices, err = l.indices(p, len(m.Positions), at); err != nil {
		return none, err
	}
	if m.Influences, err = l.influences(p, len(m.Positions), at.key("attributes")); err != nil {
		return none, err
	}
	if m.Targets, err = l.targets(p, m, at.key("targets")); err != nil {
		return none, err
	}
	l.warnOfBounds(p, m.Positions)
	m = l.trim(m)
	l.mendNormals(p, m)
	l.tasks.start(func() error {
		m.Digest()
		return nil
	})
	return geometry{m, jointsUsed(m.Influences)}, nil
}

func (l *loader) vertices(p *primitive, at pointer) (*scene.Mesh, error) {
	r, m := &attributes{l: l, accessors: p.Attributes, at: at}, &scene.Mesh{}
	m.Positions = attribute(r, "POSITION", &positionFormat, &l.vec3s)
	m.Normals = shading(r, "NORMAL", &normalFormat, &l.vec3s)
	if m.Normals != nil { // glTF ignores tangents without normals
		m.Tangents = shading(r, "TANGENT", &tangentFormat, &l.vec4s)
	}
	m.UV0 = shading(r, "TEXCOORD_0", &uvFormat, &l.vec2s)
	m.UV1 = shading(r, "TEXCOORD_1", &uvFormat, &l.vec2s)
	m.Colors = attribute(r, "COLOR_0", &colorFormat, &l.vec4s)
	return m, r.err
}

// attributes reads attributes of equal length, up to the first error.
type attributes struct {
	l         *loader
	accessors map[string]natural
	at        pointer
	first     string  // the attribute that sets count
	count     natural // 0 until one is read
	err       error
}

// find returns the accessor of an attribute, or nil if it is absent or bad.
func (r *attributes) find(name string, f *format) (*accessor, pointer) {
	index, ok := r.accessors[name]
	if !ok || r.err != nil {
		return nil, ""
	}
	if r.l.isEmpty(&index) {
		r.l.flaw(r.at.key(name), emptyAccessor, index)
		return nil, ""
	}
	a, at, err := r.l.accessor(index, f, r.at.key(name))
	switch {
	case err != nil:
		r.err = err
	case r.count == 0:
		r.first, r.count = name, a.Count
	case a.Count != r.count:
		r.err = r.at.key(name).errorf("accessor %d has %d elements, but %s has %d", index, a.Count, r.first, r.count)
	}
	if r.err != nil {
		return nil, ""
	}
	return a, at
}

// attribute returns nil for an attribute that is absent.
func attribute[V vector](r *attributes, name string, f *format, cache *memo.Map[natural, []V]) (values []V) {
	if a, at := r.find(name, f); a != nil {
		values, r.err = cache.Get(r.accessors[name], func() ([]V, error) { return vectors[V](r.l, a, at) })
	}
	return values
}

// targets reads the morph targets of a primitive whose vertices are m's.
func (l *loader) targets(p *primitive, m *scene.Mesh, at pointer) (out []scene.Target, err error) {
	for i, accessors := range p.Targets {
		r := &attributes{l: l, accessors: accessors, at: at.item(i), first: "the primitive", count: natural(len(m.Positions))}
		t := scene.Target{Positions: attribute(r, "POSITION", &positionFormat, &l.vec3s)}
		if m.Normals != nil {
			t.Normals = shading(r, "NORMAL", &normalFormat, &l.vec3s)
		}
		if m.Tangents != nil {
			t.Tangents = shading(r, "TANGENT", &normalFormat, &l.vec3s)
		}
		if m.UV0 != nil {
			t.UV0 = shading(r, "TEXCOORD_0", &uvOffsetFormat, &l.vec2s)
		}
		if m.UV1 != nil {
			t.UV1 = shading(r, "TEXCOORD_1", &uvOffsetFormat, &l.vec2s)
		}
		if m.Colors != nil {
			t.Colors = r.colorOffsets()
		}
		if r.err != nil {
			return nil, r.err
		}
		out = append(out, t)
	}
	return out, nil
}

// colorOffsets reads a target's colours. Those of three numbers leave alpha alone.
func (r *attributes) colorOffsets() []mgl32.Vec4 {
	a, at := r.find("COLOR_0", &colorOffsetFormat)
	if a == nil {
		return nil
	}
	var offsets []mgl32.Vec4
	if offsets, r.err = vectors[mgl32.Vec4](r.l, a, at); a.Type == "VEC3" {
		for i := range offsets {
			offsets[i][3] = 0
		}
	}
	return offsets
}

// weightsOr returns the given weights, checked, or else the shape's own.
func (l *loader) weightsOr(s *shape, given []float32, at pointer) ([]float32, error) {
	switch {
	case len(given) == 0 || s.targets == 0:
		return s.weights, nil
	case len(given) != s.targets && slices.Min(given) == 0 && slices.Max(given) == 0:
		l.flaw(at, "there are %d weights for %d morph targets; all are 0", len(given), s.targets)
		return make([]float32, s.targets), nil
	case len(given) != s.targets:
		return nil, at.errorf("there are %d weights for %d morph targets", len(given), s.targets)
	}
	return given, nil
}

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
			UV0: pick(t.UV0, kept), UV1: pick(t.UV1, kept), Colors: pick(t.Colors, kept),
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
