//go:build shareddata

package vulkan

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// skeleton holds transforms from a mesh's space to the world.
type skeleton struct {
	joints   []mgl32.Mat4
	attached mgl32.Mat4 // for a mesh without a skin
}

func along(z float32) mgl32.Mat4 { return shift(0, 0, z) }

// upright is the root joint of the flat skins, which lie along z.
func upright(y float32) mgl32.Mat4 { return chain(shift(0, y, 0), aboutY(60), aboutX(-90)) }

// skinA is a sheet with a hinge in the middle.
func skinA(degrees float32) skeleton {
	middle := chain(upright(-0.5), along(0.5))
	bent := chain(middle, aboutX(degrees))
	return skeleton{[]mgl32.Mat4{middle, bent}, bent}
}

// skinB is two prisms, twisted by the same joints.
func skinB(degrees float32) skeleton {
	middle := chain(shift(0, -0.3, 0), aboutY(15), aboutX(120), along(-0.3))
	return skeleton{joints: []mgl32.Mat4{middle, chain(middle, mgl32.HomogRotate3DZ(mgl32.DegToRad(degrees)))}}
}

// skinC is a sheet on five joints, each bent by 10 degrees.
func skinC() skeleton {
	joint := upright(-0.4)
	k := skeleton{joints: []mgl32.Mat4{chain(joint, along(0.4))}}
	for i := float32(1); i < 5; i++ {
		joint = chain(joint, along(0.2), aboutX(-10))
		k.joints = append(k.joints, chain(joint, aboutX(10*(i+1)), along(0.4-0.2*i)))
	}
	return k
}

// skinD has a plain node between its last two joints; u runs from flat to folded.
func skinD(u float32) skeleton {
	first := chain(upright(-0.4), along(0.2), aboutX(-45*u))
	second := chain(first, along(0.2), aboutX(90*u))
	return skeleton{[]mgl32.Mat4{
		chain(upright(-0.4), along(0.4)), chain(first, along(0.2)), second, chain(second, along(0.4), aboutX(90*u), along(-0.4)),
	}, chain(second, along(0.2))}
}

// skinE forks into two branches.
func skinE() skeleton {
	trunk := chain(upright(-0.25), along(0.25))
	branch := chain(trunk, aboutX(-15), along(0.25), aboutX(-15), along(-0.25))
	return skeleton{joints: []mgl32.Mat4{trunk, trunk, branch, branch}}
}

// baked draws a model's meshes with their vertices skinned here, not by the engine.
func (s *suite) baked(m sample, k skeleton) *rt.Shot {
	const material = 1000
	twoSided := rt.Unlit(material, white, scene.AlphaOpaque)
	twoSided.DoubleSided = true
	ops := []scene.Op{twoSided}
	for op := range opsOf[*scene.SetMesh](m) {
		mesh := &scene.Mesh{Indices: op.Indices}
		for v, p := range op.Positions {
			var transform mgl32.Mat4
			if len(op.Influences) == 0 {
				transform = k.attached
			}
			for _, set := range op.Influences {
				for i, joint := range set.Joints[v] {
					transform = transform.Add(k.joints[joint].Mul(set.Weights[v][i]))
				}
			}
			mesh.Positions = append(mesh.Positions, mgl32.TransformCoordinate(p, transform))
		}
		ops = append(ops, &scene.SetMesh{Asset: op.Asset, Mesh: mesh}, rt.Spawn(scene.ObjectID(op.Asset), op.Asset, material, origin, 1))
	}
	return s.draw(ops...)
}

func (s *suite) skins() {
	const folder = "Animation_Skin"
	unbound := skinA(-30)
	unbound.joints[0] = upright(-0.5)
	for n, want := range map[int]skeleton{0: skinA(-30), 2: skinA(-30), 3: skinA(-30), 4: unbound, 7: skinC(), 9: skinE()} {
		m := s.load(folder, n)
		s.sameSurface(m.name, s.show(m), s.baked(m, want))
	}

	hinge := func(u float32) skeleton { return skinA(-45 * u) }
	twist := func(u float32) skeleton { return skinB(-15 * u) }
	for n, pose := range map[int]func(float32) skeleton{1: hinge, 5: hinge, 6: twist, 8: skinD} {
		m := s.load(folder, n)
		for _, t := range []float32{0.3, 1, 1.4} {
			s.show(m)
			s.sameSurface(fmt.Sprintf("%s at %v s", m.name, t), s.play(m, 0, float64(t)), s.baked(m, pose(swing(t, 0, 2))))
		}
	}

	m := s.load("Animation_SkinType", 0)
	s.sameSurface(m.name, s.show(m), s.baked(m, skinA(-30)))
	s.identical("Animation_SkinType", 0, 1, 2, 3)
}
