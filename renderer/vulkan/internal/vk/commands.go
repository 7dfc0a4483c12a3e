package vk

// #include "binding.h"
import "C"

import (
	"image"
	"time"
	"unsafe"
)

// Commands is a command buffer with the fence of its last submission.
type Commands struct {
	d       *Device
	buffer  C.VkCommandBuffer
	fence   *C.VkFence // in C memory
	queued  bool       // the fence belongs to a submission that the queue took
	scratch arena
}

// NewCommands creates an idle command buffer.
func (d *Device) NewCommands() (*Commands, error) {
	a := d.scratch.reset()
	buffer := put[C.VkCommandBuffer](a, nil)
	if err := check("vkAllocateCommandBuffers", C.vkAllocateCommandBuffers(d.device, put(a, C.VkCommandBufferAllocateInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, commandPool: d.pool, commandBufferCount: 1,
	}), buffer)); err != nil {
		return nil, err
	}
	c := &Commands{d: d, buffer: *buffer, fence: (*C.VkFence)(C.malloc(8))}
	if err := check("vkCreateFence", C.vkCreateFence(d.device, put(a, C.VkFenceCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
	}), nil, c.fence)); err != nil {
		C.free(unsafe.Pointer(c.fence))
		return nil, err
	}
	return c, nil
}

// destroy leaves the buffer itself to the device's pool.
func (c *Commands) destroy(d C.VkDevice) {
	C.vkDestroyFence(d, *c.fence, nil)
	C.free(unsafe.Pointer(c.fence))
	c.scratch.free()
}

// Begin starts recording anew. The last submission must be done.
func (c *Commands) Begin() error {
	if err := check("vkResetCommandBuffer", C.vkResetCommandBuffer(c.buffer, 0)); err != nil {
		return err
	}
	return check("vkBeginCommandBuffer", C.vkBeginCommandBuffer(c.buffer, put(c.scratch.reset(), C.VkCommandBufferBeginInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, flags: C.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	})))
}

// Submit ends the recording and queues it.
func (c *Commands) Submit() error { return c.SubmitBetween(0, 0) }

// SubmitBetween is Submit for commands that write no colour before one semaphore
// is signalled, and then signal the other. Both or neither are zero.
func (c *Commands) SubmitBetween(after, signal Semaphore) error {
	if err := check("vkEndCommandBuffer", C.vkEndCommandBuffer(c.buffer)); err != nil {
		return err
	}
	c.queued = false
	if err := check("vkResetFences", C.vkResetFences(c.d.device, 1, c.fence)); err != nil {
		return err
	}
	a := c.scratch.reset()
	info := put(a, C.VkSubmitInfo{sType: C.VK_STRUCTURE_TYPE_SUBMIT_INFO, commandBufferCount: 1, pCommandBuffers: put(a, c.buffer)})
	if after != 0 {
		info.waitSemaphoreCount, info.pWaitSemaphores, info.pWaitDstStageMask = 1, put(a, C.VkSemaphore(after)), put(a, Acquired.stages)
		info.signalSemaphoreCount, info.pSignalSemaphores = 1, put(a, C.VkSemaphore(signal))
	}
	err := check("vkQueueSubmit", C.vkQueueSubmit(c.d.queue, 1, info, *c.fence))
	c.queued = err == nil
	return err
}

// Wait waits for the last submission, unless that failed. Any goroutine may call it.
func (c *Commands) Wait(timeout time.Duration) error {
	if !c.queued {
		return nil
	}
	result := C.vkWaitForFences(c.d.device, 1, c.fence, C.VK_TRUE, C.uint64_t(timeout))
	if result == C.VK_TIMEOUT {
		return errStillRunning
	}
	return check("vkWaitForFences", result)
}

// errStillRunning is made once, so that a slow frame allocates no more than a quick one.
var errStillRunning = check("vkWaitForFences", C.VK_TIMEOUT)

// Invalidate lets the host see what the finished submission wrote to a range of
// mapped memory, in whole atoms. It is for the goroutine that waited.
func (c *Commands) Invalidate(m Memory, offset, bytes int) error {
	return check("vkInvalidateMappedMemoryRanges", C.vkInvalidateMappedMemoryRanges(c.d.device, 1, put(c.scratch.reset(), C.VkMappedMemoryRange{
		sType: C.VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, memory: C.VkDeviceMemory(m), offset: C.VkDeviceSize(offset), size: C.VkDeviceSize(bytes),
	})))
}

