package vk

// #include "binding.h"
import "C"

import (
	"errors"
	"math"
	"slices"
	"time"
	"unsafe"
)

// Handles for presenting. Zero is none.
type (
	Surface   C.VkSurfaceKHR
	Swapchain C.VkSwapchainKHR
	Semaphore C.VkSemaphore
)

// The accesses to a swapchain's image, before and after it is drawn.
var (
	Acquired  = Access{stages: C.VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT}
	Presented = Access{stages: C.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, layout: C.VK_IMAGE_LAYOUT_PRESENT_SRC_KHR}
)

// Handle returns the VkInstance, for a window library to make a surface with.
func (in *Instance) Handle() unsafe.Pointer { return unsafe.Pointer(in.handle) }

// DestroySurface destroys a surface, after its swapchain.
func (in *Instance) DestroySurface(s Surface) {
	C.vkDestroySurfaceKHR(in.handle, C.VkSurfaceKHR(s), nil)
}

// Aim makes the device one that is to present to s. If it cannot, Lacks says so.
func (p *PhysicalDevice) Aim(s Surface) {
	if p.Lacks != "" {
		return
	}
	var supported C.VkBool32
	r := C.vkGetPhysicalDeviceSurfaceSupportKHR(p.handle, C.uint32_t(p.family), C.VkSurfaceKHR(s), &supported)
	if r != C.VK_SUCCESS || supported == 0 {
		p.Lacks = "a way to present to this display"
	}
	p.surface = C.VkSurfaceKHR(s)
}

func (d *Device) surfaceLimits(a *arena) (*C.VkSurfaceCapabilitiesKHR, error) {
	c := put(a, C.VkSurfaceCapabilitiesKHR{})
	return c, check("vkGetPhysicalDeviceSurfaceCapabilitiesKHR", C.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(d.handle, d.surface, c))
}

// SurfaceSize returns the size, in pixels, that a swapchain must have now. That
// is the size given, if the surface leaves the choice to us.
func (d *Device) SurfaceSize(width, height int) (int, int, error) {
	c, err := d.surfaceLimits(d.scratch.reset())
	if c.currentExtent.width != math.MaxUint32 {
		return int(c.currentExtent.width), int(c.currentExtent.height), err
	}
	least, most := c.minImageExtent, c.maxImageExtent
	return min(max(width, int(least.width)), int(most.width)), min(max(height, int(least.height)), int(most.height)), err
}

// SurfaceFormat returns a format that stores what a shader writes, and shows it as sRGB.
func (d *Device) SurfaceFormat() (Format, error) {
	formats, err := enumerate(d.scratch.reset(), "vkGetPhysicalDeviceSurfaceFormatsKHR", func(n *C.uint32_t, out *C.VkSurfaceFormatKHR) C.VkResult {
		return C.vkGetPhysicalDeviceSurfaceFormatsKHR(d.handle, d.surface, n, out)
	})
	if err != nil {
		return 0, err
	}
	for _, f := range []C.VkFormat{C.VK_FORMAT_B8G8R8A8_UNORM, C.VK_FORMAT_R8G8B8A8_UNORM, C.VK_FORMAT_A2R10G10B10_UNORM_PACK32} {
		if slices.Contains(formats, C.VkSurfaceFormatKHR{f, C.VK_COLOR_SPACE_SRGB_NONLINEAR_KHR}) {
			return Format(f), nil
		}
	}
	return 0, errors.New("the display offers no UNORM format of 8 or 10 bits")
}

// presentMode falls back on waiting for the display, which every surface offers.
func (d *Device) presentMode(a *arena, vsync bool) (C.VkPresentModeKHR, error) {
	modes, err := enumerate(a, "vkGetPhysicalDeviceSurfacePresentModesKHR", func(n *C.uint32_t, out *C.VkPresentModeKHR) C.VkResult {
		return C.vkGetPhysicalDeviceSurfacePresentModesKHR(d.handle, d.surface, n, out)
	})
	for _, mode := range []C.VkPresentModeKHR{C.VK_PRESENT_MODE_MAILBOX_KHR, C.VK_PRESENT_MODE_IMMEDIATE_KHR} {
		if !vsync && slices.Contains(modes, mode) {
			return mode, err
		}
	}
	return C.VK_PRESENT_MODE_FIFO_KHR, err
}

