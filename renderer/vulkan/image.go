package vulkan

import (
	"fmt"

	"rendercap/renderer/vulkan/internal/vk"
)

type image struct {
	vk.ImageInfo
	handle vk.Image
	view   vk.ImageView // of all of it
	parts  map[vk.Part]vk.ImageView
	memory allocation
	last   []vk.Access // for each level
}

func (g *gpu) newImage(info vk.ImageInfo) (*image, error) {
	if max(info.Width, info.Height) > g.MaxImageSide {
		return nil, fmt.Errorf("an image of %dx%d is past this device's limit of %d pixels a side", info.Width, info.Height, g.MaxImageSide)
	}
	if size := info.Width * info.Height * max(info.Layers, 1) * info.Samples * info.Format.TexelBytes(); size > g.MaxAllocationBytes {
		return nil, fmt.Errorf("an image of %dx%d takes %d bytes, past this device's limit of %d", info.Width, info.Height, size, g.MaxAllocationBytes)
	}
	handle, needs, err := g.CreateImage(info)
	if err != nil {
		return nil, err
	}
	im := &image{ImageInfo: info, handle: handle, last: make([]vk.Access, info.Levels)}
	if im.memory, err = g.memory.allocate(needs, onDevice, true); err == nil {
		err = g.BindImage(handle, im.memory.block.memory, im.memory.offset)
	}
	if err == nil {
		im.view, err = g.CreateImageView(handle, info, nil)
	}
	if err != nil {
		g.freeImage(im)
		return nil, err
	}
	return im, nil
}

func (g *gpu) freeImage(im *image) {
	if im == nil {
		return
	}
	for _, view := range im.parts {
		g.Destroy(view)
	}
	g.Destroy(im.view, im.handle)
	g.memory.release(im.memory)
}

// viewOf returns the view through which a pass draws in one layer of one level.
func (im *image) viewOf(g *gpu, p vk.Part) (vk.ImageView, error) {
	if im.Levels == 1 && im.Layers == 0 {
		return im.view, nil
	}
	if im.parts == nil {
		im.parts = map[vk.Part]vk.ImageView{}
	}
	return cached(im.parts, p, func() (vk.ImageView, error) { return g.CreateImageView(im.handle, im.ImageInfo, new(p)) })
}

// ready orders the next access to the whole image after the last.
func (im *image) ready(c *vk.Commands, next vk.Access) { im.readyLevels(c, next, 0, len(im.last)) }

// readyLevels is ready for the levels from first up to end. Every image barrier comes from here.
func (im *image) readyLevels(c *vk.Commands, next vk.Access, first, end int) {
	for level := first; level < end; first = level {
		last := im.last[first]
		for ; level < end && im.last[level] == last; level++ {
			im.last[level] = next
		}
		if next != last || next.Writes {
			c.ImageBarrier(im.handle, im.Format, first, level-first, last, next)
		}
	}
}