// ImageBarrier orders two accesses to some levels of an image, and changes their layout.
// Inlined into another package, it would put the barrier on the Go heap.
//
//go:noinline
func (c *Commands) ImageBarrier(image Image, f Format, firstLevel, levels int, from, to Access) {
	C.vkCmdPipelineBarrier(c.buffer, max(from.stages, C.VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT), to.stages, 0, 0, nil, 0, nil,
		1, put(c.scratch.reset(), C.VkImageMemoryBarrier{
			sType: C.VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, srcAccessMask: from.access, dstAccessMask: to.access,
			oldLayout: from.layout, newLayout: to.layout,
			srcQueueFamilyIndex: C.VK_QUEUE_FAMILY_IGNORED, dstQueueFamilyIndex: C.VK_QUEUE_FAMILY_IGNORED,
			image: C.VkImage(image), subresourceRange: levelRange(f, firstLevel, levels),
		}))
}

// MemoryBarrier orders two accesses to buffers.
//
//go:noinline
func (c *Commands) MemoryBarrier(from, to Access) {
	C.vkCmdPipelineBarrier(c.buffer, from.stages, to.stages, 0, 1, put(c.scratch.reset(), C.VkMemoryBarrier{
		sType: C.VK_STRUCTURE_TYPE_MEMORY_BARRIER, srcAccessMask: from.access, dstAccessMask: to.access,
	}), 0, nil, 0, nil)
}

// CopyBuffer copies bytes.
func (c *Commands) CopyBuffer(from Buffer, fromOffset int, to Buffer, toOffset, bytes int) {
	C.vkCmdCopyBuffer(c.buffer, C.VkBuffer(from), C.VkBuffer(to), 1,
		put(c.scratch.reset(), C.VkBufferCopy{C.VkDeviceSize(fromOffset), C.VkDeviceSize(toOffset), C.VkDeviceSize(bytes)}))
}

// Rows is a band of whole rows of a colour image, tightly packed in a buffer
// from Offset bytes.
type Rows struct {
	Offset, Level     int
	Top, Count, Width int
}

func (c *Commands) region(r Rows) *C.VkBufferImageCopy {
	return put(c.scratch.reset(), C.VkBufferImageCopy{
		bufferOffset:     C.VkDeviceSize(r.Offset),
		imageSubresource: C.VkImageSubresourceLayers{C.VK_IMAGE_ASPECT_COLOR_BIT, C.uint32_t(r.Level), 0, 1},
		imageOffset:      C.VkOffset3D{y: C.int32_t(r.Top)},
		imageExtent:      C.VkExtent3D{C.uint32_t(r.Width), C.uint32_t(r.Count), 1},
	})
}

// CopyToImage fills rows of an image that is ready for CopyWrite.
func (c *Commands) CopyToImage(from Buffer, to Image, r Rows) {
	C.vkCmdCopyBufferToImage(c.buffer, C.VkBuffer(from), C.VkImage(to), CopyWrite.layout, 1, c.region(r))
}

// CopyFromImage reads rows of an image that is ready for CopyRead.
func (c *Commands) CopyFromImage(from Image, to Buffer, r Rows) {
	C.vkCmdCopyImageToBuffer(c.buffer, C.VkImage(from), CopyRead.layout, C.VkBuffer(to), 1, c.region(r))
}

// Shrink fills a level of an image, ready for CopyWrite, from the one before, ready for CopyRead.
func (c *Commands) Shrink(image Image, info ImageInfo, level int) {
	part := func(level int) (C.VkImageSubresourceLayers, [2]C.VkOffset3D) {
		return C.VkImageSubresourceLayers{C.VK_IMAGE_ASPECT_COLOR_BIT, C.uint32_t(level), 0, 1},
			[2]C.VkOffset3D{1: {C.int32_t(max(info.Width>>level, 1)), C.int32_t(max(info.Height>>level, 1)), 1}}
	}
	blit := put(c.scratch.reset(), C.VkImageBlit{})
	blit.srcSubresource, blit.srcOffsets = part(level - 1)
	blit.dstSubresource, blit.dstOffsets = part(level)
	C.vkCmdBlitImage(c.buffer, C.VkImage(image), CopyRead.layout, C.VkImage(image), CopyWrite.layout, 1, blit, C.VK_FILTER_LINEAR)
}

