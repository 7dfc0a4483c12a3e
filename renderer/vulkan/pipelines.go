package vulkan

import (
	"slices"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// mode holds the choices of a shader that the pipeline key does not make. The
// bits are described in shaders/common.glsl.
type mode uint32

const (
	modeDirect mode = 1 << iota
	modeNeutral
	modeSunOnly
	modeUVTransforms
	modeSharedORM
	modeBackdrop
	modeOverlay
	modeEnvironmentMap
	modeBare
	modeFloor

	modeViewShift = 12
)

// Where each pass writes each buffer; OUT_* in shaders/common.glsl.
const (
	outColor = iota
	outHDR
	outDepth
	outNormal
	outMotion
	outID
)

// program is a pair of shaders.
type program struct {
	vertex, fragment string
	// link sets the vertex input and the colours written, and returns the
	// vertex inputs and the varyings in use. Nil suits a screen pass.
	link func(pipelineKey, *vk.PipelineInfo) (inputs, varyings locations)
}

var compositeProgram = &program{vertex: "screen.vert", fragment: "composite.frag"}

type pipelineKey struct {
	program *program
	key     adapter.PipelineKey
	mode    mode
	pass    vk.PassInfo
}

// pipelines makes render passes and pipelines on first use. They all share one
// layout: set 0 is the frame's, set 1 holds textures, and set 2 is a mesh's.
type pipelines struct {
	frameSets, textureSets, meshSets setPool
	layout                           vk.PipelineLayout
	cache                            diskCache
	renderPasses                     map[vk.PassInfo]vk.RenderPass
	built                            map[pipelineKey]vk.Pipeline
}

func (e *Engine) startPipelines() (err error) {
	e.renderPasses, e.built = map[vk.PassInfo]vk.RenderPass{}, map[pipelineKey]vk.Pipeline{}
	e.frameSets.types = []vk.DescriptorType{vk.Uniform, vk.DynamicUniform, vk.Storage, vk.SampledTexture}
	e.textureSets.types = slices.Repeat([]vk.DescriptorType{vk.SampledTexture}, textureBindings)
	e.meshSets.types = []vk.DescriptorType{vk.Storage}
	for _, p := range []*setPool{&e.frameSets, &e.textureSets, &e.meshSets} {
		if p.layout, err = e.gpu.CreateSetLayout(p.types); err != nil {
			return err
		}
	}
	if e.layout, err = e.gpu.CreatePipelineLayout(e.frameSets.layout, e.textureSets.layout, e.meshSets.layout); err != nil {
		return err
	}
	return e.cache.open(e.gpu.Device)
}

func (e *Engine) stopPipelines() {
	e.cache.close(e.gpu.Device)
	for _, p := range e.built {
		e.gpu.Destroy(p)
	}
	for _, p := range e.renderPasses {
		e.gpu.Destroy(p)
	}
	e.gpu.Destroy(e.layout)
	for _, p := range []*setPool{&e.frameSets, &e.textureSets, &e.meshSets} {
		p.destroy(&e.gpu)
	}
}

func (e *Engine) renderPass(info vk.PassInfo) (vk.RenderPass, error) {
	if p, ok := e.renderPasses[info]; ok {
		return p, nil
	}
	p, err := e.gpu.CreateRenderPass(info)
	if err == nil {
		e.renderPasses[info] = p
	}
	return p, err
}

func (e *Engine) pipeline(k pipelineKey) (vk.Pipeline, error) {
	if p, ok := e.built[k]; ok {
		return p, nil
	}
	info := &vk.PipelineInfo{
		Layout: e.layout, Pass: e.renderPasses[k.pass], PassInfo: k.pass, Constants: []uint32{uint32(k.key), uint32(k.mode)},
		Topology: vk.Triangles, CullBack: k.key.Has(adapter.KeyCullBack), Clockwise: k.key.Has(adapter.KeyMirrored),
		DepthTest: k.key.Has(adapter.KeyDepthRead | adapter.KeyDepthWrite), DepthWrite: k.key.Has(adapter.KeyDepthWrite),
		Blend: k.key.Has(adapter.KeyBlend),
	}
	switch {
	case k.key.Has(adapter.KeyLines):
		info.Topology = vk.Lines
	case k.key.Has(adapter.KeyPoints):
		info.Topology = vk.Points
	}
	for i, c := range k.pass.Colors {
		if c.Format != 0 {
			info.Writes |= 1 << i
		}
	}
	var inputs, varyings locations
	if k.program.link != nil {
		inputs, varyings = k.program.link(k, info)
	}
	vertex, err := shaders.Load(k.program.vertex)
	if err != nil {
		return 0, err
	}
	fragment, err := shaders.Load(k.program.fragment)
	if err != nil {
		return 0, err
	}
	info.Vertex, info.Fragment = prune(vertex, inputs, varyings), prune(fragment, varyings, locations(info.Writes))
	p, err := e.gpu.CreatePipeline(e.cache.handle, info)
	if err == nil {
		e.built[k] = p
	}
	return p, err
}
