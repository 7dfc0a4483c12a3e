package gltf

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// Model is a loaded file. It can be placed any number of times, and its
// placements share the memory of meshes and textures.
type Model struct {
	// Warnings has a line for each thing in the file that is ignored. They name
	// the file without its folder.
	Warnings []string
	// Cameras is indexed as the file's cameras are.
	Cameras []Camera
	// Animations is indexed as the file's animations are.
	Animations []Animation
	// Variants names the sets of materials that [Options] can choose among.
	Variants []string

	provenance provenance

	assets  []assetOp       // each after those that it refers to
	clips   []scene.AssetID // the offset of each animation's asset
	objects []object        // each after its parent
	span    int             // how many object ids a placement covers
	ignored []scene.Ignored
	exact   []exactPose // by node; nil if float32 is enough
}

// Placement says where in a scene a model goes.
//
// Node i of the file is object FirstObject+i. A mesh's only primitive is on the
// node's object; several become its children, with ids after those of the nodes.
// Instances become children in the same way.
type Placement struct {
	// Parent is the parent of the model's roots; 0 is the world.
	Parent scene.ObjectID
	// FirstObject and FirstAsset begin the ranges of ids to use; 0 means 1.
	FirstObject scene.ObjectID
	FirstAsset  scene.AssetID
}

// orDefault replaces each 0 that means 1.
func (p Placement) orDefault() Placement {
	return Placement{p.Parent, cmp.Or(p.FirstObject, 1), cmp.Or(p.FirstAsset, 1)}
}

// assetOp makes the op that stores an asset of a placement as id.
type assetOp func(id scene.AssetID, p Placement) scene.Op

// object is a node, an instance, or one of their several primitives.
type object struct {
	id, parent int // offsets from Placement.FirstObject; parent may be noParent
	name       string
	hidden     bool
	part       *part
	skin       *scene.AssetID // an offset from Placement.FirstAsset
	weights    []float32
	light      *scene.Light

	// The transform to the parent's space; nil is the default.
	position, scale *mgl32.Vec3
	rotation        *mgl32.Vec4
	matrix          *mgl32.Mat4
}

// addAsset returns the new asset's offset from Placement.FirstAsset.
func (m *Model) addAsset(op assetOp) scene.AssetID {
	m.assets = append(m.assets, op)
	return scene.AssetID(len(m.assets) - 1)
}

// AssetIDs returns the ids of the assets that Ops stores, in rising order.
func (m *Model) AssetIDs(p Placement) []scene.AssetID {
	ids := make([]scene.AssetID, len(m.assets))
	for i := range ids {
		ids[i] = p.orDefault().FirstAsset + scene.AssetID(i)
	}
	return ids
}

// IDCounts returns how many object ids and asset ids a placement covers.
func (m *Model) IDCounts() (objects, assets int64) {
	for i := range m.objects {
		objects = max(objects, int64(m.objects[i].id)+1)
	}
	return objects, int64(len(m.assets))
}

// ObjectCount returns how many objects a placement spawns.
func (m *Model) ObjectCount() int { return len(m.objects) }

// Ops returns new ops that store the model's assets and spawn its objects. They
// set no camera and play no clip. An empty scene accepts those of the zero
// Placement.
func (m *Model) Ops(p Placement) []scene.Op {
	p = p.orDefault()
	ops := make([]scene.Op, 0, len(m.assets)+len(m.objects)+len(m.ignored))
	for i, id := range m.AssetIDs(p) {
		ops = append(ops, m.provenance.mark(m.assets[i](id, p)))
	}
	for i := range m.objects {
		o := &m.objects[i]
		spawn := o.spawn(p)
		ops = append(ops, spawn)
		if o.light != nil {
			ops = append(ops, &scene.SetLight{ID: spawn.ID, Light: *o.light})
		}
	}
	for _, op := range m.ignored {
		op.ID = p.Parent
		ops = append(ops, &op)
	}
	return ops
}

func (o *object) spawn(p Placement) *scene.Spawn {
	op := &scene.Spawn{ID: p.FirstObject + scene.ObjectID(o.id), Props: scene.Props{
		Name: new(o.name), Parent: new(p.Parent),
		Position: clone(o.position), Rotation: clone(o.rotation), Scale: clone(o.scale), Matrix: clone(o.matrix),
		Weights: slices.Clone(o.weights),
	}}
	if o.parent != noParent {
		*op.Parent = p.FirstObject + scene.ObjectID(o.parent)
	}
	if o.hidden {
		op.Visible = new(false)
	}
	if o.part != nil {
		op.Mesh, op.Material = new(p.FirstAsset+o.part.mesh), new(p.FirstAsset+o.part.material)
	}
	if o.skin != nil {
		op.Skin = new(p.FirstAsset + *o.skin)
	}
	return op
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
