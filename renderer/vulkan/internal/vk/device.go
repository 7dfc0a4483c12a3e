package vk

// #include "binding.h"
import "C"

import "unsafe"

// Device is a VkDevice with one graphics queue. It is for one goroutine at a
// time, except where a method says otherwise.
type Device struct {
	*PhysicalDevice
	device  C.VkDevice
	queue   C.VkQueue
	pool    C.VkCommandPool
	scratch arena

	extensions []string
}

// NewDevice opens a device that lacks nothing.
func NewDevice(p *PhysicalDevice) (*Device, error) {
	d := &Device{PhysicalDevice: p, extensions: p.externalExtensions()}
	a := &d.scratch
	if p.surface != 0 {
		d.extensions = append(d.extensions, "VK_KHR_swapchain")
	}
	handle := put[C.VkDevice](a, nil)
	if err := check("vkCreateDevice", C.vkCreateDevice(p.handle, put(a, C.VkDeviceCreateInfo{
		sType:                C.VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		queueCreateInfoCount: 1,
		pQueueCreateInfos: put(a, C.VkDeviceQueueCreateInfo{
			sType:            C.VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
			queueFamilyIndex: C.uint32_t(p.family), queueCount: 1, pQueuePriorities: put[C.float](a, 1),
		}),
		enabledExtensionCount: size(d.extensions), ppEnabledExtensionNames: a.texts(d.extensions),
		pEnabledFeatures: put(a, C.VkPhysicalDeviceFeatures{
			independentBlend: C.VK_TRUE, fullDrawIndexUint32: C.VK_TRUE, samplerAnisotropy: truth(p.maxAnisotropy > 1),
		}),
	}), nil, handle)); err != nil {
		a.free()
		return nil, err
	}
	d.device = *handle
	queue := put[C.VkQueue](a, nil)
	C.vkGetDeviceQueue(d.device, C.uint32_t(p.family), 0, queue)
	d.queue = *queue
	if err := check("vkCreateCommandPool", C.vkCreateCommandPool(d.device, put(a, C.VkCommandPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		flags: C.VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queueFamilyIndex: C.uint32_t(p.family),
	}), nil, &d.pool)); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close destroys the device, after all its objects.
func (d *Device) Close() {
	C.vkDestroyCommandPool(d.device, d.pool, nil)
	C.vkDestroyDevice(d.device, nil)
	d.scratch.free()
}

// Object is a handle that Destroy takes.
type Object interface{ destroy(C.VkDevice) }

// Destroy destroys objects that no pending command uses. Zero handles are fine.
func (d *Device) Destroy(objects ...Object) {
	for _, o := range objects {
		o.destroy(d.device)
	}
}

func (h Memory) destroy(d C.VkDevice)      { C.vkFreeMemory(d, C.VkDeviceMemory(h), nil) }
func (h Buffer) destroy(d C.VkDevice)      { C.vkDestroyBuffer(d, C.VkBuffer(h), nil) }
func (h Image) destroy(d C.VkDevice)       { C.vkDestroyImage(d, C.VkImage(h), nil) }
func (h ImageView) destroy(d C.VkDevice)   { C.vkDestroyImageView(d, C.VkImageView(h), nil) }
func (h Sampler) destroy(d C.VkDevice)     { C.vkDestroySampler(d, C.VkSampler(h), nil) }
func (h RenderPass) destroy(d C.VkDevice)  { C.vkDestroyRenderPass(d, C.VkRenderPass(h), nil) }
func (h Framebuffer) destroy(d C.VkDevice) { C.vkDestroyFramebuffer(d, C.VkFramebuffer(h), nil) }
func (h Pipeline) destroy(d C.VkDevice)    { C.vkDestroyPipeline(d, C.VkPipeline(h), nil) }
func (h SetLayout) destroy(d C.VkDevice) {
	C.vkDestroyDescriptorSetLayout(d, C.VkDescriptorSetLayout(h), nil)
}
func (h DescriptorPool) destroy(d C.VkDevice) {
	C.vkDestroyDescriptorPool(d, C.VkDescriptorPool(h), nil)
}
func (h PipelineLayout) destroy(d C.VkDevice) {
	C.vkDestroyPipelineLayout(d, C.VkPipelineLayout(h), nil)
}
func (h PipelineCache) destroy(d C.VkDevice) { C.vkDestroyPipelineCache(d, C.VkPipelineCache(h), nil) }

// Requirements are what a resource asks of its memory, in bytes.
type Requirements struct {
	Size, Alignment int
	// Types has bit n set if memory type n will do.
	Types uint32
}

func requirements(r *C.VkMemoryRequirements) Requirements {
	return Requirements{int(r.size), int(r.alignment), uint32(r.memoryTypeBits)}
}

// Allocate allocates memory of one type.
func (d *Device) Allocate(bytes, memoryType int) (Memory, error) {
	var h C.VkDeviceMemory
	err := check("vkAllocateMemory", C.vkAllocateMemory(d.device, put(d.scratch.reset(), C.VkMemoryAllocateInfo{
		sType: C.VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, allocationSize: C.VkDeviceSize(bytes), memoryTypeIndex: C.uint32_t(memoryType),
	}), nil, &h))
	return Memory(h), err
}

// Map maps the first bytes of m until it is destroyed.
func (d *Device) Map(m Memory, bytes int) ([]byte, error) {
	p := put[unsafe.Pointer](d.scratch.reset(), nil)
	if err := check("vkMapMemory", C.vkMapMemory(d.device, C.VkDeviceMemory(m), 0, C.VkDeviceSize(bytes), 0, p)); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(*p), bytes), nil
}

