package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// noParent is the parent of a root.
const noParent = -1

// nodeState is what the loader has made of a node.
type nodeState struct {
	parent int
	depth  int  // of its object, from 1; 0 while it has none
	matrix bool // whether a matrix places it
	// animated is whether a channel drives its translation, rotation or scale.
	animated bool
	// morphed lists the objects that take its weights, targets of them each.
	morphed []int
	targets int
}

// readScene adds the objects of the default scene, or else of the first.
func (l *loader) readScene() error {
	l.model.span = len(l.doc.Nodes)
	l.dropRepeatedChildren()
	parents, err := l.parents()
	if err != nil {
		return err
	}
	if err := checkAcyclic(parents); err != nil {
		return err
	}
	l.nodes = make([]nodeState, len(parents))
	for i, parent := range parents {
		l.nodes[i].parent = parent
	}
	if l.doc.Scene == nil && len(l.doc.Scenes) == 0 {
		l.warn("/scenes", "the file has no scene, so nothing is drawn")
		return l.weigh(nil)
	}
	s, at, err := follow(l.doc.Scenes, "scenes", new(or(l.doc.Scene, 0)), "/scene")
	if err != nil {
		return err
	}
	if s.Nodes, err = l.roots(s.Nodes, at.key("nodes")); err != nil {
		return err
	}
	l.markAnimated()
	if err := l.weigh(s.Nodes); err != nil {
		return err
	}
	for _, root := range s.Nodes {
		if err := l.addNode(int(root), 1); err != nil {
			return err
		}
	}
	return l.addStrayJoints()
}

// parents returns the one parent of each node.
func (l *loader) parents() ([]int, error) {
	parents := slices.Repeat([]int{noParent}, len(l.doc.Nodes))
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

// place adds the bare object of a node, at level depth from 1.
func (l *loader) place(index, depth int) error {
	n, state, at := &l.doc.Nodes[index], &l.nodes[index], pointer("/nodes").item(index)
	if err := limit.Nesting.Check(depth); err != nil {
		return at.wrap(err)
	}
	o := object{id: index, parent: state.parent, name: n.Name, hidden: !or(n.Extensions.Visibility.Visible, true)}
	l.mendPose(n, state.animated, at)
	if err := n.pose(&o, at); err != nil {
		return err
	}
	state.depth, state.matrix = depth, o.matrix != nil
	l.model.objects = append(l.model.objects, o)
	return nil
}

// addNode adds a node with what it carries, and all below it.
func (l *loader) addNode(index, depth int) error {
	n, at := &l.doc.Nodes[index], pointer("/nodes").item(index)
	err := l.place(index, depth)
	if err != nil {
		return err
	}
	if l.model.last().light, err = l.light(index, at); err != nil {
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
	if err := l.addMesh(index, at); err != nil {
		return err
	}
	for _, child := range n.Children {
		if err := l.addNode(int(child), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// isRotation reports whether q can be scaled to a unit quaternion.
func isRotation(q mgl32.Vec4) bool { return q.Len() > 1e-3 && q.Len() < 1e3 }

// pose checks the node's transform, and gives it to o.
func (n *node) pose(o *object, at pointer) error {
	if n.Matrix == nil || *n.Matrix == mgl32.Ident4() {
		if q := n.Rotation; q != nil && !isRotation(*q) {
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
