package vulkan

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

var meshProgram = builtIn("mesh.vert", "mesh.frag", wireMesh)

var keyAnisotropy, keyVolume = adapter.FeatureKey("anisotropy"), adapter.FeatureKey("volume")

func wireMesh(k pipelineKey, info *vk.PipelineInfo) (inputs, varyings locations) {
	writes := locations(info.Writes)
	for i, a := range [attrCount]struct {
		format vk.Format
		bytes  int
		used   bool
	}{
		shaders.InPosition: {vk.RGB32F, 12, true},
		shaders.InNormal:   {vk.RGB32F, 12, !k.key.Has(adapter.KeyFlat)},
		shaders.InTangent:  {vk.RGBA32F, 16, k.key.Has(adapter.KeyTangents)},
		shaders.InUV0:      {vk.RG32F, 8, (k.bindings>>shaders.BindFirstMap != 0 || k.key.Has(keyAnisotropy|adapter.KeyShader)) && k.mode&shaders.ModeNoUV0 == 0},
		shaders.InUV1:      {vk.RG32F, 8, k.mode&(shaders.ModeUVTransforms|shaders.ModeNoUV1) == shaders.ModeUVTransforms},
		shaders.InColor:    {vk.RGBA32F, 16, k.key.Has(adapter.KeyVertexColor)},
	} {
		info.Bindings = append(info.Bindings, vk.VertexBinding{Stride: a.bytes})
		if a.used {
			info.Attributes = append(info.Attributes, vk.VertexAttribute{Location: i, Binding: i, Format: a.format})
			inputs |= 1 << i
		}
	}
	if k.mode&shaders.ModeFloor != 0 {
		inputs, info.Attributes = 1<<shaders.InPosition, info.Attributes[:1]
	}
	varyings = inputs
	differentiates := k.key.Has(adapter.KeyFlat) || k.key.Has(adapter.KeyNeedsTangents) && !k.key.Has(adapter.KeyTangents)
	switch {
	case k.key.Has(adapter.KeyShader):
		varyings |= 1 << shaders.VaryingScale
	case k.mode&shaders.ModeCaster != 0:
		varyings &^= 1 << shaders.InPosition
	case k.key.Has(keyVolume):
		varyings |= 1 << shaders.VaryingScale
	case !differentiates && !writes.has(int(adapter.Depth)) && !writes.has(int(adapter.Position)) && k.mode&(shaders.ModeSunOnly|shaders.ModeShadows) == shaders.ModeSunOnly:
		varyings &^= 1 << shaders.InPosition
	}

	if k.mode&(shaders.ModeRelay|shaders.ModeCaster|shaders.ModeFloor) == shaders.ModeRelay {
		if varyings |= 1 << shaders.VaryingConstants; k.mode&shaders.ModeEnvironmentMap != 0 {
			varyings |= 1 << shaders.VaryingHarmonics
		}
	}

	inputs |= 7 << shaders.InTransform
	if writes.has(int(adapter.ID)) || k.key.Has(adapter.KeySkinned|adapter.KeyMorphed|adapter.KeyShader) {
		inputs, varyings = inputs|1<<shaders.InInstance, varyings|1<<shaders.VaryingID
	}
	if writes.has(int(adapter.Motion)) {
		inputs, varyings = inputs|7<<shaders.InPrevious, varyings|1<<shaders.VaryingClip|1<<shaders.VaryingPreviousClip
	}
	info.Bindings = append(info.Bindings, vk.VertexBinding{Stride: sizeOf[shaders.Instance](), PerInstance: true})
	for n := shaders.InInstance; n < shaders.InPrevious+3; n++ {
		a := vk.VertexAttribute{Location: n, Binding: attrCount, Offset: 16 * (n - shaders.InInstance), Format: vk.RGBA32F}
		if n == shaders.InInstance {
			a.Format = vk.RGBA32U
		}
		if inputs.has(n) {
			info.Attributes = append(info.Attributes, a)
		}
	}
	return inputs, varyings
}

// relayMode returns the mode in which meshes' constants are relayed, if the frame has few enough triangles
// for that to pay; see shaders/relay.glsl. The pixels are the same either way.
func (e *Engine) relayMode(p *adapter.Plan) shaders.Mode {
	const pixelsPerIndex = 2
	indices := 0
	for _, b := range p.Batches {
		indices += int(p.Draws[b.First].Count) * b.Count
	}
	if !e.gpu.Software() || indices*pixelsPerIndex > p.Width*p.Height {
		return 0
	}
	return shaders.ModeRelay
}

