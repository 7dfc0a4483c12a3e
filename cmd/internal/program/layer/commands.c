// Command buffers, and their submission.
#include "layer.h"

static void add_commands(Log *log, VkCommandBuffer buffer) {
	Commands *c = find(COMMANDS, ID(buffer));
	if (!c) return;
	PUT_ID(log, "enter", 0);
	append(log, c->log.data, c->log.size);
	PUT_ID(log, "leave", 0);
}

#define SPREAD(...) __VA_ARGS__
// The next layer may lack a function for labels, which a program may call all the same.
#define COMMAND(name, parameters, arguments, ...) \
	void hook_##name(VkCommandBuffer buffer SPREAD parameters) { \
		Commands *commands = find(COMMANDS, ID(buffer)); \
		Device *device = commands ? commands->device : device_of(buffer); \
		if (commands && !settings.times_only) { \
			Log *log = &commands->log; \
			__VA_ARGS__; \
		} \
		if (device->name) device->name(buffer SPREAD arguments); \
	}
#include "commands.h"

VkResult hook_AllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out) {
	Device *d = device_of(device);
	VkResult result = d->AllocateCommandBuffers(device, info, out);
	EACH(result == VK_SUCCESS ? info->commandBufferCount : 0) {
		Commands *c = remember(COMMANDS, ID(out[i]), ID(info->commandPool) ^ ID(d), sizeof *c);
		c->device = d;
	}
	return result;
}

void hook_FreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t n, const VkCommandBuffer *buffers) {
	EACH(n) forget(COMMANDS, ID(buffers[i]));
	device_of(device)->FreeCommandBuffers(device, pool, n, buffers);
}

void hook_DestroyCommandPool(VkDevice device, VkCommandPool pool, const VkAllocationCallbacks *allocator) {
	Device *d = device_of(device);
	forget_children(COMMANDS, ID(pool) ^ ID(d));
	d->DestroyCommandPool(device, pool, allocator);
}

VkResult hook_BeginCommandBuffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo *info) {
	Commands *c = find(COMMANDS, ID(buffer));
	if (c) c->log.size = 0;
	return device_of(buffer)->BeginCommandBuffer(buffer, info);
}

static void submitted(VkQueue queue, VkCommandBuffer buffer) {
	Log *log = begin_send();
	PUT_ID(log, "queue", queue);
	add_commands(log, buffer);
	end_send(false);
}

VkResult hook_QueueSubmit(VkQueue queue, uint32_t n, const VkSubmitInfo *submits, VkFence fence) {
	EACH(taking() ? n : 0) {
		for (uint32_t j = 0; j < submits[i].commandBufferCount; j++) submitted(queue, submits[i].pCommandBuffers[j]);
	}
	return device_of(queue)->QueueSubmit(queue, n, submits, fence);
}

#define SUBMIT2(name) \
	VkResult hook_##name(VkQueue queue, uint32_t n, const VkSubmitInfo2 *submits, VkFence fence) { \
		EACH(taking() ? n : 0) { \
			for (uint32_t j = 0; j < submits[i].commandBufferInfoCount; j++) submitted(queue, submits[i].pCommandBufferInfos[j].commandBuffer); \
		} \
		return device_of(queue)->name(queue, n, submits, fence); \
	}
SUBMIT2(QueueSubmit2)
SUBMIT2(QueueSubmit2KHR)

static void tell(const char *name, uint64_t id, const char *text) {
	put_text(begin_send(), name, id, text);
	end_send(false);
}

void hook_QueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
	Device *d = device_of(queue);
	tell("queue label", ID(queue), label->pLabelName);
	if (d->QueueBeginDebugUtilsLabelEXT) d->QueueBeginDebugUtilsLabelEXT(queue, label);
}

void hook_QueueEndDebugUtilsLabelEXT(VkQueue queue) {
	Device *d = device_of(queue);
	tell("queue unlabel", ID(queue), NULL);
	if (d->QueueEndDebugUtilsLabelEXT) d->QueueEndDebugUtilsLabelEXT(queue);
}

VkResult hook_SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
	Device *d = device_of(device);
	if (info->objectType == VK_OBJECT_TYPE_PIPELINE) tell("name", info->objectHandle, info->pObjectName);
	return d->SetDebugUtilsObjectNameEXT ? d->SetDebugUtilsObjectNameEXT(device, info) : VK_SUCCESS;
}

VkResult hook_DebugMarkerSetObjectNameEXT(VkDevice device, const VkDebugMarkerObjectNameInfoEXT *info) {
	if (info->objectType == VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT) tell("name", info->object, info->pObjectName);
	return device_of(device)->DebugMarkerSetObjectNameEXT(device, info);
}

#define ADDRESS(name) \
	VkDeviceAddress hook_##name(VkDevice device, const VkBufferDeviceAddressInfo *info) { \
		tell("address", 0, NULL); \
		return device_of(device)->name(device, info); \
	}
ADDRESS(GetBufferDeviceAddress)
ADDRESS(GetBufferDeviceAddressKHR)
