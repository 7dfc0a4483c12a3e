package vk

// #include "binding.h"
import "C"

// Handles of device objects. Zero is none.
type (
	Memory         C.VkDeviceMemory
	Buffer         C.VkBuffer
	Image          C.VkImage
	ImageView      C.VkImageView
	Sampler        C.VkSampler
	RenderPass     C.VkRenderPass
	Framebuffer    C.VkFramebuffer
	SetLayout      C.VkDescriptorSetLayout
	DescriptorPool C.VkDescriptorPool
	DescriptorSet  C.VkDescriptorSet
	PipelineLayout C.VkPipelineLayout
	PipelineCache  C.VkPipelineCache
	Pipeline       C.VkPipeline
)

// Format is a VkFormat.
type Format uint32

// The formats in use. Vulkan requires support for each in the way it is used,
// but for D32F, which PhysicalDevice reports.
const (
	R8        Format = C.VK_FORMAT_R8_UNORM
	RGBA8     Format = C.VK_FORMAT_R8G8B8A8_UNORM
	RGBA8SRGB Format = C.VK_FORMAT_R8G8B8A8_SRGB
	RGBA16F   Format = C.VK_FORMAT_R16G16B16A16_SFLOAT
	R32F      Format = C.VK_FORMAT_R32_SFLOAT
	RG32F     Format = C.VK_FORMAT_R32G32_SFLOAT
	RGB32F    Format = C.VK_FORMAT_R32G32B32_SFLOAT
	RGBA32F   Format = C.VK_FORMAT_R32G32B32A32_SFLOAT
	R32U      Format = C.VK_FORMAT_R32_UINT
	RGBA32U   Format = C.VK_FORMAT_R32G32B32A32_UINT
	D32F      Format = C.VK_FORMAT_D32_SFLOAT
)

// TexelBytes returns the size of one sample.
func (f Format) TexelBytes() int {
	switch f {
	case R8:
		return 1
	case RGBA16F, RG32F:
		return 8
	case RGB32F:
		return 12
	case RGBA32F, RGBA32U:
		return 16
	}
	return 4
}

func (f Format) aspect() C.VkImageAspectFlags {
	if f == D32F {
		return C.VK_IMAGE_ASPECT_DEPTH_BIT
	}
	return C.VK_IMAGE_ASPECT_COLOR_BIT
}

// MemoryFlags are VkMemoryPropertyFlags.
type MemoryFlags uint32

// The memory properties.
const (
	DeviceLocal  MemoryFlags = C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	HostVisible  MemoryFlags = C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
	HostCoherent MemoryFlags = C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
	HostCached   MemoryFlags = C.VK_MEMORY_PROPERTY_HOST_CACHED_BIT
)

// BufferUsage is VkBufferUsageFlags.
type BufferUsage uint32

// The uses of a buffer.
const (
	BufferSource  BufferUsage = C.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
	BufferTarget  BufferUsage = C.VK_BUFFER_USAGE_TRANSFER_DST_BIT
	BufferUniform BufferUsage = C.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
	BufferStorage BufferUsage = C.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
	BufferIndex   BufferUsage = C.VK_BUFFER_USAGE_INDEX_BUFFER_BIT
	BufferVertex  BufferUsage = C.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
)

// ImageUsage is VkImageUsageFlags.
type ImageUsage uint32

// The uses of an image.
const (
	ImageSource  ImageUsage = C.VK_IMAGE_USAGE_TRANSFER_SRC_BIT
	ImageTarget  ImageUsage = C.VK_IMAGE_USAGE_TRANSFER_DST_BIT
	ImageSampled ImageUsage = C.VK_IMAGE_USAGE_SAMPLED_BIT
	ImageColor   ImageUsage = C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
	ImageDepth   ImageUsage = C.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
)

// Access is one way to touch a resource: when, how and in which layout. The
// zero value is that of a resource that nothing has touched.
type Access struct {
	stages C.VkPipelineStageFlags
	access C.VkAccessFlags
	layout C.VkImageLayout
	Writes bool
}

// The accesses.
var (
	CopyRead  = Access{C.VK_PIPELINE_STAGE_TRANSFER_BIT, C.VK_ACCESS_TRANSFER_READ_BIT, C.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, false}
	CopyWrite = Access{C.VK_PIPELINE_STAGE_TRANSFER_BIT, C.VK_ACCESS_TRANSFER_WRITE_BIT, C.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, true}
	HostRead  = Access{stages: C.VK_PIPELINE_STAGE_HOST_BIT, access: C.VK_ACCESS_HOST_READ_BIT}
	Sampled   = Access{C.VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, C.VK_ACCESS_SHADER_READ_BIT, C.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, false}

	GeometryRead = Access{
		stages: C.VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | C.VK_PIPELINE_STAGE_VERTEX_SHADER_BIT,
		access: C.VK_ACCESS_INDEX_READ_BIT | C.VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | C.VK_ACCESS_SHADER_READ_BIT,
	}
	ColorAttachment = Access{
		C.VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
		C.VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | C.VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
		C.VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, true,
	}
	DepthAttachment = Access{
		C.VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | C.VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
		C.VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | C.VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
		C.VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, true,
	}
)

// DescriptorType is a VkDescriptorType.
type DescriptorType uint32

// The descriptor types.
const (
	SampledTexture DescriptorType = C.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
	Uniform        DescriptorType = C.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
	DynamicUniform DescriptorType = C.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
	Storage        DescriptorType = C.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
)

// Address is a VkSamplerAddressMode.
type Address uint32

// The address modes.
const (
	Repeat Address = C.VK_SAMPLER_ADDRESS_MODE_REPEAT
	Mirror Address = C.VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
	Clamp  Address = C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
)

// Topology is a VkPrimitiveTopology.
type Topology uint32

// The topologies.
const (
	Points    Topology = C.VK_PRIMITIVE_TOPOLOGY_POINT_LIST
	Lines     Topology = C.VK_PRIMITIVE_TOPOLOGY_LINE_LIST
	Triangles Topology = C.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
)
