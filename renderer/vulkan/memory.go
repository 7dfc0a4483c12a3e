package vulkan

import (
	"fmt"
	"slices"

	"rendercap/internal/platform"
	"rendercap/renderer/vulkan/internal/vk"
)

// blockBytes is the size of the allocations that resources share. Larger wastes
// memory in small scenes; smaller nears the limit of 4096 allocations sooner.
const blockBytes = 32 << 20

// placement lists the properties that suit a resource's memory, the best first.
type placement []vk.MemoryFlags

var (
	onDevice  = placement{vk.DeviceLocal, 0}
	forUpload = placement{vk.HostVisible | vk.HostCoherent}
	// The host reads uncached memory many times slower, and some devices have no
	// memory that is both cached and coherent.
	forReadback = placement{vk.HostVisible | vk.HostCached | vk.HostCoherent, vk.HostVisible | vk.HostCached, vk.HostVisible}
)

// choose returns the index of the best of the types whose bit is set in allowed, or -1.
func (p placement) choose(types []vk.MemoryFlags, allowed uint32) int {
	for _, flags := range p {
		for i, has := range types {
			if allowed>>i&1 != 0 && has&flags == flags {
				return i
			}
		}
	}
	return -1
}

// span is a range of bytes.
type span struct{ offset, size int }

// block is one Vulkan allocation. It holds images or buffers, never both, so
// bufferImageGranularity does not apply.
type block struct {
	memory     vk.Memory
	memoryType int
	images     bool
	size       int
	mapped     []byte
	free       []span // ascending, never touching
}

type allocation struct {
	block *block
	span
}

// allocator suballocates device memory, first fit.
type allocator struct {
	device *vk.Device
	blocks []*block
}

func alignUp(n, alignment int) int { return (n + alignment - 1) / alignment * alignment }

func (a *allocator) allocate(r vk.Requirements, p placement, image bool) (allocation, error) {
	memoryType := p.choose(a.device.MemoryTypes, r.Types)
	if memoryType < 0 {
		return allocation{}, fmt.Errorf("the device has no memory type with flags %#x", p[len(p)-1])
	}
	mapped := !image && a.device.MemoryTypes[memoryType]&vk.HostVisible != 0
	if mapped { // in whole atoms, so that it can be invalidated without its neighbours
		r.Alignment = max(r.Alignment, a.device.AtomBytes)
	}
	r.Size = alignUp(r.Size, r.Alignment) // which leaves no sliver for each later search to pass
	for _, b := range a.blocks {
		if b.memoryType != memoryType || b.images != image {
			continue
		}
		if s, ok := b.take(r.Size, r.Alignment); ok {
			return allocation{b, s}, nil
		}
	}
	b := &block{memoryType: memoryType, images: image, size: max(r.Size, blockBytes)}
	var err error = vk.OutOfDeviceMemory
	if b.size <= min(a.device.HeapBytes[memoryType], a.device.MaxAllocationBytes) {
		b.memory, err = a.device.Allocate(b.size, memoryType)
	}
	if err != nil {
		return allocation{}, fmt.Errorf("%d MiB more, with %d MiB held: %w", b.size>>20, a.held()>>20, err)
	}
	onHost := a.device.Software() && a.device.MemoryTypes[memoryType]&vk.HostVisible != 0
	if mapped || onHost {
		if b.mapped, err = a.device.Map(b.memory, b.size); err != nil {
			a.device.Destroy(b.memory)
			return allocation{}, err
		}
	}
	if onHost { // a software driver draws by tiles, whose every row would lie in another page
		platform.PreferHugePages(b.mapped)
	}
	b.free = []span{{0, b.size}}
	a.blocks = append(a.blocks, b)
	s, _ := b.take(r.Size, r.Alignment)
	return allocation{b, s}, nil
}

// held returns the bytes of all blocks.
func (a *allocator) held() (bytes int) {
	for _, b := range a.blocks {
		bytes += b.size
	}
	return bytes
}

// release frees an allocation, and its block with the last one.
func (a *allocator) release(m allocation) {
	if m.block == nil {
		return
	}
	m.block.give(m.span)
	if m.block.free[0].size == m.block.size {
		a.device.Destroy(m.block.memory)
		a.blocks = slices.DeleteFunc(a.blocks, func(b *block) bool { return b == m.block })
	}
}

func (b *block) take(size, alignment int) (span, bool) {
	for i, f := range b.free {
		start, end := alignUp(f.offset, alignment), f.offset+f.size
		if start+size > end {
			continue
		}
		rest := slices.DeleteFunc([]span{{f.offset, start - f.offset}, {start + size, end - start - size}},
			func(s span) bool { return s.size == 0 })
		b.free = slices.Replace(b.free, i, i+1, rest...)
		return span{start, size}, true
	}
	return span{}, false
}

func (b *block) give(s span) {
	from, _ := slices.BinarySearchFunc(b.free, s.offset, func(f span, offset int) int { return f.offset - offset })
	to := from
	if to < len(b.free) && b.free[to].offset == s.offset+s.size {
		s.size += b.free[to].size
		to++
	}
	if from > 0 && b.free[from-1].offset+b.free[from-1].size == s.offset {
		from--
		s = span{b.free[from].offset, b.free[from].size + s.size}
	}
	b.free = slices.Replace(b.free, from, to, s)
}
