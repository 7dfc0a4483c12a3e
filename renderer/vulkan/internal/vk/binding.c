#include "library.h"

#include "_cgo_export.h"
#include "binding.h"

static PFN_vkGetInstanceProcAddr lookUp;

const char* openLoader(void) {
	void* loader = openLibrary(LOADER_NAME);
	if (!loader) return LOADER_NAME;
	lookUp = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
	return loadCalls(loader);
}

static VkBool32 onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* handle) {
	goMessage((uintptr_t)handle, type == VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
	          (char*)data->pMessageIdName, (char*)data->pMessage);
	return VK_FALSE;
}

void describeMessenger(VkDebugUtilsMessengerCreateInfoEXT* info, uintptr_t handle) {
	info->sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT;
	info->messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
	info->messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
	                    VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
	info->pfnUserCallback = onMessage;
	info->pUserData = (void*)handle;
}

VkResult createMessenger(VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT* info, VkDebugUtilsMessengerEXT* out) {
	PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)lookUp(instance, "vkCreateDebugUtilsMessengerEXT");
	return create ? create(instance, info, NULL, out) : VK_ERROR_EXTENSION_NOT_PRESENT;
}

void destroyMessenger(VkInstance instance, VkDebugUtilsMessengerEXT messenger) {
	((PFN_vkDestroyDebugUtilsMessengerEXT)lookUp(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, NULL);
}
