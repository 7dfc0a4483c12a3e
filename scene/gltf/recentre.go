package gltf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
	"rendercap/scene"
)

// A thing is remote if it lies more than remoteRadii of its own radii from the origin.
const remoteRadii = 16

// Recentre moves a model that lies within box, far from the origin, to where
// float32 can draw it. Playing lists the animations that pose it there. It
// returns the point of the file's space, in metres, that is now the origin.
//
// Each large translation, in a node, a keyframe, a skin or a mesh's vertices,
// is cancelled in float64. A new last object, "file origin", marks where the
// origin was, so that a model that has moved is still another scene. Call it once.
func (m *Model) Recentre(box scene.Box, playing []int) mgl64.Vec3 {
	r := recentring{Model: m, frames: make([]frame, m.span), shifts: map[scene.AssetID]mgl32.Vec3{}}
	r.pose(playing)
	r.pin()
	centre := floats.Widen(box.Center())
	reach := max(float64(box.Radius()), 1e-7*centre.Len()) // rounding may have flattened the box
	origin := r.chooseOrigin(centre, reach)
	skinShift := r.shiftMeshes()
	for i := range m.objects {
		r.move(&m.objects[i], origin, reach)
	}
	r.moveClips()
	r.moveSkins(skinShift)

	m.objects = append(m.objects, object{id: m.span, parent: noParent, name: "file origin", position: new(floats.Narrow(origin.Mul(-1)))})
	m.span++
	for i := range m.Cameras {
		if m.Cameras[i].Parent == 0 {
			m.Cameras[i].Parent = scene.ObjectID(m.span)
		}
	}
	return origin
}

type recentring struct {
	*Model
	frames []frame                      // by object id
	shifts map[scene.AssetID]mgl32.Vec3 // taken from each mesh's vertices
}

// frame is an object's space.
type frame struct {
	object       *object
	local, world mgl64.Mat4  // as in the file; world is posed
	start        *mgl64.Vec3 // its translation when the clips that play begin
	// pinned says that its origin has a meaning: it is a pivot, a lamp or an eye.
	pinned bool
	anchor mgl64.Vec3 // its new origin, in its old space
	moved  mgl64.Vec3 // what its translation gains, in its parent's space
}

// asset returns the op of an asset, in which ids are offsets.
func (m *Model) asset(id scene.AssetID) scene.Op { return m.assets[id](id, Placement{}) }

// amend has change rewrite each op that is made for an asset.
func amend[Op scene.Op](m *Model, id scene.AssetID, change func(Op, Placement)) {
	build := m.assets[id]
	m.assets[id] = func(id scene.AssetID, p Placement) scene.Op {
		op := build(id, p)
		change(op.(Op), p)
		return op
	}
}

// keyValues returns the value of each keyframe of c, without tangents, as slices of c.Values.
func keyValues(c *scene.Channel, width int) (values [][]float32) {
	stride := len(c.Values) / len(c.Times)
	for key := range slices.Chunk(c.Values, stride) {
		values = append(values, key[(stride-width)/2:][:width])
	}
	return values
}

func (r *recentring) pose(playing []int) {
	for _, i := range playing {
		for _, c := range r.asset(r.clips[i]).(*scene.SetClip).Channels {
			if c.Path == scene.PathTranslation {
				r.frames[c.Object].start = new(floats.Widen(mgl32.Vec3(keyValues(&c, 3)[0])))
			}
		}
	}
	for i := range r.objects {
		o := &r.objects[i]
		f := &r.frames[o.id]
		f.object, f.local = o, r.local(o)
		f.world = f.local
		if f.start != nil {
			f.world.SetCol(3, f.start.Vec4(1))
		}
		if o.parent != noParent {
			f.world = r.frames[o.parent].world.Mul4(f.world)
		}
	}
}

func (r *recentring) pin() {
	for _, o := range r.objects {
		r.frames[o.id].pinned = o.light != nil && o.light.Type != scene.Directional
	}
	for _, c := range r.Cameras {
		if c.Parent != 0 {
			r.frames[c.Parent-1].pinned = true
		}
	}
	for _, id := range r.clips {
		for _, c := range r.asset(id).(*scene.SetClip).Channels {
			if c.Material != nil {
				continue
			}
			f := &r.frames[c.Object]
			var rest []float32
			switch c.Path {
			case scene.PathRotation:
				rest = new(or(f.object.rotation, mgl32.Vec4{0, 0, 0, 1}))[:]
			case scene.PathScale:
				rest = new(or(f.object.scale, mgl32.Vec3{1, 1, 1}))[:]
			default:
				continue
			}
			// Exporters write channels that hold still.
			f.pinned = f.pinned || c.Interpolation == scene.CubicSpline ||
				slices.ContainsFunc(keyValues(&c, len(rest)), func(v []float32) bool { return !slices.Equal(v, rest) })
		}
	}
}

