package vulkan

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/facing"
	"rendercap/scene"
)

const (
	// denseIndices is the size from which a mesh is worth splitting into calls.
	denseIndices = 3 * 1024
	// mostSplit is the most draws of a batch that give up their one instanced call.
	mostSplit = 256

	// keyInOrder marks draws that need every triangle, in the mesh's own order.
	keyInOrder = adapter.KeySkinned | adapter.KeyMorphed | adapter.KeyBlend | adapter.KeyShader
)

// analyse readies a dense mesh for culling, and returns the indices to cull among.
func (m *mesh) analyse() (clustered []uint32) {
	if s := m.source; len(s.Indices) >= denseIndices && s.Corners() == 3 && len(s.Influences)+len(s.Targets) == 0 {
		m.facing, clustered = facing.Analyse(s.Positions, s.Indices, s.Bounds(nil))
	}
	return clustered
}

// hidesBackFaces reports whether a batch is of a dense mesh whose back faces cannot
// show: its material culls them, or it is an opaque solid wholly past the near plane.
func (r *recorder) hidesBackFaces(m *mesh, draws []adapter.Draw) bool {
	key := draws[0].Key
	if m.facing == nil || len(draws) > mostSplit || key.Has(keyInOrder) {
		return false
	}
	if key.Has(adapter.KeyCullBack) {
		return true
	}
	if !m.facing.Solid || key.Has(adapter.KeyAlphaTest) {
		return false
	}
	for i := range draws {
		if !pastNearPlane(m.source.Bounds(nil), &draws[i].Transform, &r.plan.Camera) {
			return false
		}
	}
	return true
}

func pastNearPlane(box scene.Box, toWorld *mgl32.Mat4, c *adapter.Camera) bool {
	toView := c.View.Mul4(*toWorld)
	return -box.Transform(&toView).Max[2] > 1.01*c.Near
}

// drawFrontFaces draws each of a batch's instances without the clusters that face away.
func (r *recorder) drawFrontFaces(m *mesh, b adapter.Batch) {
	r.commands.BindIndices(m.buffer.handle, m.offsets[attrCount+1])
	for i := b.First; i < b.First+b.Count; i++ {
		for first, count := range m.facing.Runs(eyeInObject(&r.plan.Camera, &r.plan.Draws[i].Transform)) {
			r.drawIndexed(first, count, i, 1)
		}
	}
}

// eyeInObject returns the eye as [facing.Mesh.Runs] takes it. For a flattened
// object it is zero, which culls nothing.
func eyeInObject(c *adapter.Camera, toWorld *mgl32.Mat4) mgl32.Vec4 {
	view, world := floats.WidenMatrix(&c.View), floats.WidenMatrix(toWorld)
	parallel := float64(c.Projection[15])
	eye := view.Mul4(world).Inv().Mul4x1(mgl64.Vec4{0, 0, parallel, 1 - parallel})
	return mgl32.Vec4{float32(eye[0]), float32(eye[1]), float32(eye[2]), float32(eye[3])}
}
