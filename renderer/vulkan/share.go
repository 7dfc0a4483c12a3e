package vulkan

import (
	"fmt"
	"os"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// forPeer is coherent, since a peer has no way to invalidate its mapping.
var forPeer = placement{vk.HostVisible | vk.HostCached | vk.HostCoherent, vk.HostVisible | vk.HostCoherent}

// sharedMemory is an [adapter.SharedMemory].
type sharedMemory struct {
	vk.External
	engine   *Engine
	exported bool
}

// ImportMemory implements [adapter.Sharer].
func (e *Engine) ImportMemory(pages []byte) (adapter.SharedMemory, error) {
	x, err := e.gpu.ImportHost(pages, forPeer.choose)
	if err != nil {
		return nil, err
	}
	return &sharedMemory{External: x, engine: e}, nil
}

// ExportMemory implements [adapter.Sharer].
func (e *Engine) ExportMemory(bytes int) (adapter.SharedMemory, adapter.Export, error) {
	x, fd, err := e.gpu.Export(bytes, onDevice.choose)
	if err != nil {
		return nil, adapter.Export{}, err
	}
	export := adapter.Export{File: os.NewFile(uintptr(fd), "device memory"), Bytes: x.Bytes, MemoryType: x.MemoryType, Dedicated: x.Dedicated}
	return &sharedMemory{External: x, engine: e, exported: true}, export, nil
}

// UUIDs implements [adapter.Sharer].
func (e *Engine) UUIDs() (device, driver [16]byte) { return e.gpu.UUIDs() }

// Aim implements [adapter.Sharer].
func (e *Engine) Aim(slot int, to adapter.Destination) { e.slots[slot].destination = to }

func (m *sharedMemory) Close() error {
	if err := m.engine.settle(); err != nil {
		return m.engine.failure(err)
	}
	m.engine.gpu.Destroy(m.Buffer, m.Memory)
	m.External = vk.External{}
	return nil
}

// share copies buffers to the slot's destination, which it uses up, and returns
// those that need no readback.
func (r *recorder) share() (adapter.BufferSet, error) {
	to := r.destination
	r.destination = adapter.Destination{}
	for b := range (to.Buffers & r.plan.Buffers).All() {
		offset, size := to.Offsets[b], r.plan.Width*r.plan.Height*b.PixelBytes()
		m, ok := to.Memory.(*sharedMemory)
		if !ok || offset < 0 || offset+size > m.Bytes {
			return 0, fmt.Errorf("the buffer %s does not lie in this engine's shared memory", b)
		}
		im, err := r.targets.image(&r.gpu, targetOf(b))
		if err != nil {
			return 0, err
		}
		im.ready(r.commands, vk.CopyRead)
		r.commands.CopyFromImage(im.handle, m.Buffer, vk.Rows{Offset: offset, Count: im.Height, Width: im.Width})
		if m.exported {
			r.gpu.HandOver(r.commands, m.Buffer, offset, size)
		}
	}
	return to.Diverted(), nil
}
