package vk

// #include "binding.h"
import "C"

import (
	"fmt"
	"log/slog"
	"runtime/cgo"
	"unsafe"
)

// ValidationLayer is the name of the Khronos validation layer.
const ValidationLayer = "VK_LAYER_KHRONOS_validation"

// Layers lists the installed instance layers.
func Layers() ([]string, error) {
	if err := openLoader(); err != nil {
		return nil, err
	}
	var a arena
	defer a.free()
	layers, err := enumerate(&a, "vkEnumerateInstanceLayerProperties", func(n *C.uint32_t, out *C.VkLayerProperties) C.VkResult {
		return C.vkEnumerateInstanceLayerProperties(n, out)
	})
	var names []string
	for i := range layers {
		names = append(names, C.GoString(&layers[i].layerName[0]))
	}
	return names, err
}

// Listener receives a validation warning or error, on any goroutine.
type Listener func(isError bool, id, text string)

//export goMessage
func goMessage(handle C.uintptr_t, isGeneral, isError C.int, id, text *C.char) {
	// These are about the machine, such as a driver that the loader passes over.
	if isGeneral != 0 {
		slog.Debug("vulkan", "id", C.GoString(id), "text", C.GoString(text))
		return
	}
	cgo.Handle(handle).Value().(Listener)(isError != 0, C.GoString(id), C.GoString(text))
}

// Instance is a VkInstance.
type Instance struct {
	handle    C.VkInstance
	messenger C.VkDebugUtilsMessengerEXT
	listener  cgo.Handle
}

// NewInstance creates a Vulkan 1.2 instance. A listener turns on validation,
// synchronization checks included.
func NewInstance(listen Listener, extensions ...string) (*Instance, error) {
	if err := openLoader(); err != nil {
		return nil, err
	}
	var a arena
	defer a.free()
	in := &Instance{}
	info := put(&a, C.VkInstanceCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		pApplicationInfo: put(&a, C.VkApplicationInfo{
			sType: C.VK_STRUCTURE_TYPE_APPLICATION_INFO, pEngineName: a.text("rendercap"), apiVersion: C.VK_API_VERSION_1_2,
		}),
	})
	messenger := put(&a, C.VkDebugUtilsMessengerCreateInfoEXT{})
	if listen != nil {
		in.listener = cgo.NewHandle(listen)
		C.describeMessenger(messenger, C.uintptr_t(in.listener))
		extensions = append([]string{"VK_EXT_debug_utils", "VK_EXT_validation_features"}, extensions...)
		info.enabledLayerCount, info.ppEnabledLayerNames = 1, a.texts([]string{ValidationLayer})
		info.pNext = unsafe.Pointer(put(&a, C.VkValidationFeaturesEXT{
			sType:                         C.VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
			pNext:                         unsafe.Pointer(messenger), // hears the instance's creation and destruction
			enabledValidationFeatureCount: 1,
			pEnabledValidationFeatures:    put[C.VkValidationFeatureEnableEXT](&a, C.VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT),
		}))
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = size(extensions), a.texts(extensions)
	handle := put[C.VkInstance](&a, nil)
	err := check("vkCreateInstance", C.vkCreateInstance(info, nil, handle))
	if err == nil {
		in.handle = *handle
	}
	if err == nil && listen != nil {
		err = check("vkCreateDebugUtilsMessengerEXT", C.createMessenger(in.handle, messenger, &in.messenger))
	}
	if err != nil {
		in.Destroy()
		return nil, err
	}
	return in, nil
}

// Destroy destroys the instance, after its devices.
func (in *Instance) Destroy() {
	if in.messenger != 0 {
		C.destroyMessenger(in.handle, in.messenger)
	}
	if in.handle != nil {
		C.vkDestroyInstance(in.handle, nil)
	}
	if in.listener != 0 {
		in.listener.Delete()
	}
}

// PhysicalDevice describes a VkPhysicalDevice.
type PhysicalDevice struct {
	Name, Type, Driver, API string
	// Lacks names what keeps the engine from using the device, if anything.
	Lacks string
	// CacheID changes with whatever makes a pipeline cache useless.
	CacheID         string
	MaxImageSide    int
	MaxStorageBytes int
	// MaxSamplers bounds the textures that one shader can read.
	MaxSamplers int
	// MaxAllocationBytes bounds one allocation, and so one buffer or image.
	MaxAllocationBytes int
	// AtomBytes is the unit in which mapped memory is invalidated: a power of two.
	AtomBytes   int
	MemoryTypes []MemoryFlags
	// HeapBytes holds the size of each memory type's heap.
	HeapBytes []int

	handle          C.VkPhysicalDevice
	family          int // of the graphics queue
	tickBits        int // of that queue's timestamps
	tickNanoseconds float64
	maxAnisotropy   int            // 0 without the feature
	surface         C.VkSurfaceKHR // to present to, if any
}

