// A Vulkan layer that makes one call fail, and counts a device's objects. It
// serves one device at a time. faultlayer.go sets it up through FAULT_STATE.
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

// Shared with the test; faultlayer.go describes the fields.
static struct {
	char call[64];
	_Atomic int64_t skip, result, struck, objects, waited, longest;
}* state;

static PFN_vkGetInstanceProcAddr nextInstanceProc;
static PFN_vkGetDeviceProcAddr nextDeviceProc;
static VkInstance instance;
static VkDevice device;
#define NEXT(name) ((PFN_##name)nextDeviceProc(device, #name))

// stuck holds the fences of the submissions that never finish.
static _Atomic(VkFence) stuck[128];
static _Atomic int64_t stuckFor[128]; // the timeouts used up on each
static atomic_int stuckCount;

static int strikes(const char* call) {
	if (strcmp(call, state->call) != 0 || state->skip-- != 0) return 0;
	state->struck = 1;
	return 1;
}

#define FALLIBLE(name, made, parameters, ...)       \
	static VkResult on_##name parameters {          \
		if (strikes(#name)) return state->result;   \
		VkResult r = NEXT(name)(__VA_ARGS__);       \
		if (r == VK_SUCCESS) state->objects += made; \
		return r;                                   \
	}
#define DESTROY(name)                                                                \
	static void on_##name(VkDevice d, void* handle, const VkAllocationCallbacks* a) { \
		state->objects -= handle != NULL;                                            \
		NEXT(name)(d, handle, a);                                                    \
	}
#define CREATE(name) FALLIBLE(name, 1, (VkDevice d, const void* info, const void* a, void* out), d, info, a, out)
#define KINDS(X)                                                                                         \
	X(Buffer) X(CommandPool) X(DescriptorPool) X(DescriptorSetLayout) X(Fence) X(Framebuffer) X(Image) \
	X(ImageView) X(PipelineCache) X(PipelineLayout) X(QueryPool) X(RenderPass) X(Sampler) X(Semaphore) X(ShaderModule)
#define BOTH(kind) CREATE(vkCreate##kind) DESTROY(vkDestroy##kind)

KINDS(BOTH)
CREATE(vkAllocateMemory)
DESTROY(vkFreeMemory)
DESTROY(vkDestroyPipeline)
FALLIBLE(vkCreateGraphicsPipelines, n, (VkDevice d, void* cache, uint32_t n, const void* info, const void* a, void* out), d, cache, n, info, a, out)
FALLIBLE(vkAllocateCommandBuffers, 0, (VkDevice d, const void* info, void* out), d, info, out)
FALLIBLE(vkAllocateDescriptorSets, 0, (VkDevice d, const void* info, void* out), d, info, out)
FALLIBLE(vkBindBufferMemory, 0, (VkDevice d, void* b, void* m, VkDeviceSize at), d, b, m, at)
FALLIBLE(vkBindImageMemory, 0, (VkDevice d, void* i, void* m, VkDeviceSize at), d, i, m, at)
FALLIBLE(vkMapMemory, 0, (VkDevice d, void* m, VkDeviceSize at, VkDeviceSize n, VkFlags f, void** out), d, m, at, n, f, out)
FALLIBLE(vkInvalidateMappedMemoryRanges, 0, (VkDevice d, uint32_t n, const void* ranges), d, n, ranges)
FALLIBLE(vkBeginCommandBuffer, 0, (VkCommandBuffer c, const void* info), c, info)
FALLIBLE(vkEndCommandBuffer, 0, (VkCommandBuffer c), c)

static VkResult on_vkQueueSubmit(VkQueue queue, uint32_t n, const VkSubmitInfo* info, VkFence fence) {
	if (strikes("vkQueueSubmit")) return state->result;
	if (strikes("execution") || stuckCount > 0) {
		stuck[stuckCount] = fence, stuckFor[stuckCount] = 0;
		stuckCount++;
	}
	return NEXT(vkQueueSubmit)(queue, n, info, fence);
}

