package gltf

import (
	"fmt"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// last returns the newest object. Adding another makes the pointer stale.
func (m *Model) last() *object { return &m.objects[len(m.objects)-1] }

// addChild gives o the next id after the nodes', and adds it as child i of parent.
func (m *Model) addChild(parent *object, i int, o object) {
	o.id, o.parent = m.span, parent.id
	if parent.name != "" {
		o.name = fmt.Sprintf("%s[%d]", parent.name, i)
	}
	m.objects = append(m.objects, o)
	m.span++
}

// dress is what a node draws, once or for each instance.
type dress struct {
	parts   []part
	skin    *scene.AssetID
	weights []float32
	node    *nodeState
}

// putOn gives the mesh to the newest object: to itself if there is one
// primitive, and otherwise to a new child for each.
func (d *dress) putOn(m *Model) {
	holder := *m.last()
	for i := range d.parts {
		if len(d.parts) > 1 {
			m.addChild(&holder, i, object{})
		}
		o := m.last()
		o.part = &d.parts[i]
		if o.part.joints > 0 {
			o.skin = d.skin
		}
		if o.part.targets > 0 {
			o.weights = d.weights
			d.node.morphed = append(d.node.morphed, o.id)
		}
	}
}

// addMesh adds the mesh, if any, of a node whose object is the newest.
func (l *loader) addMesh(index int, at pointer) error {
	n, m := &l.doc.Nodes[index], l.model
	if n.Mesh == nil {
		return nil
	}
	for _, accessor := range n.Extensions.Instancing.Attributes {
		if l.isEmpty(&accessor) {
			l.flaw(at, "the list of instances is empty, so the mesh is not drawn")
			return nil
		}
	}
	d, err := l.dress(index, at)
	if err != nil {
		return err
	}
	instances, err := l.instances(n, at.key("extensions/EXT_mesh_gpu_instancing/attributes"))
	if err != nil {
		return err
	}
	children := 0 // of each holder of the mesh
	if len(d.parts) > 1 {
		children = len(d.parts)
	}
	if len(instances) == 0 {
		d.putOn(m)
	}
	parent := object{id: index, name: n.Name}
	for i, o := range instances {
		m.addChild(&parent, i, o)
		d.putOn(m)
	}
	return at.key("mesh").wrap(limit.Nesting.Check(d.node.depth + min(len(instances), 1) + min(children, 1)))
}

func (l *loader) dress(index int, at pointer) (*dress, error) {
	n := &l.doc.Nodes[index]
	s, err := l.mesh(n.Mesh, at.key("mesh"))
	if err != nil {
		return nil, err
	}
	d := &dress{parts: s.parts, node: &l.nodes[index]}
	d.node.targets = s.targets
	if n.Skin != nil && int(*n.Skin) < len(l.doc.Skins) && len(l.doc.Skins[*n.Skin].Joints) == 0 {
		l.flaw(at.key("skin"), "skin %d has no joints, and is ignored", *n.Skin)
	} else if n.Skin != nil {
		id, err := l.skin(n.Skin, s.parts, at.key("skin"))
		if err != nil {
			return nil, err
		}
		d.skin = &id
	}
	d.weights, err = l.weightsOr(s, n.Weights, at.key("weights"))
	return d, err
}

// instances returns an object, with only its transform, for each of a node's
// instances.
func (l *loader) instances(n *node, at pointer) ([]object, error) {
	r := &attributes{l: l, accessors: n.Extensions.Instancing.Attributes, at: at}
	positions := attribute(r, "TRANSLATION", &instanceVectorFormat, &l.vec3s)
	rotations := attribute(r, "ROTATION", &instanceRotationFormat, &l.vec4s)
	scales := attribute(r, "SCALE", &instanceVectorFormat, &l.vec3s)
	if r.err != nil {
		return nil, r.err
	}
	out := make([]object, r.count)
	for i := range positions {
		out[i].position = &positions[i]
	}
	for i, q := range rotations {
		if !isRotation(q) {
			return nil, at.key("ROTATION").errorf("element %d, %v, is not a unit quaternion", i, q)
		}
		l.warnOfLength(q, at)
		out[i].rotation = &rotations[i]
	}
	for i := range scales {
		out[i].scale = &scales[i]
	}
	return out, nil
}
