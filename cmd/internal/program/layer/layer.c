// The layer's place in the loader's chains, and validation's messages.
#include "layer.h"

#include <dlfcn.h>

static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
	const VkDebugUtilsMessengerCallbackDataEXT *message, void *user) {
	(void)types, (void)user;
	Log *log = begin_send();
	put_text(log, "message", severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, message->pMessageIdName);
	put_text(log, "text", 0, message->pMessage);
	end_send(true); // the program may be about to crash
	return VK_FALSE;
}

static const VkDebugUtilsMessengerCreateInfoEXT listener = {
	VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
	.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
	.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
	.pfnUserCallback = on_message,
};

// loader_info serves for devices too, whose structure begins as that of instances does.
static void *loader_info(const void *next, VkStructureType type, VkLayerFunction function) {
	const VkLayerInstanceCreateInfo *info = in_chain(next, type);
	while (info && info->function != function) info = in_chain(info->pNext, type);
	return (void *)info;
}

static bool validation_is_loaded(void) {
	void *library = dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_NOLOAD);
	if (library) dlclose(library);
	return library;
}

static VkResult hook_CreateInstance(const VkInstanceCreateInfo *asked, const VkAllocationCallbacks *allocator, VkInstance *out) {
	VkLayerInstanceCreateInfo *link = loader_info(asked->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
	PFN_vkGetInstanceProcAddr proc = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
	link->u.pLayerInfo = link->u.pLayerInfo->pNext;
	connect_once();

	VkInstanceCreateInfo info = *asked;
	const char *extensions[asked->enabledExtensionCount + 1];
	bool listen = settings.validation && validation_is_loaded(), lacks = listen;
	EACH(asked->enabledExtensionCount) {
		extensions[i] = asked->ppEnabledExtensionNames[i];
		lacks &= strcmp(extensions[i], VK_EXT_DEBUG_UTILS_EXTENSION_NAME) != 0;
	}
	if (lacks) extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
	info.ppEnabledExtensionNames = extensions;
	VkResult result = ((PFN_vkCreateInstance)proc(NULL, "vkCreateInstance"))(&info, allocator, out);
	if (result != VK_SUCCESS) return result;

	Instance *in = remember(INSTANCE, KEY(*out), 0, sizeof *in);
	in->handle = *out;
	in->proc = proc;
#define LOAD(name) in->name = (PFN_vk##name)proc(*out, "vk" #name)
	LOAD(DestroyInstance);
	LOAD(GetPhysicalDeviceProperties);
	LOAD(GetPhysicalDeviceMemoryProperties);
	LOAD(GetPhysicalDeviceSurfaceCapabilitiesKHR);
	PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)proc(*out, "vkCreateDebugUtilsMessengerEXT");
	if (listen && create) create(*out, &listener, NULL, &in->messenger);
	return VK_SUCCESS;
}

static void hook_DestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
	Instance in = *(Instance *)find(INSTANCE, KEY(instance));
	forget(INSTANCE, KEY(instance));
	if (in.messenger) ((PFN_vkDestroyDebugUtilsMessengerEXT)in.proc(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, in.messenger, NULL);
	in.DestroyInstance(instance, allocator);
}

// The functions for labels and names belong to an extension of the instance.
static bool is_debug_utils(const char *name) { return strstr(name, "DebugUtils"); }

static PFN_vkVoidFunction next_function(Device *d, const char *name) {
	PFN_vkVoidFunction f = d->proc(d->handle, name);
	return !f && is_debug_utils(name) ? d->instance->proc(d->instance->handle, name) : f;
}

static VkResult hook_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator, VkDevice *out) {
	VkLayerDeviceCreateInfo *link = loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
	VkLayerDeviceCreateInfo *data = loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);
	VkLayerDeviceLink next = *link->u.pLayerInfo;
	link->u.pLayerInfo = next.pNext;
	Instance *in = find(INSTANCE, KEY(physical));
	VkResult result = ((PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(in->handle, "vkCreateDevice"))(physical, info, allocator, out);
	if (result != VK_SUCCESS) return result;

	Device *d = remember(DEVICE, KEY(*out), 0, sizeof *d);
	*d = (Device){.handle = *out, .physical = physical, .instance = in, .proc = next.pfnNextGetDeviceProcAddr, .adopt = data->u.pfnSetDeviceLoaderData};
#define X(name) d->name = (PFN_vk##name)next_function(d, "vk" #name);
#define COMMAND(name, ...) X(name)
	HOOKED(X) CALLED(X)
#include "commands.h"
#undef X

	VkPhysicalDeviceProperties p;
	in->GetPhysicalDeviceProperties(physical, &p);
	Log *log = begin_send();
	put(log, "device", (uint64_t[]){ID(d), p.deviceType, p.apiVersion, p.driverVersion, in->messenger != VK_NULL_HANDLE}, 5 * sizeof(uint64_t),
		p.deviceName, strlen(p.deviceName));
	EACH(info->enabledExtensionCount) put_text(log, "extension", ID(d), info->ppEnabledExtensionNames[i]);
	end_send(true);
	return VK_SUCCESS;
}

void hook_DestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
	Device *d = device_of(device);
	PFN_vkDestroyDevice destroy = d->DestroyDevice;
	forget_children(QUEUE, ID(d));
	forget_children(RENDER_PASS, ID(d));
	forget_children(SWAPCHAIN, ID(d));
	forget(DEVICE, KEY(device));
	begin_send();
	end_send(true);
	destroy(device, allocator);
}

static PFN_vkVoidFunction device_hook(const char *wanted) {
#define X(name) {"vk" #name, (PFN_vkVoidFunction)hook_##name},
	static const struct { const char *name; PFN_vkVoidFunction hook; } hooks[] = {
		HOOKED(X)
#include "commands.h"
	};
#undef X
	EACH(COUNT(hooks)) {
		if (strcmp(hooks[i].name, wanted) == 0) return hooks[i].hook;
	}
	return NULL;
}

#define OFFER(function) if (strcmp(name, "vk" #function) == 0) return (PFN_vkVoidFunction)hook_##function

static PFN_vkVoidFunction hook_GetDeviceProcAddr(VkDevice device, const char *name) {
	OFFER(GetDeviceProcAddr);
	PFN_vkVoidFunction next = device_of(device)->proc(device, name), hook = device_hook(name);
	return next && hook ? hook : next;
}

static PFN_vkVoidFunction hook_GetInstanceProcAddr(VkInstance instance, const char *name) {
	OFFER(GetInstanceProcAddr);
	OFFER(GetDeviceProcAddr);
	OFFER(CreateInstance);
	OFFER(DestroyInstance);
	OFFER(CreateDevice);
	PFN_vkVoidFunction hook = is_debug_utils(name) ? device_hook(name) : NULL;
	Instance *in = instance ? find(INSTANCE, KEY(instance)) : NULL;
	return hook ? hook : in ? in->proc(instance, name) : NULL;
}

EXPORT VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
	if (interface->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
	interface->loaderLayerInterfaceVersion = 2;
	interface->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
	interface->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;
	interface->pfnGetPhysicalDeviceProcAddr = NULL;
	return VK_SUCCESS;
}
