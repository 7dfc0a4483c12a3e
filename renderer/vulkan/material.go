package vulkan

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

// material is a block that is written once, and a set of it and the maps in use.
type material struct {
	source *scene.Material
	needs  shaders.Mode
	block  *buffer
	bound  []vk.Descriptor // what set holds, by binding
	set    drawSet
	mask   maskUse
}

// writeBlock gives a material its block, as shaders.MapTransform describes it.
func (e *Engine) writeBlock(m *material) (err error) {
	s, factorBytes := m.source, len(scene.MaterialFactors)*sizeOf[mgl32.Vec4]()
	params := factorBytes + len(scene.MaterialMaps)*sizeOf[shaders.MapTransform]()
	if m.block, err = e.gpu.newBuffer(params+sizeOf[shaders.Effect](), vk.BufferUniform, forUpload); err != nil {
		return err
	}
	clear(m.block.bytes[params:])
	if copy(m.block.bytes[params:], floats.Bytes(s.Params)); s.Shader != nil {
		m.needs |= shaders.ModeUVTransforms // which brings both sets of coordinates
	}
	if s.Unlit {
		s = s.Clone()
		s.Emissive = mgl32.Vec3{}
	}
	for i, p := range scene.MaterialFactors {
		copy(viewAs[mgl32.Vec4](m.block.bytes)[i][:], s.Factor(p))
	}
	for i, p := range scene.MaterialMaps {
		if !s.Uses(p) {
			continue
		}
		t := transformOf(s.Map(p))
		viewAs[shaders.MapTransform](m.block.bytes[factorBytes:])[i] = t
		if t != transformOf(&scene.Map{}) {
			m.needs |= shaders.ModeUVTransforms
		}
	}
	if mr, o := s.MetallicRoughnessMap, s.OcclusionMap; mr != nil && o != nil && *mr == *o {
		m.needs |= shaders.ModeSharedORM
	}
	return nil
}

func transformOf(use *scene.Map) (t shaders.MapTransform) {
	scale := mgl32.Vec2{1, 1}
	if use.Scale != nil {
		scale = *use.Scale
	}
	sin, cos := math.Sincos(float64(use.Rotation))
	t.U[2*use.UV], t.U[2*use.UV+1] = float32(cos)*scale[0], float32(sin)*scale[1]
	t.V[2*use.UV], t.V[2*use.UV+1] = float32(-sin)*scale[0], float32(cos)*scale[1]
	t.Offset = use.Offset.Vec4(0, 0)
	return t
}

// modeOn returns what a pipeline must know to draw a mesh with the material.
func (m *material) modeOn(mesh *scene.Mesh) shaders.Mode {
	mode := m.needs
	if len(mesh.UV0) == 0 && (m.set.bindings>>shaders.BindFirstMap != 0 || m.source.Anisotropy > 0 || m.source.Shader != nil) {
		mode |= shaders.ModeNoUV0
	}
	if len(mesh.UV1) == 0 && mode&shaders.ModeUVTransforms != 0 {
		mode |= shaders.ModeNoUV1
	}
	return mode
}

// bindMaterial points a material's set at its block, and at its textures as they are now.
func (e *Engine) bindMaterial(m *material) (err error) {
	if m.block == nil {
		if err := e.writeBlock(m); err != nil {
			return err
		}
	}
	e.releaseMask(&m.mask)
	list := []vk.Descriptor{shaders.BindMaterial: {Buffer: m.block.handle, Size: len(m.block.bytes)}}
	for i, p := range scene.MaterialMaps {
		if !m.source.Uses(p) {
			continue
		}
		use := m.source.Map(p)
		list = append(list, make([]vk.Descriptor, shaders.BindFirstMap+i+1-len(list))...)
		t := e.textures[use.Texture]
		r := t.readingOf(m.source, p)
		if list[len(list)-1], err = e.sampled(t, r, samplerInfo(use.Sampler, e.anisotropy)); err != nil {
			return fmt.Errorf("texture %d: %w", use.Texture, err)
		}
		if r.alpha.Mask {
			m.mask = maskUse{t, r}
			t.readings[r].users++
		}
	}
	if slices.Equal(list, m.bound) {
		return nil
	}
	e.retireSet(&m.set)
	m.bound = slices.Clone(list)
	return e.rewrite(&m.set, list)
}

func (e *Engine) retireMaterial(m *material) {
	e.releaseMask(&m.mask)
	e.retireSet(&m.set)
	e.gpu.retire(func() { e.gpu.freeBuffer(m.block) })
}
