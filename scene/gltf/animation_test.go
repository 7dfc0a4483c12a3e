package gltf_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// animated adds an animation of node 0 whose output is a list of floats.
func (f *fixture) animated(path, interpolation string, times []float32, values ...float32) *fixture {
	kind, width := "VEC3", 3
	switch path {
	case "rotation":
		kind, width = "VEC4", 4
	case "weights":
		kind, width = "SCALAR", 1
	}
	return f.set(`"animations":[{"name":"go","channels":[{"sampler":0,"target":{"node":0,"path":%q}}],
		"samplers":[{"input":%d,"output":%d,"interpolation":%q}]}]`,
		path, f.accessor(times, f32, "SCALAR", len(times)), f.accessor(values, f32, kind, len(values)/width), interpolation)
}

// skinned binds the triangle to a skin of nodes 1 and 2, which the scene lacks.
// Each vertex has all its weight on joint, in the second set.
func (f *fixture) skinned(joint uint8) *fixture {
	joints := func(four ...uint8) int {
		return f.rawAccessor(`"bufferView":%d,"componentType":5121,"type":"VEC4","count":3`,
			f.view([3][4]uint8{[4]uint8(four), [4]uint8(four), [4]uint8(four)}, 0))
	}
	f.primitive(`"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d,"JOINTS_1":%d,"WEIGHTS_1":%d}`,
		joints(255, 0, 0, 0), f.accessor(make([]float32, 12), f32, "VEC4", 3),
		joints(joint, 0, 0, 0), f.accessor([3][4]uint8{{255}, {255}, {255}}, u8, "VEC4", 3))
	return f.set(`"skins":[{"joints":[1,2],"inverseBindMatrices":%d}],
		"nodes":[{"mesh":0,"skin":0},{"mesh":0},{},{"children":[1],"translation":[0,3,0]}]`,
		f.accessor([]mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(1, 2, 3), {}}, f32, "MAT4", 3))
}

// morphing gives the mesh two primitives with two targets each.
func (f *fixture) morphing() *fixture {
	const p = `{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{}]}`
	return f.set(`"meshes":[{"weights":[0.5,1],"primitives":[%s,%s]}]`, p, p)
}

func TestClipsAndSkinsFollowThePlacement(t *testing.T) {
	m := newFixture(t).skinned(1).animated("scale", "STEP", []float32{1, 2.5}, 1, 2, 3, 4, 5, 6).load()
	equal(t, "animations", m.Animations, []gltf.Animation{{Name: "go", Duration: 2.5}})
	p := gltf.Placement{FirstObject: 100, FirstAsset: 50}
	_, err := m.Apply(&scene.Delta{Ops: m.Ops(p)})
	testkit.Must(t, err)
	for first, p := range map[scene.ObjectID]gltf.Placement{1: {}, 100: p} {
		clip := m.Asset(m.ClipID(p, 0)).(*scene.Clip)
		equal(t, "playback", clip.Playback, nil)
		equal(t, "channels", clip.Channels, []scene.Channel{
			{Object: first, Path: "scale", Interpolation: "step", Times: []float32{1, 2.5}, Values: []float32{1, 2, 3, 4, 5, 6}},
		})
		skin := m.Asset(m.Object(first).Skin).(*scene.Skin)
		equal(t, "joints", skin.Joints, []scene.ObjectID{first + 1, first + 2})
		equal(t, "inverse bind", skin.InverseBind, []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(1, 2, 3)})
		equal(t, "a joint outside the scene", m.World(first+1), mgl32.Translate3D(0, 3, 0))
		equal(t, "its mesh", m.Object(first+1).Mesh, scene.NoAsset)
	}
	sets := m.mesh().Influences
	equal(t, "joints of the sets", [][4]uint16{sets[0].Joints[2], sets[1].Joints[2]}, [][4]uint16{{}, {1}})
	equal(t, "weights", sets[1].Weights[2], mgl32.Vec4{1})
}

func TestWeightsReachEveryPrimitive(t *testing.T) {
	m := newFixture(t).morphing().set(`"scenes":[{"nodes":[0,1]}],"nodes":[{"mesh":0},{"mesh":0,"weights":[2,3]}]`).
		animated("weights", "CUBICSPLINE", []float32{0, 1}, make([]float32, 12)...).load()
	for id, want := range map[scene.ObjectID][]float32{3: {0.5, 1}, 4: {0.5, 1}, 5: {2, 3}, 6: {2, 3}} {
		equal(t, "weights", m.Object(id).Weights, want)
		equal(t, "targets", m.Asset(m.Object(id).Mesh).(*scene.Mesh).Targets, []scene.Target{{Positions: triangle}, {}})
	}
	var moved []scene.ObjectID
	for _, c := range m.Asset(m.ClipID(gltf.Placement{}, 0)).(*scene.Clip).Channels {
		moved = append(moved, c.Object)
	}
	equal(t, "animated objects", moved, []scene.ObjectID{3, 4})
}

func TestAnimationOfNothingKeepsItsIndex(t *testing.T) {
	m := newFixture(t).animated("pointer", "LINEAR", []float32{0}, 1, 1, 1).load()
	equal(t, "warnings", len(m.Warnings), 1)
	equal(t, "channels", len(m.Asset(m.ClipID(gltf.Placement{}, 0)).(*scene.Clip).Channels), 0)
}

func TestBadDeformationIsRefused(t *testing.T) {
	moving := func(interpolation string, times ...float32) *fixture {
		return newFixture(t).animated("translation", interpolation, times, 0, 0, 0, 1, 1, 1)
	}
	for want, f := range map[string]*fixture{
		"/samplers/0/input: the keyframes are out of order: keyframe 1 is at 1 s": moving("LINEAR", 2, 1),
		"but 2 keyframes need 6":  moving("CUBICSPLINE", 0, 1),
		`"CUBIC" is not`:          moving("CUBIC", 0, 1),
		"node 0 has a matrix":     moving("STEP", 0, 1).set(`"nodes":[{"matrix":[2,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]}]`),
		"is not a unit":           newFixture(t).animated("rotation", "LINEAR", []float32{0}, 0, 0, 0, 0),
		"but 1 keyframes need 2":  newFixture(t).morphing().animated("weights", "LINEAR", []float32{0}, 1),
		"1 weights for 2 morph":   newFixture(t).morphing().set(`"nodes":[{"mesh":0,"weights":[1]}]`),
		"JOINTS_0 or WEIGHTS_0":   newFixture(t).primitive(`"attributes":{"POSITION":0,"JOINTS_1":0}`),
		"node 1 is its own ances": newFixture(t).set(`"nodes":[{},{"children":[2]},{"children":[1]}]`),

		"/primitives/0/attributes: joint index 2 is out of range: skin 0 has 2 joints": newFixture(t).skinned(2),
		"/skins/0/joints/1: index 9 is out of range":                                   newFixture(t).skinned(1).set(`"skins":[{"joints":[1,9]}]`),
	} {
		t.Run(want, func(t *testing.T) { refused(t, f.save(), gltf.Options{}, want) })
	}
}
