package workload

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// A figure is a column on a chain of joints.
const (
	joints = 16
	height = 2.0 // metres
	bone   = height / joints
)

// crowd is a field of n figures, each with a skin of its own, that one clip sways.
func crowd(n int) script {
	const spacing = 1.2 // metres
	const clipAsset = firstMaterial + scene.AssetID(len(palette))
	side := int(math.Ceil(math.Sqrt(float64(n))))
	far := spacing*float32(side-1) + 1
	s := script{setup: assets(figure()), box: scene.Box{Min: mgl32.Vec3{-1, 0, -1}, Max: mgl32.Vec3{far, height, far}}}

	inverseBind := make([]mgl32.Mat4, joints)
	for j := range inverseBind {
		inverseBind[j] = mgl32.Translate3D(0, -bone*float32(j), 0)
	}
	clip := &scene.Clip{Name: "sway"}
	for i := range n {
		id, skin := scene.ObjectID(1+i*(joints+1)), &scene.Skin{InverseBind: inverseBind}
		place := scene.Props{Position: &mgl32.Vec3{spacing * float32(i%side), 0, spacing * float32(i/side)}}
		for j := range joints {
			joint := id + 1 + scene.ObjectID(j)
			s.setup = append(s.setup, &scene.Spawn{ID: joint, Props: place})
			skin.Joints, clip.Channels = append(skin.Joints, joint), append(clip.Channels, sway(joint, float64(i)+0.4*float64(j)))
			place = scene.Props{Parent: &joint, Position: &mgl32.Vec3{0, bone, 0}}
		}
		body := drawn(i)
		body.Skin = new(clipAsset + 1 + scene.AssetID(i))
		s.setup = append(s.setup, &scene.SetSkin{Asset: *body.Skin, Skin: skin}, &scene.Spawn{ID: id, Props: body})
	}
	s.setup = append(s.setup, &scene.SetClip{Asset: clipAsset, Clip: clip}, &scene.Play{Asset: new(clipAsset)})
	return s
}

// figure returns a spindle of 768 triangles, each vertex bound to its two nearest joints.
func figure() *scene.Mesh {
	m := surface(12, 2*joints, func(u, v float64) (position, normal mgl32.Vec3) {
		const radius = 0.22 // metres
		sin, cos := math.Sincos(math.Pi * v)
		position = outward(u).Mul(radius * float32(sin)).Add(mgl32.Vec3{0, height * float32(1-v), 0})
		return position, outward(u).Add(mgl32.Vec3{0, radius * math.Pi / height * float32(cos), 0}).Normalize()
	})
	var set scene.Influences
	for _, p := range m.Positions {
		along := min(p[1]/bone, joints-1)
		lower := min(uint16(along), joints-2)
		share := along - float32(lower)
		set.Joints, set.Weights = append(set.Joints, [4]uint16{lower, lower + 1}), append(set.Weights, mgl32.Vec4{1 - share, share})
	}
	m.Influences = []scene.Influences{set}
	return m
}

// sway returns a channel that rocks a joint once in two seconds, from a phase in radians.
func sway(joint scene.ObjectID, phase float64) scene.Channel {
	const keys = 8
	c := scene.Channel{Object: joint, Path: scene.PathRotation}
	for key := range keys + 1 {
		turn := spin(0.12*math.Sin(phase+2*math.Pi*float64(key)/keys), mgl32.Vec3{0, 0, 1})
		c.Times, c.Values = append(c.Times, 2*float32(key)/keys), append(c.Values, turn[:]...)
	}
	return c
}
