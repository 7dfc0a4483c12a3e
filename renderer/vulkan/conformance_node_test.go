//go:build shareddata

package vulkan

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

var (
	shift = mgl32.Translate3D
	still = mgl32.Ident4()
)

func aboutX(degrees float32) mgl32.Mat4 { return mgl32.HomogRotate3DX(mgl32.DegToRad(degrees)) }
func aboutY(degrees float32) mgl32.Mat4 { return mgl32.HomogRotate3DY(mgl32.DegToRad(degrees)) }
func grown(by float32) mgl32.Mat4       { return mgl32.Scale3D(by, by, by) }

// chain multiplies transforms, the outermost first.
func chain(transforms ...mgl32.Mat4) mgl32.Mat4 {
	product := still
	for _, m := range transforms {
		product = product.Mul4(m)
	}
	return product
}

// swing rises evenly from 0 at start to 1, and is back at 0 from end on.
func swing(t, start, end float32) float32 {
	return max(0, 1-mgl32.Abs(2*(t-start)/(end-start)-1))
}

// eased is the cubic spline from 0 to 1 whose tangents are zero.
func eased(u float32) float32 { return u * u * (3 - 2*u) }

// placeNode returns the op that gives a node of the file a transform.
func placeNode(node int, m mgl32.Mat4) scene.Op {
	return &scene.Update{ID: scene.ObjectID(node + 1), Props: scene.Props{Matrix: &m}}
}

func (s *suite) nodeAttributes() {
	camera := &scene.SetCamera{Eye: &mgl32.Vec3{0, 20, -20}}
	all := chain(shift(-2, 2, -2), aboutY(180), grown(1.2))
	for n, want := range []mgl32.Mat4{
		still, shift(-2, 2, -2), shift(-2, 0, 0), shift(0, 2, 0), shift(0, 0, -2), aboutY(180), grown(1.2), all, all,
	} {
		m := s.load("Node_Attribute", n)
		got := s.show(m, camera)
		s.sameLook(m.name, got, s.redraw(placeNode(0, still), placeNode(1, want)))
	}
}

// splineTurn is Animation_Node_05: quarter turns whose quaternions are eased
// component by component, then normalised.
func splineTurn(t float32) mgl32.Mat4 {
	key := func(at float32) mgl32.Quat {
		return mgl32.QuatRotate(math.Pi*(0.5-swing(at, 0, 4)), mgl32.Vec3{0, 1, 0})
	}
	whole := float32(int(t))
	return mgl32.QuatNlerp(key(whole), key(whole+1), eased(t-whole)).Mat4()
}

func (s *suite) nodeAnimations() {
	const basic, misc = "Animation_Node", "Animation_NodeMisc"
	type nodes = []mgl32.Mat4
	slide := func(u float32) mgl32.Mat4 { return shift(0.2*u-0.1, 0, 0) }
	turn := func(u float32) mgl32.Mat4 { return aboutY(90 - 180*u) }
	for _, c := range []struct {
		folder      string
		model, clip int
		seconds     float32
		pose        func(t float32) nodes
	}{
		{basic, 0, 0, 2, func(t float32) nodes { return nodes{slide(swing(t, 0, 2))} }},
		{basic, 1, 0, 4, func(t float32) nodes { return nodes{turn(swing(t, 0, 4))} }},
		{basic, 2, 0, 2, func(t float32) nodes { return nodes{grown(0.8 + 0.4*swing(t, 0, 2))} }},
		{basic, 3, 0, 4, func(t float32) nodes { return nodes{slide(swing(float32(int(t)), 0, 4))} }},
		{basic, 4, 0, 2, func(t float32) nodes { return nodes{slide(eased(swing(t, 0, 2)))} }},
		{basic, 5, 0, 4, func(t float32) nodes { return nodes{splineTurn(t)} }},
		{misc, 0, 0, 4, func(t float32) nodes { return nodes{chain(slide(swing(t, 0, 4)), turn(swing(t, 0, 4)))} }},
		{misc, 1, 0, 5, func(t float32) nodes { return nodes{turn(swing(t, 1, 5))} }},
		{misc, 2, 0, 6, func(t float32) nodes {
			return nodes{chain(shift(0, 0.2*swing(t, 2, 6)-0.1, 0), turn(swing(t, 1, 5)))}
		}},
		{misc, 3, 0, 1, func(float32) nodes { return nodes{shift(-0.1, 0, 0)} }},
		// The README has these two axes the other way round from the file.
		{misc, 4, 0, 4, func(t float32) nodes {
			u := swing(t, 0, 4)
			return nodes{chain(shift(-0.2, 0, 0), turn(u), grown(0.5)), chain(shift(0.2, 0, 0), aboutX(90-180*u), grown(0.5))}
		}},
		{misc, 5, 0, 6, func(float32) nodes { return nodes{aboutY(-60)} }},
		{misc, 6, 0, 4, func(t float32) nodes { return nodes{chain(slide(swing(t, 0, 4)), aboutY(60))} }},
		{misc, 7, 0, 4, func(t float32) nodes { return nodes{turn(swing(t, 0, 4))} }},
		{misc, 7, 1, 4, func(t float32) nodes { return nodes{slide(swing(t, 0, 4))} }},
	} {
		m := s.load(c.folder, c.model)
		s.show(m)
		loops := []float64{0.07, 0.55, 0.93, 1.3}
		played := make([]*rt.Shot, len(loops))
		for i, loop := range loops {
			played[i] = s.play(m, c.clip, loop*float64(c.seconds))
		}
		s.rig.Do(&scene.StopClip{Asset: new(m.ClipID(gltf.Placement{}, c.clip))})
		for i, loop := range loops {
			var posed []scene.Op
			for node, transform := range c.pose(c.seconds * float32(math.Mod(loop, 1))) {
				posed = append(posed, placeNode(node, transform))
			}
			s.sameLook(fmt.Sprintf("%s, clip %d, %v loops in", m.name, c.clip, loop), played[i], s.redraw(posed...))
		}
	}
}
