package scene

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
	"rendercap/internal/limit"
)

// Props are the fields of an [Object] that an op sets; nil leaves one alone.
type Props struct {
	Name *string `json:"name,omitzero"`
	// Parent 0 is the world.
	Parent   *ObjectID   `json:"parent,omitzero"`
	Mesh     *AssetID    `json:"mesh,omitzero"`
	Material *AssetID    `json:"material,omitzero"`
	Skin     *AssetID    `json:"skin,omitzero"`
	Position *mgl32.Vec3 `json:"position,omitzero"`
	Rotation *mgl32.Vec4 `json:"rotation,omitzero"`
	Scale    *mgl32.Vec3 `json:"scale,omitzero"`
	// Matrix is affine and column-major. It stands for Position, Rotation and
	// Scale until one of those is set again.
	Matrix  *mgl32.Mat4 `json:"matrix,omitzero"`
	Visible *bool       `json:"visible,omitzero"`
	Weights []float32   `json:"weights,omitzero"`
	// CastShadows and ReceiveShadows, if false, also hold for all below the object.
	CastShadows    *bool `json:"cast_shadows,omitzero"`
	ReceiveShadows *bool `json:"receive_shadows,omitzero"`
}

// Spawn adds an object. What it refers to must exist already.
type Spawn struct {
	ID ObjectID `json:"id"`
	Props
	// Owns lists assets to release, unless still in use, when the object goes.
	Owns []AssetID `json:"owns,omitzero"`
}

// Update changes an object.
type Update struct {
	ID ObjectID `json:"id"`
	Props
}

// Remove removes an object and all below it.
type Remove struct {
	ID ObjectID `json:"id"`
}

// Kind returns "spawn".
func (*Spawn) Kind() string { return "spawn" }

// Kind returns "update".
func (*Update) Kind() string { return "update" }

// Kind returns "remove".
func (*Remove) Kind() string { return "remove" }

func (op *Spawn) apply(s *Scene) error {
	if op.ID == 0 {
		return errors.New("an object's id must be above 0")
	}
	if s.nodes[op.ID] != nil {
		return reject(CodeDuplicateID, "object %d exists already", op.ID)
	}
	s.serial++
	o := Object{
		ID: op.ID, Serial: s.serial, Owns: slices.Clone(op.Owns),
		Mesh: NoAsset, Material: NoAsset, Skin: NoAsset,
		Rotation: mgl32.Vec4{0, 0, 0, 1}, Scale: mgl32.Vec3{1, 1, 1},
	}
	return op.set(s, nil, &o)
}

func (op *Update) apply(s *Scene) error {
	n, err := s.finder.find(s, op.ID)
	if err != nil {
		return err
	}
	if n.Matrix == nil && op.OnlyMoves() {
		s.savePose(n)
		s.markStale(n)
		s.stamp(&n.Object)
		return op.setPose(&n.Object)
	}
	o := n.Object
	return op.set(s, n, &o)
}

// OnlyMoves reports whether p sets nothing but Position, Rotation and Scale.
func (p *Props) OnlyMoves() bool {
	return p.Name == nil && p.Parent == nil && p.Mesh == nil && p.Material == nil && p.Skin == nil &&
		p.Matrix == nil && p.Visible == nil && p.Weights == nil && p.CastShadows == nil && p.ReceiveShadows == nil
}

func (op *Remove) apply(s *Scene) error {
	n, err := s.node(op.ID)
	if err != nil {
		return err
	}
	owned := s.removeTree(n, nil)
	// Twice: releasing a material frees its textures for the second round.
	for range 2 {
		for _, id := range owned {
			if s.assets[id] != nil && s.uses[id] == 0 {
				s.putAsset(id, nil)
			}
		}
	}
	return nil
}

// removeTree removes n and its descendants, and appends the assets they own.
func (s *Scene) removeTree(n *node, owned []AssetID) []AssetID {
	for n.child != nil {
		owned = s.removeTree(n.child, owned)
	}
	if s.pins[n.ID] > 0 {
		s.tx.pinChecks = append(s.tx.pinChecks, pinCheck{n.ID, s.tx.at.Op, CodeObjectInUse})
	}
	s.saveObject(n, false)
	s.wrote(n.ID.Part(), Existence)
	s.dropObject(n)
	return append(owned, n.Owns...)
}

func (s *Scene) node(id ObjectID) (*node, error) {
	if n := s.nodes[id]; n != nil {
		return n, nil
	}
	return nil, reject(CodeUnknownObject, "there is no object %d", id)
}

