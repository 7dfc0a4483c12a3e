package vk

// #include "binding.h"
import "C"

// CreateSetLayout creates a layout whose binding n has types[n], for the vertex
// and fragment stages.
func (d *Device) CreateSetLayout(types []DescriptorType) (SetLayout, error) {
	a := d.scratch.reset()
	bindings := array[C.VkDescriptorSetLayoutBinding](a, len(types))
	for i, t := range types {
		bindings[i] = C.VkDescriptorSetLayoutBinding{
			binding: C.uint32_t(i), descriptorType: C.VkDescriptorType(t), descriptorCount: 1,
			stageFlags: C.VK_SHADER_STAGE_VERTEX_BIT | C.VK_SHADER_STAGE_FRAGMENT_BIT,
		}
	}
	var h C.VkDescriptorSetLayout
	err := check("vkCreateDescriptorSetLayout", C.vkCreateDescriptorSetLayout(d.device, put(a, C.VkDescriptorSetLayoutCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, bindingCount: size(bindings), pBindings: first(bindings),
	}), nil, &h))
	return SetLayout(h), err
}

// CreateSets creates a pool and the n sets that fill it. The layout was made
// from types.
func (d *Device) CreateSets(layout SetLayout, types []DescriptorType, n int) (DescriptorPool, []DescriptorSet, error) {
	a := d.scratch.reset()
	sizes := array[C.VkDescriptorPoolSize](a, len(types))
	for i, t := range types {
		sizes[i] = C.VkDescriptorPoolSize{C.VkDescriptorType(t), C.uint32_t(n)}
	}
	var pool C.VkDescriptorPool
	if err := check("vkCreateDescriptorPool", C.vkCreateDescriptorPool(d.device, put(a, C.VkDescriptorPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, maxSets: C.uint32_t(n), poolSizeCount: size(sizes), pPoolSizes: first(sizes),
	}), nil, &pool)); err != nil {
		return 0, nil, err
	}
	layouts := array[C.VkDescriptorSetLayout](a, n)
	for i := range layouts {
		layouts[i] = C.VkDescriptorSetLayout(layout)
	}
	sets := make([]DescriptorSet, n)
	if err := check("vkAllocateDescriptorSets", C.vkAllocateDescriptorSets(d.device, put(a, C.VkDescriptorSetAllocateInfo{
		sType: C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, descriptorPool: pool, descriptorSetCount: size(sets), pSetLayouts: first(layouts),
	}), (*C.VkDescriptorSet)(first(sets)))); err != nil {
		d.Destroy(DescriptorPool(pool))
		return 0, nil, err
	}
	return DescriptorPool(pool), sets, nil
}

// Descriptor is a texture, or a range of a buffer in bytes.
type Descriptor struct {
	View         ImageView
	Sampler      Sampler
	Buffer       Buffer
	Offset, Size int
}

// WriteSet points binding n, of types[n], at descriptors[n]. It leaves the
// bindings of zero descriptors alone.
func (d *Device) WriteSet(set DescriptorSet, types []DescriptorType, descriptors []Descriptor) {
	a := d.scratch.reset()
	writes := array[C.VkWriteDescriptorSet](a, len(descriptors))[:0]
	for i, x := range descriptors {
		if x == (Descriptor{}) {
			continue
		}
		writes = append(writes, C.VkWriteDescriptorSet{
			sType: C.VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, dstSet: C.VkDescriptorSet(set),
			dstBinding: C.uint32_t(i), descriptorCount: 1, descriptorType: C.VkDescriptorType(types[i]),
			pImageInfo:  put(a, C.VkDescriptorImageInfo{sampler: C.VkSampler(x.Sampler), imageView: C.VkImageView(x.View), imageLayout: Sampled.layout}),
			pBufferInfo: put(a, C.VkDescriptorBufferInfo{C.VkBuffer(x.Buffer), C.VkDeviceSize(x.Offset), C.VkDeviceSize(x.Size)}),
		})
	}
	C.vkUpdateDescriptorSets(d.device, size(writes), first(writes), 0, nil)
}