// chooseOrigin returns a float32 point near centre that small edits leave alone:
// the place of the first node there, or else a round number.
func (r *recentring) chooseOrigin(centre mgl64.Vec3, reach float64) mgl64.Vec3 {
	for _, o := range r.objects {
		if at := r.frames[o.id].world.Col(3).Vec3(); at.Sub(centre).Len() < 4*reach {
			return floats.Widen(floats.Narrow(at))
		}
	}
	_, exponent := math.Frexp(2 * reach)
	step := math.Ldexp(1, exponent)
	for i := range centre {
		centre[i] = math.Round(centre[i]/step) * step
	}
	return floats.Widen(floats.Narrow(centre))
}

// shiftMeshes centres the meshes whose vertices are remote. Skinned meshes may
// share their skins, so they all take one shift, which it returns.
func (r *recentring) shiftMeshes() (skinShift mgl32.Vec3) {
	held, skinned := map[scene.AssetID]bool{}, []scene.AssetID{}
	for _, o := range r.objects {
		if o.part == nil {
			continue
		}
		id := o.part.mesh
		mesh := r.asset(id).(*scene.SetMesh).Mesh
		mesh.Digest() // which measures it
		if box := mesh.Bounds(nil); box.Center().Len() > remoteRadii*box.Radius() {
			r.shifts[id] = box.Center()
		}
		if o.skin != nil {
			skinned = append(skinned, id)
		} else if r.frames[o.id].pinned {
			held[id] = true
		}
	}
	if len(skinned) > 0 && !slices.ContainsFunc(skinned, func(id scene.AssetID) bool { return held[id] }) {
		skinShift = r.shifts[skinned[0]]
	}
	for _, id := range skinned {
		r.shifts[id] = skinShift
	}
	copies := map[*scene.Mesh]*scene.Mesh{} // a mesh is stored once for each of its materials
	for id, shift := range r.shifts {
		if held[id] || shift == (mgl32.Vec3{}) {
			delete(r.shifts, id)
			continue
		}
		mesh := r.asset(id).(*scene.SetMesh).Mesh
		moved := copies[mesh]
		if moved == nil || moved.Positions[0] != mesh.Positions[0].Sub(shift) {
			moved = shifted(mesh, shift)
			copies[mesh] = moved
		}
		r.assets[id] = func(id scene.AssetID, _ Placement) scene.Op { return &scene.SetMesh{Asset: id, Mesh: moved} }
	}
	return skinShift
}

func shifted(m *scene.Mesh, origin mgl32.Vec3) *scene.Mesh {
	positions := make([]mgl32.Vec3, len(m.Positions))
	for i, p := range m.Positions {
		positions[i] = p.Sub(origin)
	}
	return &scene.Mesh{
		Topology: m.Topology, Positions: positions, Normals: m.Normals, Tangents: m.Tangents, UV0: m.UV0, UV1: m.UV1,
		Colors: m.Colors, Indices: m.Indices, Influences: m.Influences, Targets: m.Targets,
	}
}

// move gives o, whose parent has moved, a space whose origin is near the model.
func (r *recentring) move(o *object, origin mgl64.Vec3, reach float64) {
	f := &r.frames[o.id]
	switch away := origin.Sub(f.world.Col(3).Vec3()); {
	case o.part != nil && o.skin == nil:
		f.anchor = floats.Widen(r.shifts[o.part.mesh])
	case !f.pinned && away.Len() > remoteRadii*reach:
		f.anchor = f.world.Mat3().Inv().Mul3x1(away) // zero if the space is flat
	}
	above := origin
	if o.parent != noParent {
		above = r.frames[o.parent].anchor
	}
	f.moved = f.local.Mat3().Mul3x1(f.anchor).Sub(above)
	if f.moved == (mgl64.Vec3{}) {
		return
	}
	position := floats.Narrow(f.local.Col(3).Vec3().Add(f.moved))
	if o.matrix == nil {
		o.position = &position
		return
	}
	o.matrix = clone(o.matrix)
	o.matrix.SetCol(3, position.Vec4(1))
}

func (r *recentring) moveClips() {
	for _, id := range r.clips {
		amend(r.Model, id, func(op *scene.SetClip, p Placement) {
			for i := range op.Channels {
				c := &op.Channels[i]
				if c.Path != scene.PathTranslation {
					continue
				}
				c.Values = slices.Clone(c.Values)
				for _, v := range keyValues(c, 3) {
					*(*mgl32.Vec3)(v) = floats.Narrow(floats.Widen(mgl32.Vec3(v)).Add(r.frames[c.Object-p.FirstObject].moved))
				}
			}
		})
	}
}

// moveSkins makes each inverse bind matrix lead from the shifted mesh to the moved joint.
func (r *recentring) moveSkins(shift mgl32.Vec3) {
	done := map[scene.AssetID]bool{}
	for _, o := range r.objects {
		if o.skin == nil || done[*o.skin] {
			continue
		}
		done[*o.skin] = true
		amend(r.Model, *o.skin, func(op *scene.SetSkin, p Placement) {
			binds := slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(op.Joints))
			copy(binds, op.InverseBind)
			for i, joint := range op.Joints {
				at := floats.WidenMatrix(&binds[i]).Mul4x1(floats.Widen(shift).Vec4(1)).Vec3()
				binds[i].SetCol(3, floats.Narrow(at.Sub(r.frames[joint-p.FirstObject].anchor)).Vec4(1))
			}
			op.InverseBind = binds
		})
	}
}
