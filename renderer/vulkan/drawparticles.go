package vulkan

import (
	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

var particleProgram = builtIn("particle.vert", "particle.frag", wireParticles)

// wireParticles reads an adapter.Particle as three vectors. Particles write
// motion and id, and leave depth and normal to what is behind them.
func wireParticles(_ pipelineKey, info *vk.PipelineInfo) (inputs, varyings locations) {
	info.Writes &= 1<<adapter.Color | 1<<adapter.Motion | 1<<adapter.ID
	info.Bindings = []vk.VertexBinding{{Stride: sizeOf[adapter.Particle](), PerInstance: true}}
	for i := range shaders.InParticleCount {
		info.Attributes = append(info.Attributes, vk.VertexAttribute{Location: i, Offset: 16 * i, Format: vk.RGBA32F})
	}
	return 1<<shaders.InParticleCount - 1, ^locations(0)
}

// drawParticles draws an emitter with one instanced call.
func (r *recorder) drawParticles(batch int, d *adapter.Draw, s stage) error {
	c := &r.plan.Camera
	bindBatch(r, batch, shaders.Emitter{Spread: c.Projection.Diag().Vec2(), PreviousSpread: c.PreviousProjection.Diag().Vec2(), ID: uint32(d.Object)})
	if err := r.bind(particleProgram, pipelineKey{key: d.Key, mode: s.mode, spares: s.spares}, drawSet{}); err != nil {
		return err
	}
	r.commands.BindVertices(0, r.data.handle, r.particles.offset)
	r.commands.Draw(int(d.Count), int(d.FirstParticle), int(d.Particles))
	return nil
}
