package gltf

import (
	"slices"

	"rendercap/scene"
)

// part is a primitive: its assets, as offsets from Placement.FirstAsset.
type part struct{ mesh, material scene.AssetID }

// mesh returns the primitives of a mesh that can be drawn.
func (l *loader) mesh(index *natural, from pointer) ([]part, error) {
	m, at, err := follow(l.doc.Meshes, "meshes", index, from)
	if err != nil {
		return nil, err
	}
	return l.meshes.get(*index, func() (parts []part, err error) {
		if slices.ContainsFunc(m.Primitives, func(p primitive) bool { return len(p.Targets) > 0 }) {
			l.warn(at, "morph targets are not applied")
		}
		for i := range m.Primitives {
			p, at := &m.Primitives[i], at.key("primitives").item(i)
			if _, ok := p.Attributes["POSITION"]; !ok {
				l.warn(at, "the primitive has no POSITION, and is not drawn")
				continue
			}
			drawn, err := l.primitive(p, at)
			if err != nil {
				return nil, err
			}
			parts = append(parts, drawn)
		}
		return parts, nil
	})
}

func (l *loader) primitive(p *primitive, at pointer) (part, error) {
	// The material comes first, so that its images decode meanwhile.
	s, err := l.material(p.Material, at.key("material"))
	if err != nil {
		return part{}, err
	}
	m, err := l.vertices(p, at.key("attributes"))
	if err != nil {
		return part{}, err
	}
	if m.Topology, m.Indices, err = l.indices(p, len(m.Positions), at); err != nil {
		return part{}, err
	}
	for set, uv := range []int{len(m.UV0), len(m.UV1)} {
		if uv == 0 && s.usesUV(set) {
			l.warn(at, "the material needs TEXCOORD_%d, which the primitive lacks", set)
		}
	}
	l.tasks.start(func() error {
		m.Digest()
		return nil
	})
	id := l.model.addAsset(func(id, _ scene.AssetID) scene.Op { return &scene.SetMesh{Asset: id, Mesh: m} })
	return part{id, s.id}, nil
}

func (l *loader) vertices(p *primitive, at pointer) (*scene.Mesh, error) {
	r, m := &attributes{l: l, accessors: p.Attributes, at: at}, &scene.Mesh{}
	m.Positions = attribute(r, "POSITION", &vec3Format, &l.vec3s)
	m.Normals = attribute(r, "NORMAL", &vec3Format, &l.vec3s)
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
	count     natural // of the first that was read
	err       error
}

// attribute returns nil for an attribute that is absent.
func attribute[V vector](r *attributes, name string, f *format, cache *memo[natural, []V]) (values []V) {
	index, ok := r.accessors[name]
	if !ok || r.err != nil {
		return nil
	}
	a, at, err := r.l.accessor(index, f, r.at.key(name))
	switch {
	case err != nil:
		r.err = err
	case r.count != 0 && a.Count != r.count:
		r.err = r.at.key(name).errorf("accessor %d has %d elements, but POSITION has %d", index, a.Count, r.count)
	default:
		r.count = a.Count
		values, r.err = cache.get(index, func() ([]V, error) { return vectors[V](r.l, a, at) })
	}
	return values
}
