package vulkan

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// program is a pair of shaders.
type program struct {
	vertex, fragment []byte // SPIR-V
	digest           [sha256.Size]byte
	// wire sets the vertex input and the colours written, and returns the
	// vertex inputs and the varyings in use. Nil suits a screen pass.
	wire wiring
}

type wiring func(pipelineKey, *vk.PipelineInfo) (inputs, varyings locations)

func newProgram(vertex, fragment []byte, wire wiring) *program {
	return &program{vertex, fragment, sha256.Sum256(slices.Concat(vertex, fragment)), wire}
}

func builtIn(vertex, fragment string, wire wiring) *program {
	return newProgram(shaders.Load(vertex), shaders.Load(fragment), wire)
}

// pipelineKey is all that a pipeline depends on.
type pipelineKey struct {
	program  [sha256.Size]byte
	key      adapter.PipelineKey
	mode     shaders.Mode
	view     screen.View
	spares   adapter.BufferSet // the outputs that it leaves alone
	bindings bindings
	pass     vk.PassInfo
}

// pipelines makes layouts, render passes and pipelines on first use.
type pipelines struct {
	frameSets, meshSets setPool
	shapes              map[[2]int]*shape
	plain               *shape // with no bindings; any layout serves to bind the frame's set
	cache               diskCache
	renderPasses        map[vk.PassInfo]vk.RenderPass
	built               map[pipelineKey]vk.Pipeline
}

func (e *Engine) startPipelines() (err error) {
	e.shapes, e.renderPasses, e.built = map[[2]int]*shape{}, map[vk.PassInfo]vk.RenderPass{}, map[pipelineKey]vk.Pipeline{}
	if err := cmp.Or(e.frameSets.open(&e.gpu, frameBindings[:]...), e.meshSets.open(&e.gpu, vk.Storage)); err != nil {
		return err
	}
	if e.plain, err = e.shapeOf(0); err != nil {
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
	for _, s := range e.shapes {
		e.gpu.Destroy(s.layout)
		s.sets.destroy(&e.gpu)
	}
	e.frameSets.destroy(&e.gpu)
	e.meshSets.destroy(&e.gpu)
}

func (e *Engine) renderPass(info vk.PassInfo) (vk.RenderPass, error) {
	return cached(e.renderPasses, info, func() (vk.RenderPass, error) { return e.gpu.CreateRenderPass(info) })
}

func (e *Engine) pipeline(p *program, k pipelineKey) (vk.Pipeline, error) {
	return cached(e.built, k, func() (vk.Pipeline, error) { return e.buildPipeline(p, k) })
}

func (e *Engine) buildPipeline(p *program, k pipelineKey) (vk.Pipeline, error) {
	shape, err := e.shapeOf(k.bindings)
	if err != nil {
		return 0, err
	}
	info := &vk.PipelineInfo{
		Layout: shape.layout, Pass: e.renderPasses[k.pass], PassInfo: k.pass,
		Constants: []uint32{
			shaders.ConstantKey: uint32(k.key), shaders.ConstantKeyHigh: uint32(k.key >> 32),
			shaders.ConstantMode: uint32(k.mode), shaders.ConstantView: uint32(k.view),
		},
		Topology: vk.Triangles, CullBack: k.key.Has(adapter.KeyCullBack), CullFront: k.key.Has(adapter.KeyCullFront), Clockwise: k.key.Has(adapter.KeyMirrored),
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
		if c.Format != 0 && !k.spares.Has(adapter.Buffer(i)) {
			info.Writes |= 1 << i
		}
	}
	inputs, varyings := locations(0), inputsOf(p.fragment)
	if p.wire != nil {
		inputs, varyings = p.wire(k, info)
		inputs, varyings = inputs&inputsOf(p.vertex), varyings&inputsOf(p.fragment)
		info.Attributes = slices.DeleteFunc(info.Attributes, func(a vk.VertexAttribute) bool { return !inputs.has(a.Location) })
	}
	info.Vertex, info.Fragment = link(p.vertex, inputs, varyings, k.bindings), link(p.fragment, varyings, locations(info.Writes), k.bindings)
	return e.gpu.CreatePipeline(e.cache.handle, info)
}
