package vulkan

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

var meshProgram = &program{vertex: "mesh.vert", fragment: "mesh.frag", link: linkMesh}

// The inputs of mesh.vert after the attributes, and its outputs after those
// that pass an attribute on.
const (
	inInstance  = attrCount
	inTransform = inInstance + 1
	inPrevious  = inTransform + 3

	varyingID           = attrCount
	varyingClip         = varyingID + 1
	varyingPreviousClip = varyingClip + 1
)

const keyMaps = adapter.KeyColorMap | adapter.KeyMetallicRoughnessMap | adapter.KeyNormalMap | adapter.KeyOcclusionMap | adapter.KeyEmissiveMap

func linkMesh(k pipelineKey, info *vk.PipelineInfo) (inputs, varyings locations) {
	// A see-through surface tints the colour, and leaves depth, normal, motion
	// and id to what is behind it.
	if info.Blend {
		info.Writes &= 1 << outColor
	}
	writes := locations(info.Writes)
	for i, a := range [attrCount]struct {
		format vk.Format
		bytes  int
		used   bool
	}{
		attrPosition: {vk.RGB32F, 12, true},
		attrNormal:   {vk.RGB32F, 12, !k.key.Has(adapter.KeyFlat)},
		attrTangent:  {vk.RGBA32F, 16, k.key.Has(adapter.KeyTangents)},
		attrUV0:      {vk.RG32F, 8, k.key.Has(keyMaps)},
		attrUV1:      {vk.RG32F, 8, k.mode&modeUVTransforms != 0},
		attrColor:    {vk.RGBA32F, 16, k.key.Has(adapter.KeyVertexColor)},
	} {
		info.Bindings = append(info.Bindings, vk.VertexBinding{Stride: a.bytes})
		if a.used {
			info.Attributes = append(info.Attributes, vk.VertexAttribute{Location: i, Binding: i, Format: a.format})
			inputs |= 1 << i
		}
	}
	if k.mode&modeFloor != 0 {
		inputs, info.Attributes = 1<<attrPosition, info.Attributes[:1]
	}
	varyings = inputs
	differentiates := k.key.Has(adapter.KeyFlat) || k.key.Has(adapter.KeyNormalMap) && !k.key.Has(adapter.KeyTangents)
	if !differentiates && !writes.has(outDepth) && k.mode&modeSunOnly != 0 {
		varyings &^= 1 << attrPosition
	}

	inputs |= 7 << inTransform
	if writes.has(outID) || k.key.Has(adapter.KeySkinned|adapter.KeyMorphed) {
		inputs, varyings = inputs|1<<inInstance, varyings|1<<varyingID
	}
	if writes.has(outMotion) {
		inputs, varyings = inputs|7<<inPrevious, varyings|1<<varyingClip|1<<varyingPreviousClip
	}
	info.Bindings = append(info.Bindings, vk.VertexBinding{Stride: sizeOf[instance](), PerInstance: true})
	for n := inInstance; n < inPrevious+3; n++ {
		a := vk.VertexAttribute{Location: n, Binding: attrCount, Offset: 16 * (n - inInstance), Format: vk.RGBA32F}
		if n == inInstance {
			a.Format = vk.RGBA32U
		}
		if inputs.has(n) {
			info.Attributes = append(info.Attributes, a)
		}
	}
	return inputs, varyings
}

// drawMeshes draws a batch, and fills in its block.
func (r *recorder) drawMeshes(b adapter.Batch, block *batchBlock) error {
	d := &r.plan.Draws[b.First]
	mesh, material := r.meshes[d.Mesh], r.materials[d.Material]
	if mesh == nil || material == nil {
		return fmt.Errorf("draw %d uses mesh %d and material %d, which were not both committed", d.ID, d.Mesh, d.Material)
	}
	var needs mode
	*block, needs = materialBlock(material.source, mesh.source)
	key, culls := d.Key, r.hidesBackFaces(mesh, r.plan.Draws[b.First:][:b.Count])
	if culls {
		key |= adapter.KeyCullBack
	}
	if err := r.bindPipeline(meshProgram, key, needs); err != nil {
		return err
	}
	c, deformation := r.commands, mesh.set
	if deformation == 0 {
		deformation = r.nothing.set
	}
	c.BindSet(r.layout, 1, material.set)
	c.BindSet(r.layout, 2, deformation)
	c.BindVertices(0, mesh.buffer.handle, mesh.offsets[:attrCount]...)
	c.BindVertices(attrCount, r.data.handle, r.instances.offset)
	if len(mesh.source.Indices) == 0 {
		c.Draw(int(d.Count), b.First, b.Count)
		return nil
	}
	if culls {
		r.drawFrontFaces(mesh, b)
	} else {
		c.BindIndices(mesh.buffer.handle, mesh.offsets[attrCount])
		r.drawIndexed(0, int(d.Count), b.First, b.Count)
	}
	return nil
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
