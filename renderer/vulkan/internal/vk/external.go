package vk

/*
#include "binding.h"

// The loader exports no extension's calls, so these take them from the device.
static VkResult hostPointerProperties(PFN_vkVoidFunction f, VkDevice d, void* p, VkMemoryHostPointerPropertiesEXT* out) {
	return ((PFN_vkGetMemoryHostPointerPropertiesEXT)f)(d, VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, p, out);
}

static VkResult memoryFd(PFN_vkVoidFunction f, VkDevice d, const VkMemoryGetFdInfoKHR* info, int* out) {
	return ((PFN_vkGetMemoryFdKHR)f)(d, info, out);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

const (
	hostExtension = "VK_EXT_external_memory_host"
	fdExtension   = "VK_KHR_external_memory_fd"

	hostHandle = C.VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT
	fdHandle   = C.VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT

	externalUsage = C.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | C.VK_BUFFER_USAGE_TRANSFER_DST_BIT
)

// externalExtensions lists those of the two that the device has.
func (p *PhysicalDevice) externalExtensions() (names []string) {
	var a arena
	defer a.free()
	all, _ := enumerate(&a, "", func(n *C.uint32_t, out *C.VkExtensionProperties) C.VkResult { // a failure offers none
		return C.vkEnumerateDeviceExtensionProperties(p.handle, nil, n, out)
	})
	for i := range all {
		if name := C.GoString(&all[i].extensionName[0]); name == hostExtension || name == fdExtension {
			names = append(names, name)
		}
	}
	return names
}

// properties fills one structure of the device's properties.
func (d *Device) properties(a *arena, out unsafe.Pointer) {
	C.vkGetPhysicalDeviceProperties2(d.handle, put(a, C.VkPhysicalDeviceProperties2{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, pNext: out}))
}

// UUIDs returns those of the device and its driver.
func (d *Device) UUIDs() (device, driver [16]byte) {
	a := d.scratch.reset()
	id := put(a, C.VkPhysicalDeviceIDProperties{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES})
	d.properties(a, unsafe.Pointer(id))
	return *(*[16]byte)(unsafe.Pointer(&id.deviceUUID)), *(*[16]byte)(unsafe.Pointer(&id.driverUUID))
}

// External is a buffer with memory of its own, which another process can see.
type External struct {
	Buffer Buffer
	Memory Memory
	// Bytes and MemoryType are the allocation's.
	Bytes, MemoryType int
	Dedicated         bool
}

// TypeChooser returns the index of a memory type whose bit is set in allowed, or -1.
type TypeChooser func(types []MemoryFlags, allowed uint32) int

// ImportHost makes a buffer of pages that are not Go's.
func (d *Device) ImportHost(pages []byte, choose TypeChooser) (External, error) {
	if !slices.Contains(d.extensions, hostExtension) {
		return External{}, errors.New("the device lacks " + hostExtension)
	}
	a, start := d.scratch.reset(), unsafe.Pointer(first(pages))
	limits := put(a, C.VkPhysicalDeviceExternalMemoryHostPropertiesEXT{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT})
	d.properties(a, unsafe.Pointer(limits))
	if unit := uintptr(limits.minImportedHostPointerAlignment); (uintptr(start)|uintptr(len(pages)))&(unit-1) != 0 {
		return External{}, fmt.Errorf("the device imports memory in units of %d bytes", unit)
	}
	const call = "vkGetMemoryHostPointerPropertiesEXT"
	host := put(a, C.VkMemoryHostPointerPropertiesEXT{sType: C.VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT})
	if err := check(call, C.hostPointerProperties(C.vkGetDeviceProcAddr(d.device, a.text(call)), d.device, start, host)); err != nil {
		return External{}, err
	}
	buffer, needs, err := d.externalBuffer(a, len(pages), hostHandle)
	if err != nil {
		return External{}, err
	}
	if needs.Size > len(pages) {
		d.Destroy(buffer)
		return External{}, fmt.Errorf("the device needs %d bytes for a buffer of %d", needs.Size, len(pages))
	}
	x := External{Buffer: buffer, Bytes: len(pages), MemoryType: choose(d.MemoryTypes, needs.Types&uint32(host.memoryTypeBits))}
	return d.back(a, x, unsafe.Pointer(put(a, C.VkImportMemoryHostPointerInfoEXT{
		sType: C.VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, handleType: hostHandle, pHostPointer: start,
	})))
}

// Export makes a buffer, and an opaque descriptor of its memory that the caller closes.
func (d *Device) Export(bytes int, choose TypeChooser) (x External, fd int, err error) {
	a := d.scratch.reset()
	offered := put(a, C.VkExternalBufferProperties{sType: C.VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES})
	C.vkGetPhysicalDeviceExternalBufferProperties(d.handle, put(a, C.VkPhysicalDeviceExternalBufferInfo{
		sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, usage: externalUsage, handleType: fdHandle,
	}), offered)
	features := offered.externalMemoryProperties.externalMemoryFeatures
	if !slices.Contains(d.extensions, fdExtension) || features&C.VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT == 0 {
		return x, -1, errors.New("the device exports no buffers through " + fdExtension)
	}
	buffer, needs, err := d.externalBuffer(a, bytes, fdHandle)
	if err != nil {
		return x, -1, err
	}
	x = External{
		Buffer: buffer, Bytes: needs.Size, MemoryType: choose(d.MemoryTypes, needs.Types),
		Dedicated: features&C.VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT != 0,
	}
	info := put(a, C.VkExportMemoryAllocateInfo{sType: C.VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, handleTypes: fdHandle})
	if x.Dedicated {
		info.pNext = unsafe.Pointer(put(a, C.VkMemoryDedicatedAllocateInfo{sType: C.VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, buffer: C.VkBuffer(buffer)}))
	}
	if x, err = d.back(a, x, unsafe.Pointer(info)); err != nil {
		return x, -1, err
	}
	const call = "vkGetMemoryFdKHR"
	out := put[C.int](a, -1)
	if err = check(call, C.memoryFd(C.vkGetDeviceProcAddr(d.device, a.text(call)), d.device, put(a, C.VkMemoryGetFdInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, memory: C.VkDeviceMemory(x.Memory), handleType: fdHandle,
	}), out)); err != nil {
		d.Destroy(x.Buffer, x.Memory)
		return External{}, -1, err
	}
	return x, int(*out), nil
}

func (d *Device) externalBuffer(a *arena, bytes int, handle C.VkExternalMemoryHandleTypeFlags) (Buffer, Requirements, error) {
	if bytes > d.MaxAllocationBytes {
		return 0, Requirements{}, fmt.Errorf("a buffer of %d bytes is past this device's limit of %d", bytes, d.MaxAllocationBytes)
	}
	var h C.VkBuffer
	var r C.VkMemoryRequirements
	err := check("vkCreateBuffer", C.vkCreateBuffer(d.device, put(a, C.VkBufferCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, size: C.VkDeviceSize(bytes), usage: externalUsage,
		pNext: unsafe.Pointer(put(a, C.VkExternalMemoryBufferCreateInfo{sType: C.VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, handleTypes: handle})),
	}), nil, &h))
	if err == nil {
		C.vkGetBufferMemoryRequirements(d.device, h, &r)
	}
	return Buffer(h), requirements(&r), err
}

// back gives x's buffer the memory that next describes, or else destroys it.
func (d *Device) back(a *arena, x External, next unsafe.Pointer) (External, error) {
	err := errors.New("the device has no memory type that suits a shared buffer")
	if x.MemoryType >= 0 {
		var h C.VkDeviceMemory
		if err = check("vkAllocateMemory", C.vkAllocateMemory(d.device, put(a, C.VkMemoryAllocateInfo{
			sType: C.VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, pNext: next,
			allocationSize: C.VkDeviceSize(x.Bytes), memoryTypeIndex: C.uint32_t(x.MemoryType),
		}), nil, &h)); err == nil {
			x.Memory = Memory(h)
			err = d.BindBuffer(x.Buffer, x.Memory, 0)
		}
	}
	if err != nil {
		d.Destroy(x.Buffer, x.Memory)
		return External{}, err
	}
	return x, nil
}

// HandOver releases bytes that a copy has written to the queues of other processes.
func (d *Device) HandOver(c *Commands, b Buffer, offset, bytes int) {
	C.vkCmdPipelineBarrier(c.buffer, CopyWrite.stages, C.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, nil, 1, put(d.scratch.reset(), C.VkBufferMemoryBarrier{
		sType: C.VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, srcAccessMask: CopyWrite.access,
		srcQueueFamilyIndex: C.uint32_t(d.family), dstQueueFamilyIndex: C.VK_QUEUE_FAMILY_EXTERNAL,
		buffer: C.VkBuffer(b), offset: C.VkDeviceSize(offset), size: C.VkDeviceSize(bytes),
	}), 0, nil)
}