// Extents says which texels a pass touches.
type Extents struct {
	// Width and Height are those of the viewport.
	Width, Height int
	// Within, unless empty, bounds the draws, and with Cropped the clears and the resolve too.
	Within  image.Rectangle
	Cropped bool
}

// BeginPass begins a pass, with clip space's y up.
// There is one clear value for each image.
func (c *Commands) BeginPass(pass RenderPass, target Framebuffer, e Extents, clears [][4]float32) {
	a := c.scratch.reset()
	area := C.VkRect2D{extent: C.VkExtent2D{C.uint32_t(e.Width), C.uint32_t(e.Height)}}
	scissor := area
	if w := e.Within; !w.Empty() {
		scissor = C.VkRect2D{C.VkOffset2D{C.int32_t(w.Min.X), C.int32_t(w.Min.Y)}, C.VkExtent2D{C.uint32_t(w.Dx()), C.uint32_t(w.Dy())}}
	}
	if e.Cropped {
		area = scissor
	}
	C.vkCmdBeginRenderPass(c.buffer, put(a, C.VkRenderPassBeginInfo{
		sType: C.VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, renderPass: C.VkRenderPass(pass), framebuffer: C.VkFramebuffer(target),
		renderArea: area, clearValueCount: size(clears), pClearValues: (*C.VkClearValue)(unsafe.Pointer(put(a, clears...))),
	}), C.VK_SUBPASS_CONTENTS_INLINE)
	C.vkCmdSetViewport(c.buffer, 0, 1, put(a, C.VkViewport{y: C.float(e.Height), width: C.float(e.Width), height: -C.float(e.Height), maxDepth: 1}))
	C.vkCmdSetScissor(c.buffer, 0, 1, put(a, scissor))
}

// EndPass ends the pass.
func (c *Commands) EndPass() { C.vkCmdEndRenderPass(c.buffer) }

// BindPipeline binds a graphics pipeline.
func (c *Commands) BindPipeline(p Pipeline) {
	C.vkCmdBindPipeline(c.buffer, C.VK_PIPELINE_BIND_POINT_GRAPHICS, C.VkPipeline(p))
}

// BindSet binds a descriptor set, with the offsets of its dynamic buffers.
func (c *Commands) BindSet(layout PipelineLayout, index int, set DescriptorSet, offsets ...uint32) {
	a := c.scratch.reset()
	C.vkCmdBindDescriptorSets(c.buffer, C.VK_PIPELINE_BIND_POINT_GRAPHICS, C.VkPipelineLayout(layout), C.uint32_t(index),
		1, put(a, C.VkDescriptorSet(set)), size(offsets), (*C.uint32_t)(put(a, offsets...)))
}

// BindVertices binds consecutive vertex bindings to offsets in one buffer.
func (c *Commands) BindVertices(firstBinding int, b Buffer, offsets ...int) {
	a := c.scratch.reset()
	buffers, at := array[C.VkBuffer](a, len(offsets)), array[C.VkDeviceSize](a, len(offsets))
	for i, offset := range offsets {
		buffers[i], at[i] = C.VkBuffer(b), C.VkDeviceSize(offset)
	}
	C.vkCmdBindVertexBuffers(c.buffer, C.uint32_t(firstBinding), size(buffers), first(buffers), first(at))
}

// BindIndices binds 32-bit indices.
func (c *Commands) BindIndices(b Buffer, offset int) {
	C.vkCmdBindIndexBuffer(c.buffer, C.VkBuffer(b), C.VkDeviceSize(offset), C.VK_INDEX_TYPE_UINT32)
}

// Draw draws vertices in order.
func (c *Commands) Draw(vertices, firstInstance, instances int) {
	C.vkCmdDraw(c.buffer, C.uint32_t(vertices), C.uint32_t(instances), 0, C.uint32_t(firstInstance))
}

// DrawIndexed draws a run of the bound indices.
func (c *Commands) DrawIndexed(first, indices, firstInstance, instances int) {
	C.vkCmdDrawIndexed(c.buffer, C.uint32_t(indices), C.uint32_t(instances), C.uint32_t(first), 0, C.uint32_t(firstInstance))
}
