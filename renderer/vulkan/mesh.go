package vulkan

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/facing"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

// attrCount is the number of a mesh's attributes. Each is bound at its shader location.
const attrCount = shaders.InInstance

// mesh keeps each attribute in an array of its own, so that a pipeline fetches
// only what it reads. Assets of equal content share one.
type mesh struct {
	source *scene.Mesh
	users  int
	cells  []scene.Box // see cellBoxes
	needs  shaders.Mode
	facing *facing.Mesh // nil unless it is dense and rigid
	buffer *buffer
	// offsets are in bytes: each attribute's, then those of the indices as given
	// and as clustered. An absent attribute has the positions' offset.
	offsets     [attrCount + 2]int
	deformation *buffer
	set         vk.DescriptorSet // of deformation; 0 for a rigid mesh
}

func (e *Engine) addMesh(id scene.AssetID, source *scene.Mesh) (err error) {
	m := e.geometry[source.Digest()]
	if m == nil {
		m = &mesh{source: source}
		e.geometry[source.Digest()] = m
		err = e.uploadMesh(m)
	}
	e.meshes[id] = m
	m.users++
	return err
}

func (e *Engine) dropMesh(id scene.AssetID) {
	m := e.meshes[id]
	delete(e.meshes, id)
	if m.users--; m.users == 0 {
		delete(e.geometry, m.source.Digest())
		e.retireMesh(m)
	}
}

func (e *Engine) uploadMesh(m *mesh) (err error) {
	s := m.source
	parts := [...][]byte{
		shaders.InPosition: floats.Bytes(s.Positions), shaders.InNormal: floats.Bytes(s.Normals), shaders.InTangent: floats.Bytes(s.Tangents),
		shaders.InUV0: floats.Bytes(s.UV0), shaders.InUV1: floats.Bytes(s.UV1), shaders.InColor: floats.Bytes(s.Colors),
		attrCount: floats.Bytes(s.Indices), floats.Bytes(m.analyse()),
	}
	size := 0
	for i, part := range parts {
		if len(part) > 0 {
			m.offsets[i], size = size, alignUp(size+len(part), 16)
		}
	}
	if m.buffer, err = e.gpu.newBuffer(size, vk.BufferVertex|vk.BufferIndex|vk.BufferTarget, onDevice); err != nil {
		return err
	}
	for i, part := range parts {
		if err := e.upload.fillBuffer(m.buffer, m.offsets[i], part); err != nil {
			return err
		}
	}
	if len(s.Influences) == 0 && len(s.Targets) == 0 {
		return nil
	}
	return e.uploadDeformation(m, s)
}

func (e *Engine) uploadDeformation(m *mesh, s *scene.Mesh) (err error) {
	perTarget := 3
	if s.MorphsSurface() {
		perTarget, m.needs = 5, shaders.ModeMorphsSurface
	}
	size := 16 * (2 + len(s.Positions)*(2*len(s.Influences)+perTarget*len(s.Targets)))
	if size > e.gpu.MaxStorageBytes {
		return fmt.Errorf("its influences and morph targets take %d bytes, past this device's limit of %d", size, e.gpu.MaxStorageBytes)
	}
	if m.deformation, err = e.gpu.newBuffer(size, vk.BufferStorage|vk.BufferTarget, onDevice); err != nil {
		return err
	}
	if m.set, err = e.meshSets.take(&e.gpu); err != nil {
		return err
	}
	e.gpu.WriteSet(m.set, e.meshSets.types, []vk.Descriptor{{Buffer: m.deformation.handle, Size: size}})
	return e.upload.fillBuffer(m.deformation, 0, packDeformation(s))
}

// packDeformation lays a mesh out as the Mesh block of deform.glsl.
func packDeformation(s *scene.Mesh) []byte {
	data := []mgl32.Vec4{{}} // the header
	for _, set := range s.Influences {
		for v := range s.Positions {
			var total float32
			for _, other := range s.Influences {
				total += other.Weights[v].Dot(mgl32.Vec4{1, 1, 1, 1})
			}
			// A joint without weight may be out of range, so it becomes joint 0.
			var joints, weights mgl32.Vec4
			for i, w := range set.Weights[v] {
				if w > 0 {
					joints[i], weights[i] = float32(set.Joints[v][i]), w/total
				}
			}
			data = append(data, joints, weights)
		}
	}
	for _, t := range s.Targets {
		for v := range s.Positions {
			data = append(data, orZero(t.Positions, v).Vec4(0), orZero(t.Normals, v).Vec4(0), orZero(t.Tangents, v).Vec4(0))
		}
	}
	if s.MorphsSurface() {
		for _, t := range s.Targets {
			for v := range s.Positions {
				data = append(data, orZero(t.UV0, v).Vec4(orZero(t.UV1, v).Elem()), orZero(t.Colors, v))
			}
		}
	}
	packed := floats.Bytes(data)
	viewAs[shaders.Deformation](packed)[0] = shaders.Deformation{
		VertexCount: uint32(len(s.Positions)), SetCount: uint32(len(s.Influences)), JointCount: uint32(s.JointCount()), TargetCount: uint32(len(s.Targets)),
	}
	return packed
}

// orZero returns an element of a list that may be empty.
func orZero[V any](values []V, i int) (v V) {
	if len(values) > 0 {
		v = values[i]
	}
	return v
}

func (e *Engine) retireMesh(m *mesh) {
	e.meshSets.retire(&e.gpu, m.set)
	e.gpu.retire(func() {
		e.gpu.freeBuffer(m.buffer)
		e.gpu.freeBuffer(m.deformation)
	})
}