// set checks p, copies it into o, and stores o in n.
func (p *Props) set(s *Scene, n *node, o *Object) error {
	if p.Parent != nil && *p.Parent != o.Parent {
		if err := s.checkParent(n, *p.Parent); err != nil {
			return err
		}
		o.Parent = *p.Parent
	}
	if err := p.setAssets(s, o); err != nil {
		return err
	}
	if err := p.setPose(o); err != nil {
		return err
	}
	if p.Name != nil {
		if err := checkName(*p.Name); err != nil {
			return err
		}
		o.Name = *p.Name
	}
	if p.Visible != nil {
		o.Hidden = !*p.Visible
	}
	if p.CastShadows != nil {
		o.Shadowless = !*p.CastShadows
	}
	if p.ReceiveShadows != nil {
		o.Unshadowed = !*p.ReceiveShadows
	}
	var old Weight
	if n != nil {
		old = n.weight()
	}
	if err := s.checkRoom(old, o.weight()); err != nil {
		return err
	}
	s.putObject(n, o)
	return nil
}

func (p *Props) setAssets(s *Scene, o *Object) error {
	if p.Mesh == nil && p.Material == nil && p.Skin == nil {
		return nil
	}
	assign(&o.Mesh, p.Mesh)
	assign(&o.Material, p.Material)
	assign(&o.Skin, p.Skin)
	mesh, err := optionalAsset[*Mesh](s, o.Mesh)
	if err != nil {
		return err
	}
	if _, err := optionalAsset[*Material](s, o.Material); err != nil {
		return err
	}
	skin, err := optionalAsset[*Skin](s, o.Skin)
	if err != nil {
		return err
	}
	return skin.fits(mesh)
}

func (p *Props) setPose(o *Object) error {
	trs := p.Position != nil || p.Rotation != nil || p.Scale != nil
	switch {
	case p.Matrix != nil && trs:
		return errors.New("give matrix, or position, rotation and scale, but not both")
	case p.Matrix != nil:
		m := p.Matrix
		if !floats.Finite(m[:]) || m.Row(3) != (mgl32.Vec4{0, 0, 0, 1}) {
			return errors.New("matrix must be finite, column-major and affine")
		}
		o.Matrix = m
		o.Position, o.Rotation, o.Scale = mgl32.Vec3{}, mgl32.Vec4{0, 0, 0, 1}, mgl32.Vec3{1, 1, 1}
	case trs:
		o.Matrix = nil
		assign(&o.Position, p.Position)
		assign(&o.Rotation, p.Rotation)
		assign(&o.Scale, p.Scale)
		if !floats.Finite(o.Position[:]) || !floats.Finite(o.Scale[:]) {
			return errors.New("position and scale must be finite")
		}
		if !rotates(o.Rotation) {
			return errors.New("rotation must be a quaternion x, y, z, w of about unit length")
		}
	}
	if p.Weights != nil {
		if !floats.Finite(p.Weights) {
			return errors.New("weights must be finite")
		}
		o.Weights = p.Weights
	}
	return nil
}

// checkParent checks that n, which is nil for a new object, can hang from id.
func (s *Scene) checkParent(n *node, id ObjectID) error {
	if id == 0 {
		return nil
	}
	parent, err := s.node(id)
	if err != nil {
		return err
	}
	depth := 0
	for up := parent; up != nil; up = up.parent {
		if up == n {
			return reject(CodeParentCycle, "object %d would be its own ancestor", n.ID)
		}
		depth++
	}
	if n == nil {
		return limit.Nesting.Check(depth + 1)
	}
	if limit.Nesting.Check(depth+int(n.below)+1) == nil {
		return nil // which spares a walk over all below n
	}
	return limit.Nesting.Check(depth + int(n.height()))
}

// finder speeds up the search for the objects that a delta updates. Successive
// deltas tend to name the same objects in the same order, and a large map misses
// the cache at every look-up, so it first tries where the last delta's were.
type finder struct {
	places []int32 // in Scene.dense, for each update of a delta in turn
	next   int
}

// find is Scene.node for the next update.
func (f *finder) find(s *Scene, id ObjectID) (*node, error) {
	if f.next == len(f.places) {
		f.places = append(f.places, 0)
	}
	place := &f.places[f.next]
	f.next++
	if int(*place) < len(s.dense) && s.dense[*place].ID == id {
		return s.dense[*place], nil
	}
	n, err := s.node(id)
	if err == nil {
		*place = n.index
	}
	return n, err
}
