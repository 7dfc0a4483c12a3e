package vulkan

import (
	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// readBack copies what the plan asks for to memory that the host can read.
func (r *recorder) readBack() error {
	out, t := &r.result, &r.temporal
	out.Pixels, out.Temporal = [adapter.BufferCount][]byte{}, nil
	diverted, err := r.share()
	if err != nil {
		return err
	}
	for b := range (r.plan.Buffers &^ diverted).All() {
		if out.Pixels[b], err = r.copyOut(targetOf(b)); err != nil {
			return err
		}
	}
	if r.plan.Temporal {
		out.Temporal = t
		for i, pixels := range [...]*[]byte{
			shaders.ExportColor: &t.Color, shaders.ExportHistoryColor: &t.HistoryColor,
			shaders.ExportNormal: &t.Normal, shaders.ExportHistoryNormal: &t.HistoryNormal, shaders.ExportGeometry: &t.Geometry,
		} {
			if *pixels, err = r.copyOut(exportTargets[i]); err != nil {
				return err
			}
		}
	}
	r.commands.MemoryBarrier(vk.CopyWrite, vk.HostRead)
	if r.plan.Buffers != 0 || r.plan.Temporal {
		r.stamp("readback")
	}
	return nil
}

// copyOut returns the memory that will hold a target once the frame is done.
func (r *recorder) copyOut(t target) ([]byte, error) {
	im, err := r.targets.image(&r.gpu, t)
	if err != nil {
		return nil, err
	}
	size, to := im.Width*im.Height*t.format.TexelBytes(), r.readback[t.name]
	err = r.gpu.grow(&to, size, vk.BufferTarget, forReadback)
	if r.readback[t.name] = to; err != nil {
		return nil, err
	}
	im.ready(r.commands, vk.CopyRead)
	r.commands.CopyFromImage(im.handle, to.handle, vk.Rows{Count: im.Height, Width: im.Width})
	return to.bytes[:size], nil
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
