// The layer reports what a program does to `rendercap run`, and judges nothing.
// It sends records over a socket: a 32-bit length, a name that ends in a zero,
// and a payload in the host's byte order. decode.go reads them.
#pragma once
#define _GNU_SOURCE
#define VK_NO_PROTOTYPES
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vk_layer.h>

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ID(handle) ((uint64_t)(handle))

// stream.c: records, and the connection.

typedef struct {
	char *data;
	size_t size, room;
} Log;

void *need(void *allocated);
void append(Log *, const void *data, size_t size);
void put(Log *, const char *name, const void *head, size_t head_size, const void *tail, size_t tail_size);
void put_text(Log *, const char *name, uint64_t id, const char *text);
#define PUT_ID(log, name, id) put_text(log, name, ID(id), NULL)
#define WORDS(...) (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__})
#define PUT(log, name, ...) put(log, name, WORDS(__VA_ARGS__), NULL, 0)
// A piece of pipeline state has a name that begins with "=", and an index.
#define SET(log, field, index, ...) PUT(log, "=" field, index, __VA_ARGS__)
#define SET_BYTES(log, field, index, value) put(log, "=" field, WORDS(index), &(value), sizeof(value))

typedef struct {
	uint64_t skip, frames;
	bool connected, times_only, validation;
} Settings;
extern Settings settings;
extern _Atomic uint64_t presents;

void connect_once(void);
bool taking(void);
// Between these two, one thread may add to the outgoing records.
Log *begin_send(void);
void end_send(bool flush);
void send_pixels(const void *pixels, size_t size);
_Noreturn void await_end(void);

// clock.c

uint64_t real_ns(clockid_t);

// objects.c: what the layer keeps for each handle. A parent's end frees its children.

typedef enum { INSTANCE, DEVICE, QUEUE, COMMANDS, RENDER_PASS, SWAPCHAIN } Kind;
void *remember(Kind, uint64_t id, uint64_t parent, size_t size);
void *find(Kind, uint64_t id);
void forget(Kind, uint64_t id);
void forget_children(Kind, uint64_t parent);
// KEY is the loader's table, which an instance or device shares with what it makes.
#define KEY(dispatchable) ID(*(void **)(dispatchable))

// The device's functions that the layer replaces, beside those of commands.h, and those that it only calls.
#define HOOKED(X) \
	X(DestroyDevice) X(GetDeviceQueue) X(GetDeviceQueue2) X(AllocateCommandBuffers) X(FreeCommandBuffers) \
	X(DestroyCommandPool) X(BeginCommandBuffer) X(QueueSubmit) X(QueueSubmit2) X(QueueSubmit2KHR) \
	X(QueueBeginDebugUtilsLabelEXT) X(QueueEndDebugUtilsLabelEXT) X(SetDebugUtilsObjectNameEXT) \
	X(DebugMarkerSetObjectNameEXT) X(GetBufferDeviceAddress) X(GetBufferDeviceAddressKHR) X(CreateShaderModule) \
	X(CreateRenderPass) X(CreateRenderPass2) X(CreateRenderPass2KHR) X(DestroyRenderPass) X(CreateGraphicsPipelines) \
	X(CreateComputePipelines) X(CreateSwapchainKHR) X(DestroySwapchainKHR) X(QueuePresentKHR)
#define CALLED(X) \
	X(GetSwapchainImagesKHR) X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(AllocateMemory) \
	X(FreeMemory) X(BindBufferMemory) X(MapMemory) X(CreateCommandPool) X(ResetCommandPool) X(EndCommandBuffer) \
	X(CmdPipelineBarrier) X(CmdCopyImageToBuffer) X(CreateFence) X(DestroyFence) X(ResetFences) X(WaitForFences)

#define X(name) __typeof__(*(PFN_vk##name)0) hook_##name;
#define COMMAND(name, ...) X(name)
HOOKED(X)
#include "commands.h"
#undef X

typedef struct {
	VkInstance handle;
	VkDebugUtilsMessengerEXT messenger;
	PFN_vkGetInstanceProcAddr proc;
	PFN_vkDestroyInstance DestroyInstance;
	PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
	PFN_vkGetPhysicalDeviceMemoryProperties GetPhysicalDeviceMemoryProperties;
	PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR GetPhysicalDeviceSurfaceCapabilitiesKHR;
} Instance;

// Device holds the functions of the next layer.
typedef struct {
	VkDevice handle;
	VkPhysicalDevice physical;
	Instance *instance;
	PFN_vkGetDeviceProcAddr proc;
	PFN_vkSetDeviceLoaderData adopt;
#define X(name) PFN_vk##name name;
	HOOKED(X) CALLED(X)
#include "commands.h"
#undef X
} Device;
#undef COMMAND

// Commands is what has been recorded in a command buffer, kept for each time that it is submitted.
typedef struct {
	Device *device;
	Log log;
} Commands;

static inline Device *device_of(void *dispatchable) { return find(DEVICE, KEY(dispatchable)); }

static inline const void *in_chain(const void *next, VkStructureType type) {
	const VkBaseInStructure *s = next;
	while (s && s->sType != type) s = s->pNext;
	return s;
}
