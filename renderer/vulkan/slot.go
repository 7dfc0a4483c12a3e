package vulkan

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// slot is what one frame in flight has to itself.
type slot struct {
	commands *vk.Commands
	stamps   *vk.Stamps         // nil unless profiling
	serial   uint64             // gpu.submitted once the slot's last frame was submitted
	number   int                // of that frame
	sets     []vk.DescriptorSet // of the frame: the plain one, then one for each pass that samples targets
	inputs   []drawSet          // for each pass
	readback map[string]*buffer // by target
	temporal adapter.Temporal
	result   adapter.Frame

	destination adapter.Destination // of the next frame

	// data holds the plan as shaders read it: the frame's block, a block for each
	// batch, one to spare and one for each shadow view and pass, an instance for each draw and
	// then each caster, the shadow views, the areas, the particles, and the poses.
	data      *buffer
	instances span
	particles span
	firstCell int    // where Plan.Cells starts among the poses, in words
	blocks    []byte // within data, blockAlignment apart; each is written as its batch is recorded
}

func (e *Engine) newSlot() (s *slot, err error) {
	s = &slot{readback: map[string]*buffer{}}
	if s.commands, err = e.gpu.NewCommands(); err != nil {
		return nil, err
	}
	return s, nil
}

// fill writes the plan into the slot's data.
func (r *recorder) fill() error {
	p, size := r.plan, 0
	section := func(bytes int) span {
		s := span{size, max(bytes, blockAlignment)}
		size = alignUp(size+s.size, blockAlignment)
		return s
	}
	frame, blocks := section(sizeOf[shaders.Frame]()), section((len(p.Batches)+1+len(p.ShadowMaps.Views)+len(r.passes))*blockAlignment)
	r.instances = section((len(p.Draws) + len(p.ShadowMaps.Casters)) * sizeOf[shaders.Instance]())
	shadowViews := section(len(p.ShadowMaps.Views) * sizeOf[shaders.ShadowView]())
	areas := section((1 + len(r.tiles.areas)) * sizeOf[[4]int32]())
	r.particles = section(len(p.Particles) * sizeOf[adapter.Particle]())
	jointBytes := len(p.Joints) * sizeOf[shaders.Rows]()
	r.firstCell = jointBytes/4 + len(p.Weights)
	poses := section(4 * (r.firstCell + len(p.Cells)))
	if poses.size > r.gpu.MaxStorageBytes {
		return fmt.Errorf("the frame's poses and tiles take %d bytes, past this device's limit of %d", poses.size, r.gpu.MaxStorageBytes)
	}
	if r.data == nil || len(r.data.bytes) < size {
		if err := r.gpu.grow(&r.data, size+size/4, vk.BufferUniform|vk.BufferStorage|vk.BufferVertex, forUpload); err != nil {
			return err
		}
	}
	r.common = [shaders.BindCount]vk.Descriptor{
		shaders.BindFrame:       {Buffer: r.data.handle, Offset: frame.offset, Size: frame.size},
		shaders.BindBatch:       {Buffer: r.data.handle, Offset: blocks.offset, Size: blockAlignment},
		shaders.BindPoses:       {Buffer: r.data.handle, Offset: poses.offset, Size: poses.size},
		shaders.BindAreas:       {Buffer: r.data.handle, Offset: areas.offset, Size: areas.size},
		shaders.BindEnvironment: cmp.Or(r.environment.radiance, r.blank),
		shaders.BindBehind:      r.blank, shaders.BindGlassDepth: r.blank,
		shaders.BindShadowViews: {Buffer: r.data.handle, Offset: shadowViews.offset, Size: shadowViews.size},
		shaders.BindShadowMaps:  {View: r.blankLayers, Sampler: r.blank.Sampler},
	}
	r.blocks = r.data.bytes[blocks.offset:]
	block := &viewAs[shaders.Frame](r.data.bytes[frame.offset:])[0]
	setFrame(block, p)
	writeShadowViews(viewAs[shaders.ShadowView](r.data.bytes[shadowViews.offset:]), block, p)
	block.Irradiance = r.environment.irradiance
	corners := viewAs[[4]int32](r.data.bytes[areas.offset:])
	corners[0] = [4]int32{0, 0, int32(p.Width), int32(p.Height)}
	for i, a := range r.tiles.areas {
		corners[1+i] = [4]int32{int32(a.Min.X), int32(a.Min.Y), int32(a.Max.X), int32(a.Max.Y)}
	}

	_, eye := splitView(p.Camera.View)
	_, previousEye := splitView(p.Camera.PreviousView)
	instances := viewAs[shaders.Instance](r.data.bytes[r.instances.offset:])
	for _, draws := range [...][]adapter.Draw{p.Draws, p.ShadowMaps.Casters} {
		for i := range draws {
			d := &draws[i]
			instances[i] = shaders.Instance{
				Object: uint32(d.Object), Joints: 12 * d.Joints, Weights: uint32(jointBytes/4) + d.Weights,
				Transform: rowsOf(&d.Transform, eye), Previous: rowsOf(&d.Previous, previousEye),
			}
		}
		instances = instances[len(draws):]
	}
	particles := viewAs[adapter.Particle](r.data.bytes[r.particles.offset:])
	for i, particle := range p.Particles {
		particle.Position, particle.Previous = particle.Position.Sub(eye), particle.Previous.Sub(previousEye)
		particles[i] = particle
	}
	joints := viewAs[shaders.Rows](r.data.bytes[poses.offset:])
	for i := range p.Joints {
		joints[i] = rowsOf(&p.Joints[i], mgl32.Vec3{})
	}
	copy(r.data.bytes[poses.offset+jointBytes:], floats.Bytes(p.Weights))
	copy(r.data.bytes[poses.offset+4*r.firstCell:], floats.Bytes(p.Cells))
	return nil
}

func (s *slot) destroy(g *gpu) {
	g.Destroy(s.commands, s.stamps)
	g.freeBuffer(s.data)
	for _, b := range s.readback {
		g.freeBuffer(b)
	}
}