// drawMeshes draws what a stage wants of a batch.
func (r *recorder) drawMeshes(b adapter.Batch, s stage) error {
	d := &r.plan.Draws[b.First]
	mesh, material := r.meshes[d.Mesh], r.materials[d.Material]
	if mesh == nil || material == nil {
		return fmt.Errorf("draw %d uses mesh %d and material %d, which were not both committed", d.ID, d.Mesh, d.Material)
	}
	k := pipelineKey{key: d.Key, mode: s.mode | mesh.needs | material.modeOn(mesh.source), spares: s.spares}
	// The factor bounds a texture's alpha, but vertex colours may be above 1, and a shader may do anything.
	alpha, even := material.source.Color[3], !d.Key.Has(adapter.KeyColorMap|adapter.KeyVertexColor)
	if !d.Key.Has(adapter.KeyVertexColor|adapter.KeyShader) && (s.mode&shaders.ModeOpaqueTexels != 0 && alpha < 0.99 ||
		s.mode&shaders.ModeHalfTexels != 0 && alpha < 0.5 || s.mode&(shaders.ModeClearTexels|shaders.ModeHalfTexels) != 0 && even && alpha == 1) {
		return nil
	}
	if s.mode&(shaders.ModeOpaqueTexels|shaders.ModeHalfTexels) != 0 {
		k.key &^= adapter.KeyBlend
	}
	if k.key.Has(adapter.KeyDepthRead) && s.mode&shaders.ModeClearTexels == 0 {
		k.key ^= adapter.KeyDepthRead | adapter.KeyDepthWrite
	}
	if !k.key.Has(adapter.KeyBlend) || k.key.Has(adapter.KeyCullBack|adapter.KeyLines|adapter.KeyPoints) {
		return r.drawInstances(b, mesh, material, k)
	}
	for i := range 2 * b.Count { // each instance's back faces, and then its front ones
		side := k
		side.key |= [...]adapter.PipelineKey{adapter.KeyCullFront, adapter.KeyCullBack}[i%2]
		if err := r.drawInstances(adapter.Batch{First: b.First + i/2, Count: 1}, mesh, material, side); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) drawInstances(b adapter.Batch, mesh *mesh, material *material, k pipelineKey) error {
	culls := r.hidesBackFaces(mesh, r.plan.Draws[b.First:][:b.Count])
	if culls {
		k.key |= adapter.KeyCullBack
	}
	if err := r.bindMesh(mesh, material, k); err != nil {
		return err
	}
	if culls {
		r.drawFrontFaces(mesh, b)
	} else {
		r.drawWhole(mesh, int(r.plan.Draws[b.First].Count), b.First, b.Count)
	}
	return nil
}

func (r *recorder) bindMesh(mesh *mesh, material *material, k pipelineKey) error {
	program := meshProgram
	if id := material.source.Shader; id != nil {
		program = r.programs[*id]
	}
	if err := r.bind(program, k, material.set); err != nil {
		return err
	}
	c, deformation := r.commands, mesh.set
	if deformation == 0 {
		deformation = r.nothing.set
	}
	c.BindSet(material.set.shape.layout, shaders.SetMesh, deformation)
	c.BindVertices(0, mesh.buffer.handle, mesh.offsets[:attrCount]...)
	c.BindVertices(attrCount, r.data.handle, r.instances.offset)
	return nil
}

// drawWhole draws instances of the mesh that is bound. Count is that of its indices, or else its vertices.
func (r *recorder) drawWhole(mesh *mesh, count, firstInstance, instances int) {
	if len(mesh.source.Indices) == 0 {
		r.commands.Draw(count, firstInstance, instances)
		return
	}
	r.commands.BindIndices(mesh.buffer.handle, mesh.offsets[attrCount])
	r.drawIndexed(0, count, firstInstance, instances)
}

// maxBacklog bounds the triangles that a software driver has set up but not yet
// drawn, at some 250 bytes each. A lower bound idles its threads more often.
const maxBacklog = 3 * 330_000

func (r *recorder) drawIndexed(first, indices, firstInstance, instances int) {
	if r.backlog > maxBacklog && r.gpu.Software() {
		r.commands.CatchUp()
		r.backlog = 0
	}
	r.backlog += indices * instances
	r.commands.DrawIndexed(first, indices, firstInstance, instances)
}