// CreateBuffer creates a buffer without memory.
func (d *Device) CreateBuffer(bytes int, usage BufferUsage) (Buffer, Requirements, error) {
	var h C.VkBuffer
	var r C.VkMemoryRequirements
	err := check("vkCreateBuffer", C.vkCreateBuffer(d.device, put(d.scratch.reset(), C.VkBufferCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, size: C.VkDeviceSize(bytes), usage: C.VkBufferUsageFlags(usage),
	}), nil, &h))
	if err == nil {
		C.vkGetBufferMemoryRequirements(d.device, h, &r)
	}
	return Buffer(h), requirements(&r), err
}

// BindBuffer gives a buffer its memory.
func (d *Device) BindBuffer(b Buffer, m Memory, offset int) error {
	return check("vkBindBufferMemory", C.vkBindBufferMemory(d.device, C.VkBuffer(b), C.VkDeviceMemory(m), C.VkDeviceSize(offset)))
}

// ImageInfo describes a 2D image with optimal tiling.
type ImageInfo struct {
	Width, Height   int
	Levels, Samples int
	// Layers, unless 0, makes it an array.
	Layers int
	Format Format
	Usage  ImageUsage
}

// CreateImage creates an image without memory.
func (d *Device) CreateImage(info ImageInfo) (Image, Requirements, error) {
	var h C.VkImage
	var r C.VkMemoryRequirements
	err := check("vkCreateImage", C.vkCreateImage(d.device, put(d.scratch.reset(), C.VkImageCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, imageType: C.VK_IMAGE_TYPE_2D, format: C.VkFormat(info.Format),
		extent:    C.VkExtent3D{C.uint32_t(info.Width), C.uint32_t(info.Height), 1},
		mipLevels: C.uint32_t(info.Levels), arrayLayers: C.uint32_t(max(info.Layers, 1)),
		samples: C.VkSampleCountFlagBits(info.Samples), usage: C.VkImageUsageFlags(info.Usage),
	}), nil, &h))
	if err == nil {
		C.vkGetImageMemoryRequirements(d.device, h, &r)
	}
	return Image(h), requirements(&r), err
}

// BindImage gives an image its memory.
func (d *Device) BindImage(i Image, m Memory, offset int) error {
	return check("vkBindImageMemory", C.vkBindImageMemory(d.device, C.VkImage(i), C.VkDeviceMemory(m), C.VkDeviceSize(offset)))
}

// levelRange covers every layer of some levels.
func levelRange(f Format, first, count int) C.VkImageSubresourceRange {
	return C.VkImageSubresourceRange{f.aspect(), C.uint32_t(first), C.uint32_t(count), 0, C.VK_REMAINING_ARRAY_LAYERS}
}

// Part is one layer of one level of an image.
type Part struct{ Level, Layer int }

// CreateImageView creates a view of a part of an image, or of all of it if that is nil.
func (d *Device) CreateImageView(i Image, info ImageInfo, part *Part) (ImageView, error) {
	c := put(d.scratch.reset(), C.VkImageViewCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, image: C.VkImage(i), viewType: C.VK_IMAGE_VIEW_TYPE_2D,
		format: C.VkFormat(info.Format), subresourceRange: levelRange(info.Format, 0, max(info.Levels, 1)),
	})
	if part != nil {
		c.subresourceRange = C.VkImageSubresourceRange{info.Format.aspect(), C.uint32_t(part.Level), 1, C.uint32_t(part.Layer), 1}
	} else if info.Layers > 0 {
		c.viewType = C.VK_IMAGE_VIEW_TYPE_2D_ARRAY
	}
	var h C.VkImageView
	err := check("vkCreateImageView", C.vkCreateImageView(d.device, c, nil, &h))
	return ImageView(h), err
}

// SamplerInfo describes a sampler. The zero value is nearest, without mipmaps.
type SamplerInfo struct {
	LinearMag, LinearMin bool
	Mipmaps, LinearMip   bool
	U, V                 Address
	// Anisotropy is the most samples along a slanted pixel, if over 1. The device may take fewer.
	Anisotropy int
}

// CreateSampler creates a sampler.
func (d *Device) CreateSampler(info SamplerInfo) (Sampler, error) {
	// In each of the three filter enums, nearest is 0 and linear is 1.
	c := put(d.scratch.reset(), C.VkSamplerCreateInfo{
		sType:     C.VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
		magFilter: C.VkFilter(truth(info.LinearMag)), minFilter: C.VkFilter(truth(info.LinearMin)),
		mipmapMode:   C.VkSamplerMipmapMode(truth(info.LinearMip)),
		addressModeU: C.VkSamplerAddressMode(info.U), addressModeV: C.VkSamplerAddressMode(info.V),
	})
	if info.Mipmaps {
		c.maxLod = 1000 // VK_LOD_CLAMP_NONE
	} else if info.LinearMag != info.LinearMin {
		c.maxLod = 0.25 // level 0 only, yet minified and magnified are told apart
	}
	if n := min(info.Anisotropy, d.maxAnisotropy); n > 1 {
		c.anisotropyEnable, c.maxAnisotropy = C.VK_TRUE, C.float(n)
	}
	var h C.VkSampler
	err := check("vkCreateSampler", C.vkCreateSampler(d.device, c, nil, &h))
	return Sampler(h), err
}
