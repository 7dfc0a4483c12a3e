// Swapchains, and the copy of each presented image.
#include "layer.h"

typedef struct {
	VkSwapchainCreateInfoKHR info; // its pointers are stale
	// The rest is made at the first copy.
	VkBuffer buffer;
	VkDeviceMemory memory;
	void *pixels;
	VkFence fence;
	VkCommandPool pool;
	VkCommandBuffer commands;
	uint32_t family;
} Swapchain;

#define TRY(call) do { VkResult tried = (call); if (tried < 0) return tried; } while (0)

// pixel_bytes is 0 for a format that pixels.go does not read.
static size_t pixel_bytes(VkFormat f) {
	if (f >= VK_FORMAT_R5G6B5_UNORM_PACK16 && f <= VK_FORMAT_A1R5G5B5_UNORM_PACK16) return 2;
	if (f >= VK_FORMAT_R8G8B8A8_UNORM && f <= VK_FORMAT_A2B10G10R10_SINT_PACK32) return 4;
	if (f >= VK_FORMAT_R16G16B16A16_UNORM && f <= VK_FORMAT_R16G16B16A16_SFLOAT) return 8;
	return 0;
}

static size_t image_bytes(const Swapchain *s) {
	return pixel_bytes(s->info.imageFormat) * s->info.imageExtent.width * s->info.imageExtent.height;
}

static void note_queue(VkDevice device, VkQueue queue, uint32_t family) {
	if (queue && !find(QUEUE, ID(queue))) *(uint32_t *)remember(QUEUE, ID(queue), ID(device_of(device)), sizeof family) = family;
}

void hook_GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
	device_of(device)->GetDeviceQueue(device, family, index, out);
	note_queue(device, *out, family);
}

void hook_GetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *out) {
	device_of(device)->GetDeviceQueue2(device, info, out);
	note_queue(device, *out, info->queueFamilyIndex);
}

VkResult hook_CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *asked, const VkAllocationCallbacks *allocator, VkSwapchainKHR *out) {
	Device *d = device_of(device);
	VkSwapchainCreateInfoKHR info = *asked;
	VkSurfaceCapabilitiesKHR can;
	if (!settings.times_only && d->instance->GetPhysicalDeviceSurfaceCapabilitiesKHR(d->physical, info.surface, &can) == VK_SUCCESS)
		info.imageUsage |= can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
	TRY(d->CreateSwapchainKHR(device, &info, allocator, out));
	Swapchain *s = remember(SWAPCHAIN, ID(*out), ID(d), sizeof *s);
	s->info = info;
	return VK_SUCCESS;
}

void hook_DestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator) {
	Device *d = device_of(device);
	Swapchain *s = find(SWAPCHAIN, ID(swapchain));
	if (s) {
		d->DestroyCommandPool(device, s->pool, NULL);
		d->DestroyFence(device, s->fence, NULL);
		d->DestroyBuffer(device, s->buffer, NULL);
		d->FreeMemory(device, s->memory, NULL);
		forget(SWAPCHAIN, ID(swapchain));
	}
	d->DestroySwapchainKHR(device, swapchain, allocator);
}

static VkResult make_buffer(Device *d, Swapchain *s) {
	VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = image_bytes(s), .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
	TRY(d->CreateBuffer(d->handle, &buffer, NULL, &s->buffer));
	VkMemoryRequirements needs;
	VkPhysicalDeviceMemoryProperties has;
	d->GetBufferMemoryRequirements(d->handle, s->buffer, &needs);
	d->instance->GetPhysicalDeviceMemoryProperties(d->physical, &has);
	VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = ~0u};
	const VkFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	EACH(has.memoryTypeCount) {
		VkFlags flags = has.memoryTypes[i].propertyFlags;
		if (!(needs.memoryTypeBits >> i & 1) || (flags & mappable) != mappable) continue;
		bool cached = flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
		if (cached || memory.memoryTypeIndex == ~0u) memory.memoryTypeIndex = i;
		if (cached) break;
	}
	TRY(d->AllocateMemory(d->handle, &memory, NULL, &s->memory));
	TRY(d->BindBufferMemory(d->handle, s->buffer, s->memory, 0));
	TRY(d->CreateFence(d->handle, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &s->fence));
	return d->MapMemory(d->handle, s->memory, 0, VK_WHOLE_SIZE, 0, &s->pixels);
}

static VkResult make_commands(Device *d, Swapchain *s, uint32_t family) {
	d->DestroyCommandPool(d->handle, s->pool, NULL);
	s->pool = VK_NULL_HANDLE;
	s->family = family;
	TRY(d->CreateCommandPool(d->handle, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family}, NULL, &s->pool));
	VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = s->pool, .commandBufferCount = 1};
	TRY(d->AllocateCommandBuffers(d->handle, &one, &s->commands));
	return d->adopt(d->handle, s->commands);
}

