package vulkan

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// slot is what one frame in flight has to itself.
type slot struct {
	commands *vk.Commands
	stamps   *vk.Stamps // nil unless profiling
	serial   uint64     // gpu.submitted once the slot's last frame was submitted
	number   int        // of that frame
	set      vk.DescriptorSet
	inputs   []vk.DescriptorSet // for the passes that read targets
	readback [targetCount]*buffer
	temporal adapter.Temporal
	frame    adapter.Frame

	// data holds the plan as shaders read it: the frame's block, a block for each
	// batch and one to spare, an instance for each draw, the particles, and the poses.
	data      *buffer
	instances span
	particles span
	firstCell int          // where Plan.Cells starts among the poses, in words
	blocks    []batchBlock // within data; each is written as its batch is recorded
}

func (e *Engine) newSlot() (s *slot, err error) {
	s = &slot{}
	if s.set, err = e.frameSets.take(&e.gpu); err != nil {
		return nil, err
	}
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
	frame, blocks := section(sizeOf[frameBlock]()), section((len(p.Batches)+1)*sizeOf[batchBlock]())
	r.instances = section(len(p.Draws) * sizeOf[instance]())
	r.particles = section(len(p.Particles) * sizeOf[adapter.Particle]())
	jointBytes := len(p.Joints) * sizeOf[rows]()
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
	r.gpu.WriteSet(r.set, r.frameSets.types, []vk.Descriptor{
		{Buffer: r.data.handle, Offset: frame.offset, Size: frame.size},
		{Buffer: r.data.handle, Offset: blocks.offset, Size: sizeOf[batchBlock]()},
		{Buffer: r.data.handle, Offset: poses.offset, Size: poses.size},
		cmp.Or(r.environment.radiance, r.blank),
	})
	r.blocks = viewAs[batchBlock](r.data.bytes[blocks.offset:])
	block := &viewAs[frameBlock](r.data.bytes[frame.offset:])[0]
	block.set(p)
	block.irradiance = r.environment.irradiance

	_, eye := splitView(p.Camera.View)
	_, previousEye := splitView(p.Camera.PreviousView)
	instances := viewAs[instance](r.data.bytes[r.instances.offset:])
	for i := range p.Draws {
		d := &p.Draws[i]
		instances[i] = instance{
			object: uint32(d.Object), joints: 12 * d.Joints, weights: uint32(jointBytes/4) + d.Weights,
			transform: rowsOf(&d.Transform, eye), previous: rowsOf(&d.Previous, previousEye),
		}
	}
	particles := viewAs[adapter.Particle](r.data.bytes[r.particles.offset:])
	for i, particle := range p.Particles {
		particle.Position, particle.Previous = particle.Position.Sub(eye), particle.Previous.Sub(previousEye)
		particles[i] = particle
	}
	joints := viewAs[rows](r.data.bytes[poses.offset:])
	for i := range p.Joints {
		joints[i] = rowsOf(&p.Joints[i], mgl32.Vec3{})
	}
	copy(r.data.bytes[poses.offset+jointBytes:], bytesOf(p.Weights))
	copy(r.data.bytes[poses.offset+4*r.firstCell:], bytesOf(p.Cells))
	return nil
}

// receive makes a finished frame's pixels and times readable. Coherent memory has
// no need of invalidation and gets it too, so that every device takes one path.
func (s *slot) receive() error {
	for _, b := range s.readback {
		if b == nil {
			continue
		}
		if err := s.commands.Invalidate(b.memory.block.memory, b.memory.offset, b.memory.size); err != nil {
			return err
		}
	}
	return s.readStamps()
}

func (s *slot) destroy(g *gpu) {
	g.Destroy(s.commands, s.stamps)
	g.freeBuffer(s.data)
	for _, b := range s.readback {
		g.freeBuffer(b)
	}
}
