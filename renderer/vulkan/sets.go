package vulkan

import (
	"fmt"
	"math/bits"
	"slices"

	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// setPool hands out descriptor sets of one layout, and takes them back.
type setPool struct {
	types  []vk.DescriptorType
	layout vk.SetLayout
	pools  []vk.DescriptorPool
	idle   []vk.DescriptorSet
}

func (p *setPool) open(g *gpu, types ...vk.DescriptorType) (err error) {
	p.types = types
	p.layout, err = g.CreateSetLayout(types)
	return err
}

func (p *setPool) take(g *gpu) (vk.DescriptorSet, error) {
	if len(p.idle) == 0 {
		pool, sets, err := g.CreateSets(p.layout, p.types, 64)
		if err != nil {
			return 0, err
		}
		p.pools, p.idle = append(p.pools, pool), sets
	}
	set := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return set, nil
}

func (p *setPool) retire(g *gpu, set vk.DescriptorSet) {
	if set != 0 {
		g.retire(func() { p.idle = append(p.idle, set) })
	}
}

func (p *setPool) destroy(g *gpu) {
	for _, pool := range p.pools {
		g.Destroy(pool)
	}
	g.Destroy(p.layout)
}

// bindings says which of the bindings of shaders.SetDraw are in use: bit n is binding n.
// A set holds those alone, in order, and link renumbers the shader to match.
type bindings uint32

// place returns where a binding lies in the set, if it is in use.
func (b bindings) place(binding int) (int, bool) {
	return bits.OnesCount32(uint32(b) & (1<<binding - 1)), b>>binding&1 != 0
}

// shape is a layout of shaders.SetDraw, with the layout of the pipelines that read it.
type shape struct {
	sets   setPool
	layout vk.PipelineLayout
}

// drawSet is a material, a glyph bank or the inputs of a pass, as shaders read them.
// The zero value holds nothing.
type drawSet struct {
	bindings bindings
	shape    *shape
	handle   vk.DescriptorSet
}

var frameBindings = [shaders.BindCount]vk.DescriptorType{
	shaders.BindFrame: vk.Uniform, shaders.BindBatch: vk.DynamicUniform, shaders.BindPoses: vk.Storage, shaders.BindEnvironment: vk.SampledTexture,
	shaders.BindBehind: vk.SampledTexture, shaders.BindGlassDepth: vk.SampledTexture,
	shaders.BindAreas: vk.Storage, shaders.BindShadowViews: vk.Storage, shaders.BindShadowMaps: vk.SampledTexture,
}

// shapeOf returns the shape for some bindings. It depends only on how many of each kind there are.
func (e *Engine) shapeOf(b bindings) (*shape, error) {
	blocks, textures := int(b>>shaders.BindMaterial&1), bits.OnesCount32(uint32(b>>shaders.BindFirstMap))
	key := [2]int{blocks, textures}
	if s := e.shapes[key]; s != nil {
		return s, nil
	}
	if most := e.gpu.MaxSamplers - (shaders.BindCount - shaders.BindEnvironment); textures > most {
		return nil, fmt.Errorf("%d maps are past this device's limit of %d", textures, most)
	}
	s := new(shape)
	err := s.sets.open(&e.gpu, append(slices.Repeat([]vk.DescriptorType{vk.Uniform}, blocks), slices.Repeat([]vk.DescriptorType{vk.SampledTexture}, textures)...)...)
	if err == nil {
		layouts := [shaders.SetCount]vk.SetLayout{shaders.SetFrame: e.frameSets.layout, shaders.SetDraw: s.sets.layout, shaders.SetMesh: e.meshSets.layout}
		s.layout, err = e.gpu.CreatePipelineLayout(layouts[:]...)
	}
	if err != nil {
		s.sets.destroy(&e.gpu)
		return nil, err
	}
	e.shapes[key] = s
	return s, nil
}

// rewrite points a set that no pending command uses at a list of descriptors, indexed
// by binding. It leaves out those that are zero, and scrambles the list.
func (e *Engine) rewrite(s *drawSet, list []vk.Descriptor) error {
	var b bindings
	for i, d := range list {
		if d != (vk.Descriptor{}) {
			b |= 1 << i
		}
	}
	shape, err := e.shapeOf(b)
	if err != nil {
		return err
	}
	if shape != s.shape {
		if e.retireSet(s); b == 0 {
			return nil
		}
		if s.handle, err = shape.sets.take(&e.gpu); err != nil {
			return err
		}
	}
	s.bindings, s.shape = b, shape
	e.gpu.WriteSet(s.handle, shape.sets.types, slices.DeleteFunc(list, func(d vk.Descriptor) bool { return d == vk.Descriptor{} }))
	return nil
}

func (e *Engine) retireSet(s *drawSet) {
	if s.shape != nil {
		s.shape.sets.retire(&e.gpu, s.handle)
	}
	*s = drawSet{}
}
