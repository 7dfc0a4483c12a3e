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

type image struct {
	vk.ImageInfo
	handle vk.Image
	view   vk.ImageView
	memory allocation
	last   vk.Access
}

func (g *gpu) newImage(info vk.ImageInfo) (*image, error) {
	if max(info.Width, info.Height) > g.MaxImageSide {
		return nil, fmt.Errorf("an image of %dx%d is past this device's limit of %d pixels a side", info.Width, info.Height, g.MaxImageSide)
	}
	if size := info.Width * info.Height * info.Samples * info.Format.TexelBytes(); size > g.MaxAllocationBytes {
		return nil, fmt.Errorf("an image of %dx%d takes %d bytes, past this device's limit of %d", info.Width, info.Height, size, g.MaxAllocationBytes)
	}
	handle, needs, err := g.CreateImage(info)
	if err != nil {
		return nil, err
	}
	im := &image{ImageInfo: info, handle: handle}
	if im.memory, err = g.memory.allocate(needs, onDevice, true); err == nil {
		err = g.BindImage(handle, im.memory.block.memory, im.memory.offset)
	}
	if err == nil {
		im.view, err = g.CreateImageView(handle, info.Format)
	}
	if err != nil {
		g.freeImage(im)
		return nil, err
	}
	return im, nil
}

func (g *gpu) freeImage(im *image) {
	if im != nil {
		g.Destroy(im.view, im.handle)
		g.memory.release(im.memory)
	}
}

// ready orders the next access to the image after the last. Every image
// barrier comes from here.
func (im *image) ready(c *vk.Commands, next vk.Access) {
	if next != im.last || next.Writes {
		c.ImageBarrier(im.handle, im.Format, im.last, next)
		im.last = next
	}
}

// setPool hands out descriptor sets of one layout, and takes them back.
type setPool struct {
	types  []vk.DescriptorType
	layout vk.SetLayout
	pools  []vk.DescriptorPool
	idle   []vk.DescriptorSet
}

func (p *setPool) take(g *gpu) (vk.DescriptorSet, error) {
	if len(p.idle) == 0 {
		pool, sets, err := g.CreateSets(p.layout, p.types, 64)
		if err != nil {
			return 0, err
		}
		p.pools, p.idle = append(p.pools, pool), sets
	}
	set := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return set, nil
}

func (p *setPool) retire(g *gpu, set vk.DescriptorSet) {
	if set != 0 {
		g.retire(func() { p.idle = append(p.idle, set) })
	}
}

func (p *setPool) destroy(g *gpu) {
	for _, pool := range p.pools {
		g.Destroy(pool)
	}
	g.Destroy(p.layout)
}

// bytesOf and viewAs convert between bytes and values that hold no pointers.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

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
