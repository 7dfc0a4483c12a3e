package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// noParent is the parent of a root.
const noParent = -1

// readScene adds the objects of the default scene, or else of the first.
func (l *loader) readScene() error {
	if err := limit.Objects.Check(len(l.doc.Nodes)); err != nil {
		return pointer("/nodes").wrap(err)
	}
	l.model.span = len(l.doc.Nodes)
	parents, err := l.parents()
	if err != nil {
		return err
	}
	if err := checkAcyclic(parents); err != nil {
		return err
	}
	if l.doc.Scene == nil && len(l.doc.Scenes) == 0 {
		l.warn("/scenes", "the file has no scene, so nothing is drawn")
		return nil
	}
	s, at, err := follow(l.doc.Scenes, "scenes", new(or(l.doc.Scene, 0)), "/scene")
	if err != nil {
		return err
	}
	listed := make([]bool, len(parents))
	for i, root := range s.Nodes {
		from := at.key("nodes").item(i)
		_, _, err := follow(l.doc.Nodes, "nodes", &root, from)
		switch {
		case err != nil:
			return err
		case parents[root] != noParent:
			return from.errorf("node %d is not a root: it is a child of node %d", root, parents[root])
		case listed[root]:
			return from.errorf("node %d is listed twice", root)
		}
		listed[root] = true
		if err := l.addNode(int(root), noParent, 1); err != nil {
			return err
		}
	}
	return nil
}

// parents returns the one parent of each node.
func (l *loader) parents() ([]int, error) {
	parents := make([]int, len(l.doc.Nodes))
	for i := range parents {
		parents[i] = noParent
	}
	for i := range l.doc.Nodes {
		for k, child := range l.doc.Nodes[i].Children {
			from := pointer("/nodes").item(i).key("children").item(k)
			if _, _, err := follow(l.doc.Nodes, "nodes", &child, from); err != nil {
				return nil, err
			}
			if parents[child] != noParent {
				return nil, from.errorf("node %d is already a child of node %d", child, parents[child])
			}
			parents[child] = i
		}
	}
	return parents, nil
}

// checkAcyclic climbs from each node, up to a node that some climb has met.
func checkAcyclic(parents []int) error {
	climb := make([]int, len(parents)) // the first to meet each node, from 1
	for start := range parents {
		n := start
		for ; n != noParent && climb[n] == 0; n = parents[n] {
			climb[n] = start + 1
		}
		if n != noParent && climb[n] == start+1 {
			return pointer("/nodes").item(n).errorf("the nodes form a cycle: node %d is its own ancestor", n)
		}
	}
	return nil
}

// addNode adds a node, which is at level depth from 1, and all below it.
func (l *loader) addNode(index, parent, depth int) error {
	n, at := &l.doc.Nodes[index], pointer("/nodes").item(index)
	if err := limit.Nesting.Check(depth); err != nil {
		return at.wrap(err)
	}
	o := object{id: index, parent: parent, name: n.Name}
	if err := n.pose(&o, at); err != nil {
		return err
	}
	if n.Camera != nil {
		c, _, err := follow(l.model.Cameras, "cameras", n.Camera, at.key("camera"))
		if err != nil {
			return err
		}
		if c.Parent == 0 {
			c.Parent = scene.ObjectID(1 + index)
		}
	}
	if err := l.addObject(o, n.Mesh, depth, at.key("mesh")); err != nil {
		return err
	}
	for _, child := range n.Children {
		if err := l.addNode(int(child), index, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// addObject adds a node's object with its mesh, which may be nil: on the object
// if it has one primitive, and otherwise on a child for each.
func (l *loader) addObject(o object, mesh *natural, depth int, from pointer) (err error) {
	var parts []part
	if mesh != nil {
		if parts, err = l.mesh(mesh, from); err != nil {
			return err
		}
	}
	if len(parts) == 1 {
		o.part, parts = &parts[0], nil
	}
	m := l.model
	m.objects = append(m.objects, o)
	for i := range parts {
		child := object{id: m.span, parent: o.id, part: &parts[i]}
		if o.name != "" {
			child.name = fmt.Sprintf("%s[%d]", o.name, i)
		}
		m.objects = append(m.objects, child)
		m.span++
	}
	if err := limit.Objects.Check(m.span); err != nil {
		return from.wrap(err)
	}
	return from.wrap(limit.Nesting.Check(depth + min(len(parts), 1)))
}

// pose checks the node's transform, and gives it to o.
func (n *node) pose(o *object, at pointer) error {
	if n.Matrix == nil || *n.Matrix == mgl32.Ident4() {
		if q := n.Rotation; q != nil && !(q.Len() > 1e-3 && q.Len() < 1e3) {
			return at.key("rotation").errorf("%v is not a unit quaternion", *q)
		}
		o.position, o.rotation, o.scale = n.Translation, n.Rotation, n.Scale
		return nil
	}
	if n.Translation != nil || n.Rotation != nil || n.Scale != nil {
		return at.errorf("a node has a matrix, or translation, rotation and scale, but not both")
	}
	// Exporters leave rounding error in the last row.
	affine := mgl32.Vec4{0, 0, 0, 1}
	if row := n.Matrix.Row(3); row.Sub(affine).Len() > 1e-4 {
		return at.key("matrix").errorf("the last row is %v, not %v; a matrix must be affine and column-major", row, affine)
	}
	o.matrix = n.Matrix
	o.matrix.SetRow(3, affine)
	return nil
}
