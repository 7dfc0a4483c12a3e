package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// roots returns the nodes that a scene lists, each once, less those that lie below
// another. One whose parent is outside the scene is cut loose from it.
func (l *loader) roots(nodes []natural, at pointer) (roots []natural, err error) {
	inScene := make([]bool, len(l.nodes))
	for i, n := range nodes {
		if _, _, err := follow(l.nodes, "nodes", &n, at.item(i)); err != nil {
			return nil, err
		}
	}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !inScene[n] {
			inScene[n] = true
			queue = append(queue, l.doc.Nodes[n].Children...)
		}
	}
	listed := make([]bool, len(l.nodes))
	for i, n := range nodes {
		switch parent := l.nodes[n].parent; {
		case listed[n]:
			l.flaw(at.item(i), "node %d is listed twice, and is drawn once", n)
		case parent == noParent:
			roots = append(roots, n)
		case inScene[parent]:
			l.flaw(at.item(i), "node %d is not a root, and is drawn only as a child of node %d", n, parent)
		default:
			l.flaw(at.item(i), "node %d is a root, but has the parent %d outside the scene, which is ignored", n, parent)
			l.nodes[n].parent = noParent
			roots = append(roots, n)
		}
		listed[n] = true
	}
	return roots, nil
}

// dropRepeatedChildren leaves each child once in its parent's list.
func (l *loader) dropRepeatedChildren() {
	lastParent := make([]int, len(l.doc.Nodes)) // from 1
	for i := range l.doc.Nodes {
		n := &l.doc.Nodes[i]
		n.Children = slices.DeleteFunc(n.Children, func(child natural) bool {
			if int(child) >= len(lastParent) {
				return false
			}
			repeated := lastParent[child] == i+1
			if lastParent[child] = i + 1; repeated {
				l.flaw(pointer("/nodes").item(i).key("children"), "the child %d is listed twice, and is drawn once", child)
			}
			return repeated
		})
	}
}

// markAnimated notes the nodes whose translation, rotation or scale has a channel.
func (l *loader) markAnimated() {
	for _, a := range l.doc.Animations {
		for _, c := range a.Channels {
			if n, path := c.Target.Node, c.Target.Path; n != nil && int(*n) < len(l.nodes) && path != "weights" && outputFormats[path] != nil {
				l.nodes[*n].animated = true
			}
		}
	}
}

// mendPose rewrites a flawed transform as a sound one, where there is only one
// that it can mean.
func (l *loader) mendPose(n *node, animated bool, at pointer) {
	if q := n.Rotation; q != nil && *q == (mgl32.Vec4{}) {
		l.flaw(at.key("rotation"), "the rotation is all zeros, and is taken as none")
		n.Rotation = nil
	} else if q != nil {
		l.warnOfLength(*q, at.key("rotation"))
	}
	if n.Matrix == nil || *n.Matrix == mgl32.Ident4() {
		return
	}
	if n.Translation != nil || n.Rotation != nil || n.Scale != nil {
		parts := compose(or(n.Translation, mgl32.Vec3{}), or(n.Rotation, mgl32.Vec4{3: 1}), or(n.Scale, mgl32.Vec3{1, 1, 1}))
		if parts != mgl32.Ident4() && !alike(parts, *n.Matrix) {
			return
		}
		l.flaw(at, "the node has a matrix, and a translation, rotation or scale that adds nothing to it")
		if animated && parts != mgl32.Ident4() {
			n.Matrix = nil
			return
		}
		n.Translation, n.Rotation, n.Scale = nil, nil, nil
	}
	if !animated {
		return
	}
	if t, r, s := decompose(*n.Matrix); alike(compose(t, r, s), *n.Matrix) {
		l.flaw(at.key("matrix"), "an animated node has a matrix, which is split into translation, rotation and scale")
		n.Matrix, n.Translation, n.Rotation, n.Scale = nil, &t, &r, &s
	}
}

// warnOfLength warns of a rotation that is further from length 1 than 8 bits explain.
func (l *loader) warnOfLength(q mgl32.Vec4, at pointer) {
	if mgl32.Abs(q.Len()-1) > 0.02 {
		l.flaw(at, "a rotation has the length %v, and is scaled to a unit quaternion", q.Len())
	}
}

func quaternion(q mgl32.Vec4) mgl32.Quat { return mgl32.Quat{W: q[3], V: q.Vec3()}.Normalize() }

func compose(t mgl32.Vec3, r mgl32.Vec4, s mgl32.Vec3) mgl32.Mat4 {
	return mgl32.Translate3D(t.Elem()).Mul4(quaternion(r).Mat4()).Mul4(mgl32.Scale3D(s.Elem()))
}

// decompose undoes compose, if m has no shear and no scale of 0. A mirror goes to x.
func decompose(m mgl32.Mat4) (t mgl32.Vec3, r mgl32.Vec4, s mgl32.Vec3) {
	s[0], s[1], s[2] = mgl32.Extract3DScale(m)
	if m.Mat3().Det() < 0 {
		s[0] = -s[0]
	}
	q := mgl32.Mat4ToQuat(m.Mul4(mgl32.Scale3D(1/s[0], 1/s[1], 1/s[2]))).Normalize()
	return m.Col(3).Vec3(), q.V.Vec4(q.W), s
}

// alike reports whether two matrices differ by no more than rounding.
func alike(a, b mgl32.Mat4) bool {
	for c := range 4 {
		if near := a.Col(c).Sub(b.Col(c)).Len() <= 1e-4*b.Col(c).Len(); !near { // nor is NaN
			return false
		}
	}
	return true
}
