package vulkan

import (
	"fmt"
	"unsafe"

	"rendercap/renderer/vulkan/internal/vk"
)

// gpu is a device with its memory, and the objects that wait to be destroyed.
type gpu struct {
	*vk.Device
	memory    allocator
	submitted uint64 // frames so far
	retired   []retiree
}

// retiree is released once the frames submitted before its retirement are done.
type retiree struct {
	after   uint64
	release func()
}

func (g *gpu) retire(release func()) { g.retired = append(g.retired, retiree{g.submitted, release}) }

// collect releases what no frame after the first done can use.
func (g *gpu) collect(done uint64) {
	for len(g.retired) > 0 && g.retired[0].after <= done {
		g.retired[0].release()
		g.retired[0] = retiree{}
		g.retired = g.retired[1:]
	}
}

type buffer struct {
	handle vk.Buffer
	memory allocation
	bytes  []byte // nil unless the host can see the memory
}

func (g *gpu) newBuffer(size int, usage vk.BufferUsage, p placement) (*buffer, error) {
	if size > g.MaxAllocationBytes {
		return nil, fmt.Errorf("a buffer of %d bytes is past this device's limit of %d", size, g.MaxAllocationBytes)
	}
	handle, needs, err := g.CreateBuffer(size, usage)
	if err != nil {
		return nil, err
	}
	b := &buffer{handle: handle}
	if b.memory, err = g.memory.allocate(needs, p, false); err == nil {
		err = g.BindBuffer(handle, b.memory.block.memory, b.memory.offset)
	}
	if err != nil {
		g.freeBuffer(b)
		return nil, err
	}
	if mapped := b.memory.block.mapped; mapped != nil {
		b.bytes = mapped[b.memory.offset:][:size:size]
	}
	return b, nil
}

func (g *gpu) freeBuffer(b *buffer) {
	if b != nil {
		g.Destroy(b.handle)
		g.memory.release(b.memory)
	}
}

// grow replaces an idle mapped buffer, which may be nil, if it is too small.
func (g *gpu) grow(b **buffer, size int, usage vk.BufferUsage, p placement) (err error) {
	if *b == nil || len((*b).bytes) < size {
		g.freeBuffer(*b)
		*b, err = g.newBuffer(size, usage, p)
	}
	return err
}

// cached returns the value of a key, which it makes unless that has succeeded before.
func cached[K comparable, V any](values map[K]V, key K, create func() (V, error)) (V, error) {
	if v, ok := values[key]; ok {
		return v, nil
	}
	v, err := create()
	if err == nil {
		values[key] = v
	}
	return v, err
}

// viewAs undoes floats.Bytes.
func viewAs[T any](bytes []byte) []T {
	if len(bytes) < sizeOf[T]() {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/sizeOf[T]())
}

func sizeOf[T any]() int {
	var p *T
	return int(unsafe.Sizeof(*p))
}
