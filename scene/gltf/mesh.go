package gltf

import (
	"fmt"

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
		for i := range m.Primitives {
			p, at := &m.Primitives[i], at.key("primitives").item(i)
			if _, ok := p.Attributes["POSITION"]; !ok {
				l.warn(at, "the primitive has no POSITION, and is not drawn")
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
		s.weights, err = s.weightsOr(m.Weights, at.key("weights"))
		return s, err
	})
}

func (l *loader) primitive(p *primitive, at pointer) (part, error) {
	s, err := l.material(p.Material, at.key("material"))
	if err != nil {
		return part{}, err
	}
	g, err := l.geometry.Get(p.geometryKey(), func() (geometry, error) { return l.readGeometry(p, at) })
	if err != nil {
		return part{}, err
	}
	for set, uv := range []int{len(g.UV0), len(g.UV1)} {
		if uv == 0 && s.usesUV(set) {
			l.warn(at, "the material needs TEXCOORD_%d, which the primitive lacks", set)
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
	m = l.trim(m)
	l.tasks.start(func() error {
		m.Digest()
		return nil
	})
	return geometry{m, jointsUsed(m.Influences)}, nil
}

func (l *loader) vertices(p *primitive, at pointer) (*scene.Mesh, error) {
	r, m := &attributes{l: l, accessors: p.Attributes, at: at}, &scene.Mesh{}
	m.Positions = attribute(r, "POSITION", &positionFormat, &l.vec3s)
	m.Normals = attribute(r, "NORMAL", &normalFormat, &l.vec3s)
	if m.Normals != nil { // glTF ignores tangents without normals
		m.Tangents = attribute(r, "TANGENT", &tangentFormat, &l.vec4s)
	}
	m.UV0 = attribute(r, "TEXCOORD_0", &uvFormat, &l.vec2s)
	m.UV1 = attribute(r, "TEXCOORD_1", &uvFormat, &l.vec2s)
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
