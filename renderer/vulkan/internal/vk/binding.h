#pragma once

#define VK_NO_PROTOTYPES
// Non-dispatchable handles are plain integers, so Go never takes one for a pointer.
#define VK_USE_64_BIT_PTR_DEFINES 0

#include <stdlib.h>
#include <vulkan/vulkan_core.h>

#include "calls.h"

// Each returns NULL, or the name of what is missing.
const char* openLoader(void);
const char* loadCalls(void* loader);

// describeMessenger routes warnings and errors to the Go handle.
void describeMessenger(VkDebugUtilsMessengerCreateInfoEXT* info, uintptr_t handle);
VkResult createMessenger(VkInstance, const VkDebugUtilsMessengerCreateInfoEXT*, VkDebugUtilsMessengerEXT*);
void destroyMessenger(VkInstance, VkDebugUtilsMessengerEXT);
