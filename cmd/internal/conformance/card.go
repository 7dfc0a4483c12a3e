package conformance

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// The camera of every scene. Its vertical field of view is 90 degrees, so half
// the frame's height spans one metre at a depth of one.
const near, far = 0.5, 20

// viewToWorld stands the camera off every axis, so that an engine needs the view matrix.
var viewToWorld = mgl32.Translate3D(1, 2, 3).Mul4(mgl32.HomogRotate3DY(0.5))

func camera() scene.Op {
	eye, target := viewToWorld.Col(3).Vec3(), mgl32.TransformCoordinate(mgl32.Vec3{0, 0, -1}, viewToWorld)
	return scene.Camera{Eye: eye, Target: target, Up: mgl32.Vec3{0, 1, 0}, FOV: 90, Near: near, Far: far}.Op()
}

// Linear colours whose channels all differ, as do their sRGB values.
var (
	red   = mgl32.Vec4{0.8, 0.2, 0.05, 1}
	green = mgl32.Vec4{0.1, 0.6, 0.3, 1}
	blue  = mgl32.Vec4{0.02, 0.4, 0.9, 1}
)

// card is an unlit square in its xy plane, facing +z. Its mesh is the asset with
// its id, and its material the negative of that.
type card struct {
	id scene.ObjectID
	// place takes the card's space to view space.
	place mgl32.Mat4
	// half is half a side in the card's space, in metres.
	half        float32
	color       mgl32.Vec4
	alpha       scene.AlphaMode
	doubleSided bool
	// step is how far it has moved since the frame before: view space, metres.
	step mgl32.Vec3
}

// cardAt returns an opaque card, two metres across, at a point of view space.
func cardAt(id scene.ObjectID, color mgl32.Vec4, x, y, z float32) card {
	return card{id: id, place: mgl32.Translate3D(x, y, z), half: 1, color: color, alpha: scene.AlphaOpaque}
}

// then returns the card transformed within its own space.
func (c card) then(m mgl32.Mat4) card {
	c.place = c.place.Mul4(m)
	return c
}

// mesh has indices if the id is odd, so that both kinds are drawn.
func (c card) mesh() *scene.SetMesh {
	h := c.half
	corners, order := []mgl32.Vec3{{-h, -h}, {h, -h}, {h, h}, {-h, h}}, []uint32{0, 1, 2, 0, 2, 3}
	m := &scene.Mesh{Positions: corners, Indices: order}
	if c.id%2 == 0 {
		m = new(scene.Mesh)
		for _, i := range order {
			m.Positions = append(m.Positions, corners[i])
		}
	}
	m.Normals = repeat(mgl32.Vec3{0, 0, 1}, m)
	return &scene.SetMesh{Asset: scene.AssetID(c.id), Mesh: m}
}

// repeat returns v for each vertex of m.
func repeat[T any](v T, m *scene.Mesh) []T { return slices.Repeat([]T{v}, len(m.Positions)) }

func (c card) material() *scene.SetMaterial {
	m := scene.NewMaterial()
	m.Color, m.Alpha, m.DoubleSided, m.Unlit = c.color, c.alpha, c.doubleSided, true
	return &scene.SetMaterial{Asset: -scene.AssetID(c.id), Material: m}
}

func (c card) props() scene.Props {
	return scene.Props{Mesh: new(scene.AssetID(c.id)), Material: new(-scene.AssetID(c.id)), Matrix: new(viewToWorld.Mul4(c.place))}
}

// spawn returns the ops that add cards.
func spawn(cards ...card) []scene.Op {
	var ops []scene.Op
	for _, c := range cards {
		ops = append(ops, c.mesh(), c.material(), &scene.Spawn{ID: c.id, Props: c.props()})
	}
	return ops
}

// posed returns a card that a morph target moves and one that a joint moves, as
// they are to be seen, and the ops that add them.
func posed() ([]card, []scene.Op) {
	morphed, skinned := cardAt(21, red, -2, 0, -4), cardAt(22, green, 2, 0, -4)
	morph, skin := morphed.mesh(), skinned.mesh()
	morph.Targets = []scene.Target{{Positions: repeat(mgl32.Vec3{0, 4, 0}, morph.Mesh)}}
	skin.Influences = []scene.Influences{{Joints: repeat([4]uint16{1}, skin.Mesh), Weights: repeat(mgl32.Vec4{1}, skin.Mesh)}}

	const skinAsset, idle, joint = 23, 24, 25
	morphProps, skinProps := morphed.props(), skinned.props()
	morphProps.Weights, skinProps.Skin = []float32{0.25}, new(scene.AssetID(skinAsset))
	morphed, skinned = morphed.then(mgl32.Translate3D(0, 1, 0)), skinned.then(mgl32.Translate3D(0, -1, 0.5))
	return []card{morphed, skinned}, []scene.Op{
		morph, morphed.material(), &scene.Spawn{ID: morphed.id, Props: morphProps},
		&scene.Spawn{ID: idle}, &scene.Spawn{ID: joint, Props: scene.Props{Matrix: skinned.props().Matrix}},
		&scene.SetSkin{Asset: skinAsset, Skin: &scene.Skin{Joints: []scene.ObjectID{idle, joint}}},
		skin, skinned.material(), &scene.Spawn{ID: skinned.id, Props: skinProps},
	}
}
