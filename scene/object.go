package scene

import "github.com/go-gl/mathgl/mgl32"

// Object is a node of the scene's hierarchy. With a mesh it is drawn.
// The JSON keys name its fields for [Scene.Field].
type Object struct {
	ID     ObjectID
	Parent ObjectID `json:"parent"`
	// Position (metres), Rotation (a quaternion x, y, z, w) and Scale place the
	// object in its parent's space, unless Matrix is set.
	Position mgl32.Vec3  `json:"position"`
	Rotation mgl32.Vec4  `json:"rotation"`
	Scale    mgl32.Vec3  `json:"scale"`
	Matrix   *mgl32.Mat4 `json:"matrix,omitzero"`

	Mesh     AssetID `json:"mesh"`
	Material AssetID `json:"material"`
	Skin     AssetID `json:"skin"`
	// Hidden hides the object and all below it.
	Hidden bool
	// Shadowless keeps the object and all below it from casting shadows, and Unshadowed from receiving them.
	Shadowless, Unshadowed bool
	// Weights are those of the mesh's morph targets; missing ones are 0.
	Weights []float32 `json:"weights"`
	Light   *Light
	Emitter *Emitter
	Name    string `json:"name"`
	// Owns lists the assets that are released when the object is removed.
	Owns []AssetID `json:"owns"`

	// Serial tells the object from earlier ones that had its id.
	Serial uint64
	// Changed is the last op that changed the object, derived deltas aside.
	Changed Origin
}

// Origin names an op by its delta's Index and its place in that delta.
type Origin struct{ Delta, Op int }

// Local returns the transform from the object's space to its parent's.
func (o *Object) Local() mgl32.Mat4 {
	if o.Matrix != nil {
		return *o.Matrix
	}
	x, y, z, w := o.Rotation[0], o.Rotation[1], o.Rotation[2], o.Rotation[3]
	k := 2 / (x*x + y*y + z*z + w*w)
	sx, sy, sz := o.Scale[0], o.Scale[1], o.Scale[2]
	return mgl32.Mat4{
		sx * (1 - k*(y*y+z*z)), sx * k * (x*y + w*z), sx * k * (x*z - w*y), 0,
		sy * k * (x*y - w*z), sy * (1 - k*(x*x+z*z)), sy * k * (y*z + w*x), 0,
		sz * k * (x*z + w*y), sz * k * (y*z - w*x), sz * (1 - k*(x*x+y*y)), 0,
		o.Position[0], o.Position[1], o.Position[2], 1,
	}
}

// World returns the transform from an object's space to the world's, or the
// identity if there is no such object.
func (s *Scene) World(id ObjectID) mgl32.Mat4 {
	m := mgl32.Ident4()
	for n := s.nodes[id]; n != nil; n = n.parent {
		m = n.Local().Mul4(m)
	}
	return m
}

// node is an object with the scene's bookkeeping.
type node struct {
	Object
	parent, child, prev, next *node

	// Small numbers keep a node within 256 bytes.
	index      int32 // in Scene.dense
	staleIndex int32 // in Scene.stale, plus one; 0 while hash is in the sum
	hash       Hash
	below      int32 // at least the levels of descendants; exact after height
}

// putObject stores o in n, or in a new node if n is nil, undoably.
func (s *Scene) putObject(n *node, o *Object) {
	s.stamp(o)
	if n == nil {
		s.saveAbsence(o.ID)
		s.wrote(o.ID.Part(), Existence)
	} else {
		s.saveObject(n, sameSlice(n.Weights, o.Weights))
		if n.Matrix != nil && o.Matrix == nil {
			s.wrote(o.ID.Part(), "matrix")
		}
	}
	s.storeObject(n, o)
}

// stamp notes that the op being applied changes o.
func (s *Scene) stamp(o *Object) {
	if !s.tx.derived {
		o.Changed = s.tx.at
	}
}

// storeObject copies o into n, whose Weights and Matrix keep their own memory.
func (s *Scene) storeObject(n *node, o *Object) {
	if n == nil {
		n = &node{index: int32(len(s.dense))}
		n.Mesh, n.Material, n.Skin = NoAsset, NoAsset, NoAsset
		s.nodes[o.ID] = n
		s.dense = append(s.dense, n)
		s.layout++
	} else {
		s.weight = s.weight.plus(-1, n.weight())
	}
	s.weight = s.weight.plus(1, o.weight())
	s.markStale(n)
	if n.Parent != o.Parent {
		n.unlink()
		n.link(s.nodes[o.Parent])
		s.layout++
	}
	if n.Mesh != o.Mesh || n.Material != o.Material || n.Skin != o.Skin || (n.Light == nil) != (o.Light == nil) ||
		(n.Emitter == nil) != (o.Emitter == nil) {
		s.countUses(&n.Object, -1)
		s.countUses(o, 1)
		s.layout++
	}
	s.particles += o.particleRoom() - n.particleRoom()
	own := n.Weights
	if !sameSlice(own, o.Weights) {
		if len(o.Weights) < len(own)/2 {
			own = nil // or memory that no longer counts would stay
		}
		own = append(own[:0], o.Weights...)
	}
	matrix := n.Matrix
	n.Object = *o
	n.Weights = own
	if o.Matrix != nil {
		if matrix == nil {
			matrix = new(mgl32.Mat4)
		}
		*matrix, n.Matrix = *o.Matrix, matrix
	}
}

// sameSlice reports whether a and b are the same memory.
func sameSlice(a, b []float32) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// dropObject takes out a node that has no children.
func (s *Scene) dropObject(n *node) {
	s.forgetHash(n)
	s.weight = s.weight.plus(-1, n.weight())
	s.particles -= n.particleRoom()
	s.countUses(&n.Object, -1)
	n.unlink()
	last := len(s.dense) - 1
	s.dense[n.index] = s.dense[last]
	s.dense[n.index].index = n.index
	s.dense[last] = nil
	s.dense = s.dense[:last]
	delete(s.nodes, n.ID)
	s.layout++
}

func (o *Object) particleRoom() int {
	if o.Emitter == nil {
		return 0
	}
	return o.Emitter.MaxParticles
}

func (s *Scene) countUses(o *Object, n int) {
	for _, id := range [...]AssetID{o.Mesh, o.Material, o.Skin} {
		if id != NoAsset {
			count(s.uses, id, n)
		}
	}
	if o.Light != nil {
		s.lights += n
	}
}

func (n *node) link(parent *node) {
	if parent == nil {
		return
	}
	n.parent, n.next = parent, parent.child
	if n.next != nil {
		n.next.prev = n
	}
	parent.child = n
	for ; n.parent != nil && n.parent.below <= n.below; n = n.parent {
		n.parent.below = n.below + 1
	}
}

func (n *node) unlink() {
	if n.prev != nil {
		n.prev.next = n.next
	} else if n.parent != nil {
		n.parent.child = n.next
	}
	if n.next != nil {
		n.next.prev = n.prev
	}
	n.parent, n.prev, n.next = nil, nil, nil
}

// height counts the levels from n down to its deepest descendant.
func (n *node) height() int32 {
	n.below = 0
	for c := n.child; c != nil; c = c.next {
		n.below = max(n.below, c.height())
	}
	return n.below + 1
}