// Software reports whether the device is the host's processor.
func (p *PhysicalDevice) Software() bool { return p.Type == "cpu" }

// PhysicalDevices lists the devices.
func (in *Instance) PhysicalDevices() ([]*PhysicalDevice, error) {
	var a arena
	defer a.free()
	handles, err := enumerate(&a, "vkEnumeratePhysicalDevices", func(n *C.uint32_t, out *C.VkPhysicalDevice) C.VkResult {
		return C.vkEnumeratePhysicalDevices(in.handle, n, out)
	})
	if err != nil {
		return nil, err
	}
	var devices []*PhysicalDevice
	for _, h := range handles {
		devices = append(devices, describe(&a, h))
	}
	return devices, nil
}

func describe(a *arena, h C.VkPhysicalDevice) *PhysicalDevice {
	more := put(a, C.VkPhysicalDeviceMaintenance3Properties{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES})
	driver := put(a, C.VkPhysicalDeviceDriverProperties{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, pNext: unsafe.Pointer(more)})
	all := put(a, C.VkPhysicalDeviceProperties2{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, pNext: unsafe.Pointer(driver)})
	p := &all.properties
	C.vkGetPhysicalDeviceProperties(h, p)
	d := &PhysicalDevice{
		handle: h, family: -1,
		Name:            C.GoString(&p.deviceName[0]),
		Type:            [...]string{"other", "integrated", "discrete", "virtual", "cpu"}[p.deviceType%5],
		API:             fmt.Sprintf("%d.%d.%d", p.apiVersion>>22&0x7f, p.apiVersion>>12&0x3ff, p.apiVersion&0xfff),
		CacheID:         fmt.Sprintf("%x-%x-%x", p.vendorID, p.deviceID, C.GoBytes(unsafe.Pointer(&p.pipelineCacheUUID), C.VK_UUID_SIZE)),
		MaxImageSide:    int(min(p.limits.maxImageDimension2D, p.limits.maxFramebufferWidth, p.limits.maxFramebufferHeight)),
		MaxStorageBytes: int(p.limits.maxStorageBufferRange),
		MaxSamplers:     int(min(p.limits.maxPerStageDescriptorSamplers, p.limits.maxPerStageDescriptorSampledImages)),
		AtomBytes:       int(p.limits.nonCoherentAtomSize),
	}
	if p.apiVersion < C.VK_API_VERSION_1_2 {
		d.Lacks = "Vulkan 1.2"
		return d
	}
	C.vkGetPhysicalDeviceProperties2(h, all)
	// Offsets within a buffer are 32 bits wide in places, whatever the device allows.
	d.MaxAllocationBytes = int(min(more.maxMemoryAllocationSize, 1<<32-1))
	d.Driver = C.GoString(&driver.driverName[0])
	if version := C.GoString(&driver.driverInfo[0]); version != "" {
		d.Driver += " " + version
	}

	memory := put(a, C.VkPhysicalDeviceMemoryProperties{})
	C.vkGetPhysicalDeviceMemoryProperties(h, memory)
	for _, t := range memory.memoryTypes[:memory.memoryTypeCount] {
		d.MemoryTypes = append(d.MemoryTypes, MemoryFlags(t.propertyFlags))
		d.HeapBytes = append(d.HeapBytes, int(memory.memoryHeaps[t.heapIndex].size))
	}
	families, _ := enumerate(a, "", func(n *C.uint32_t, out *C.VkQueueFamilyProperties) C.VkResult {
		C.vkGetPhysicalDeviceQueueFamilyProperties(h, n, out)
		return C.VK_SUCCESS
	})
	for i, f := range families {
		if d.family < 0 && f.queueFlags&C.VK_QUEUE_GRAPHICS_BIT != 0 {
			d.family, d.tickBits, d.tickNanoseconds = i, int(f.timestampValidBits), float64(p.limits.timestampPeriod)
		}
	}
	features, depth := put(a, C.VkPhysicalDeviceFeatures{}), put(a, C.VkFormatProperties{})
	C.vkGetPhysicalDeviceFeatures(h, features)
	if features.samplerAnisotropy != 0 {
		d.maxAnisotropy = int(p.limits.maxSamplerAnisotropy)
	}
	C.vkGetPhysicalDeviceFormatProperties(h, C.VkFormat(D32F), depth)
	switch {
	case d.family < 0:
		d.Lacks = "a graphics queue"
	case features.independentBlend == 0 || features.fullDrawIndexUint32 == 0:
		d.Lacks = "independentBlend or fullDrawIndexUint32"
	case depth.optimalTilingFeatures&C.VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT == 0:
		d.Lacks = "a 32-bit float depth buffer"
	case p.limits.maxColorAttachments < 8:
		d.Lacks = "8 colour attachments"
	}
	return d
}
