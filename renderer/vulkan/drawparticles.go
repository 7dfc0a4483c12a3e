package vulkan

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

var particleProgram = &program{vertex: "particle.vert", fragment: "particle.frag", link: linkParticles}

// emitterBlock takes a batchBlock's place; shaders/particle.glsl describes it.
type emitterBlock struct {
	spread, previousSpread mgl32.Vec2
	id                     uint32
}

// linkParticles reads an adapter.Particle as three vectors. Particles write
// motion and id, and leave depth and normal to what is behind them.
func linkParticles(_ pipelineKey, info *vk.PipelineInfo) (inputs, varyings locations) {
	info.Writes &= 1<<outColor | 1<<outMotion | 1<<outID
	info.Bindings = []vk.VertexBinding{{Stride: sizeOf[adapter.Particle](), PerInstance: true}}
	for i := range 3 {
		info.Attributes = append(info.Attributes, vk.VertexAttribute{Location: i, Offset: 16 * i, Format: vk.RGBA32F})
	}
	return 0b111, 0b1111
}

// drawParticles draws an emitter with one instanced call, and fills in its block.
func (r *recorder) drawParticles(b adapter.Batch, block *batchBlock) error {
	d, c := &r.plan.Draws[b.First], &r.plan.Camera
	*(*emitterBlock)(unsafe.Pointer(block)) = emitterBlock{c.Projection.Diag().Vec2(), c.PreviousProjection.Diag().Vec2(), uint32(d.Object)}
	if err := r.bindPipeline(particleProgram, d.Key, 0); err != nil {
		return err
	}
	r.commands.BindVertices(0, r.data.handle, r.particles.offset)
	r.commands.Draw(int(d.Count), int(d.FirstParticle), int(d.Particles))
	return nil
}