// SwapchainInfo describes a swapchain. The size is in pixels.
type SwapchainInfo struct {
	Width, Height int
	Format        Format
	VSync         bool
}

// CreateSwapchain creates a swapchain in place of old, which the caller still destroys.
func (d *Device) CreateSwapchain(info SwapchainInfo, old Swapchain) (Swapchain, error) {
	a := d.scratch.reset()
	mode, err := d.presentMode(a, info.VSync)
	if err != nil {
		return 0, err
	}
	c, err := d.surfaceLimits(a)
	if err != nil {
		return 0, err
	}
	images := c.minImageCount + 1
	if c.maxImageCount > 0 {
		images = min(images, c.maxImageCount)
	}
	var h C.VkSwapchainKHR
	err = check("vkCreateSwapchainKHR", C.vkCreateSwapchainKHR(d.device, put(a, C.VkSwapchainCreateInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR, surface: d.surface, minImageCount: images,
		imageFormat: C.VkFormat(info.Format), imageColorSpace: C.VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
		imageExtent: C.VkExtent2D{C.uint32_t(info.Width), C.uint32_t(info.Height)}, imageArrayLayers: 1,
		imageUsage: C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, preTransform: c.currentTransform,
		// The lowest bit is opaque where that is offered; with an alpha of 1 any will do.
		compositeAlpha: C.VkCompositeAlphaFlagBitsKHR(c.supportedCompositeAlpha & -c.supportedCompositeAlpha),
		presentMode:    mode, clipped: C.VK_TRUE, oldSwapchain: C.VkSwapchainKHR(old),
	}), nil, &h))
	return Swapchain(h), err
}

// SwapchainImages returns the images, which belong to the swapchain.
func (d *Device) SwapchainImages(s Swapchain) ([]Image, error) {
	images, err := enumerate(d.scratch.reset(), "vkGetSwapchainImagesKHR", func(n *C.uint32_t, out *Image) C.VkResult {
		return C.vkGetSwapchainImagesKHR(d.device, C.VkSwapchainKHR(s), n, (*C.VkImage)(out))
	})
	return slices.Clone(images), err
}

// CreateSemaphore creates a binary semaphore.
func (d *Device) CreateSemaphore() (Semaphore, error) {
	var h C.VkSemaphore
	err := check("vkCreateSemaphore", C.vkCreateSemaphore(d.device, put(d.scratch.reset(), C.VkSemaphoreCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
	}), nil, &h))
	return Semaphore(h), err
}

// Acquire returns the index of the image to draw next, which is free once ready
// is signalled. After Suboptimal, too, there is an image.
func (d *Device) Acquire(s Swapchain, ready Semaphore, timeout time.Duration) (int, error) {
	var index C.uint32_t
	r := C.vkAcquireNextImageKHR(d.device, C.VkSwapchainKHR(s), C.uint64_t(timeout), C.VkSemaphore(ready), 0, &index)
	return int(index), check("vkAcquireNextImageKHR", r)
}

// Present shows an image once drawn is signalled.
func (d *Device) Present(s Swapchain, index int, drawn Semaphore) error {
	a := d.scratch.reset()
	return check("vkQueuePresentKHR", C.vkQueuePresentKHR(d.queue, put(a, C.VkPresentInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, waitSemaphoreCount: 1, pWaitSemaphores: put(a, C.VkSemaphore(drawn)),
		swapchainCount: 1, pSwapchains: put(a, C.VkSwapchainKHR(s)), pImageIndices: put(a, C.uint32_t(index)),
	})))
}

// Drain waits for the queue, presentation included.
func (d *Device) Drain() error { return check("vkQueueWaitIdle", C.vkQueueWaitIdle(d.queue)) }

func (h Swapchain) destroy(d C.VkDevice) { C.vkDestroySwapchainKHR(d, C.VkSwapchainKHR(h), nil) }
func (h Semaphore) destroy(d C.VkDevice) { C.vkDestroySemaphore(d, C.VkSemaphore(h), nil) }