static VkResult record_copy(Device *d, Swapchain *s, VkImage image) {
	TRY(d->ResetCommandPool(d->handle, s->pool, 0));
	TRY(d->BeginCommandBuffer(s->commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
	VkImageMemoryBarrier turn = {
		VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_TRANSFER_READ_BIT,
		VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED,
		image, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
	};
	d->CmdPipelineBarrier(s->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &turn);
	VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {s->info.imageExtent.width, s->info.imageExtent.height, 1}};
	d->CmdCopyImageToBuffer(s->commands, image, turn.newLayout, s->buffer, 1, &all);
	turn.oldLayout = turn.newLayout;
	turn.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
	turn.srcAccessMask = turn.dstAccessMask = 0;
	VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
	d->CmdPipelineBarrier(s->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &to_host, 0, NULL, 1, &turn);
	return d->EndCommandBuffer(s->commands);
}

// read_back fills s->pixels. It waits for the present's semaphores, and so takes them from it.
static VkResult read_back(Device *d, Swapchain *s, VkQueue queue, VkPresentInfoKHR *present) {
	uint32_t *family = find(QUEUE, ID(queue)), count = present->pImageIndices[0] + 1;
	if (!family || !(s->info.imageUsage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT)) return VK_ERROR_FEATURE_NOT_PRESENT;
	if (!image_bytes(s)) return VK_ERROR_FORMAT_NOT_SUPPORTED;
	if (!s->pixels) TRY(make_buffer(d, s));
	if (!s->pool || s->family != *family) TRY(make_commands(d, s, *family));
	TRY(d->GetSwapchainImagesKHR(d->handle, present->pSwapchains[0], &count, NULL));
	if (present->pImageIndices[0] >= count) return VK_ERROR_UNKNOWN;
	VkImage images[count];
	TRY(d->GetSwapchainImagesKHR(d->handle, present->pSwapchains[0], &count, images));
	TRY(record_copy(d, s, images[present->pImageIndices[0]]));

	VkPipelineStageFlags stages[present->waitSemaphoreCount + 1];
	EACH(present->waitSemaphoreCount) stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, present->waitSemaphoreCount, present->pWaitSemaphores, stages, 1, &s->commands, 0, NULL};
	TRY(d->QueueSubmit(queue, 1, &submit, s->fence));
	present->waitSemaphoreCount = 0;
	TRY(d->WaitForFences(d->handle, 1, &s->fence, VK_TRUE, UINT64_MAX));
	return d->ResetFences(d->handle, 1, &s->fence);
}

// The clocks at the end of the frame before. The lock of begin_send guards them.
static uint64_t since_cpu, since_wall;

__attribute__((constructor)) static void start_clocks(void) { since_wall = real_ns(CLOCK_MONOTONIC); }

VkResult hook_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *asked) {
	Device *d = device_of(queue);
	Swapchain *s = asked->swapchainCount ? find(SWAPCHAIN, ID(asked->pSwapchains[0])) : NULL;
	if (!s) return d->QueuePresentKHR(queue, asked);
	VkPresentInfoKHR present = *asked;
	bool take = taking();
	VkResult copied = take ? read_back(d, s, queue, &present) : VK_SUCCESS;
	VkResult result = d->QueuePresentKHR(queue, &present);

	Log *log = begin_send();
	uint64_t cpu = real_ns(CLOCK_PROCESS_CPUTIME_ID), wall = real_ns(CLOCK_MONOTONIC), own = real_ns(CLOCK_THREAD_CPUTIME_ID);
	if (take && copied == VK_SUCCESS) send_pixels(s->pixels, image_bytes(s));
	put(log, "present", (uint64_t[]){ID(d), cpu > since_cpu ? cpu - since_cpu : 0, wall - since_wall}, 3 * sizeof(uint64_t),
		WORDS(copied, s->info.imageExtent.width, s->info.imageExtent.height, s->info.imageFormat, s->info.imageColorSpace,
			s->info.compositeAlpha, s->info.imageArrayLayers, present.swapchainCount));
	since_cpu = cpu + real_ns(CLOCK_THREAD_CPUTIME_ID) - own;
	since_wall = real_ns(CLOCK_MONOTONIC);
	uint64_t done = ++presents;
	// A skipped frame is reported now and then, as a sign of life.
	static uint64_t reported;
	bool report = done >= settings.skip || wall - reported > 100000000;
	if (report) reported = wall;
	end_send(report);
	if (settings.connected && done == settings.skip + settings.frames) await_end();
	return result;
}