// A wait for a stuck fence takes no time, but adds its timeout to state->waited.
// The real work, and all before it, is done by then.
static VkResult on_vkWaitForFences(VkDevice d, uint32_t n, const VkFence* fences, VkBool32 all, uint64_t timeout) {
	for (int i = 0; i < stuckCount; i++) {
		if (stuck[i] != fences[0]) continue;
		NEXT(vkWaitForFences)(d, n, fences, all, UINT64_MAX);
		if (state->result != VK_TIMEOUT) return state->result;
		state->waited += timeout;
		int64_t total = stuckFor[i] += timeout, longest = state->longest;
		while (total > longest && !atomic_compare_exchange_weak(&state->longest, &longest, total)) {}
		return VK_TIMEOUT;
	}
	return NEXT(vkWaitForFences)(d, n, fences, all, timeout);
}

// chainLink finds this layer's place in the chain. Both kinds of create info start alike.
static void* chainLink(const void* next, VkStructureType type) {
	const VkLayerDeviceCreateInfo* info = next;
	while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = info->pNext;
	return (void*)info;
}

static VkResult on_vkCreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* a, VkInstance* out) {
	int file = open(getenv("FAULT_STATE"), O_RDWR);
	state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	if (state == MAP_FAILED) return VK_ERROR_INITIALIZATION_FAILED;
	VkLayerInstanceCreateInfo* chain = chainLink(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
	nextInstanceProc = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
	chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
	VkResult r = ((PFN_vkCreateInstance)nextInstanceProc(NULL, "vkCreateInstance"))(info, a, out);
	instance = *out;
	return r;
}

static VkResult on_vkCreateDevice(VkPhysicalDevice p, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* a, VkDevice* out) {
	if (strikes("vkCreateDevice")) return state->result;
	VkLayerDeviceCreateInfo* chain = chainLink(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
	nextDeviceProc = chain->u.pLayerInfo->pfnNextGetDeviceProcAddr;
	PFN_vkCreateDevice create = (PFN_vkCreateDevice)chain->u.pLayerInfo->pfnNextGetInstanceProcAddr(instance, "vkCreateDevice");
	chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
	VkResult r = create(p, info, a, out);
	device = *out, stuckCount = 0;
	return r;
}

#define OFFER(call) if (strcmp(name, #call) == 0) return (PFN_vkVoidFunction)on_##call;
#define OFFER_BOTH(kind) OFFER(vkCreate##kind) OFFER(vkDestroy##kind)

static PFN_vkVoidFunction on_vkGetDeviceProcAddr(VkDevice d, const char* name) {
	KINDS(OFFER_BOTH)
	OFFER(vkGetDeviceProcAddr) OFFER(vkAllocateMemory) OFFER(vkFreeMemory) OFFER(vkCreateGraphicsPipelines) OFFER(vkDestroyPipeline)
	OFFER(vkAllocateCommandBuffers) OFFER(vkAllocateDescriptorSets) OFFER(vkBindBufferMemory) OFFER(vkBindImageMemory)
	OFFER(vkInvalidateMappedMemoryRanges)
	OFFER(vkMapMemory) OFFER(vkBeginCommandBuffer) OFFER(vkEndCommandBuffer) OFFER(vkQueueSubmit) OFFER(vkWaitForFences)
	return nextDeviceProc(d, name);
}

static PFN_vkVoidFunction on_vkGetInstanceProcAddr(VkInstance in, const char* name) {
	OFFER(vkGetInstanceProcAddr) OFFER(vkGetDeviceProcAddr) OFFER(vkCreateInstance) OFFER(vkCreateDevice)
	return nextInstanceProc ? nextInstanceProc(in, name) : NULL;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* layer) {
	layer->loaderLayerInterfaceVersion = 2;
	layer->pfnGetInstanceProcAddr = on_vkGetInstanceProcAddr;
	layer->pfnGetDeviceProcAddr = on_vkGetDeviceProcAddr;
	return VK_SUCCESS;
}
