// A second Vulkan process, which shares no code with the renderer.
//
//	importer                       lists each device's two UUIDs
//	importer DEVICE BYTES BUFFER_BYTES MEMORY_TYPE DEDICATED
//	                               imports descriptor 3, and writes its bytes to standard output
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define MUST(call) \
	if ((call) != VK_SUCCESS) return fprintf(stderr, "%s failed\n", #call), 1

static void printUUID(const uint8_t* uuid, char end) {
	for (unsigned i = 0; i < VK_UUID_SIZE; i++) printf("%02x", uuid[i]);
	putchar(end);
}

static int dump(VkPhysicalDevice physical, VkDeviceSize bytes, VkDeviceSize size, uint32_t type, int dedicated) {
	const char* extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
	VkDeviceQueueCreateInfo queueInfo = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
	VkDeviceCreateInfo deviceInfo = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queueInfo,
	                                 .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
	VkDevice device;
	MUST(vkCreateDevice(physical, &deviceInfo, NULL, &device));

	const VkExternalMemoryHandleTypeFlagBits opaque = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
	VkExternalMemoryBufferCreateInfo external = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = opaque};
	VkBufferCreateInfo bufferInfo = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = &external, .size = size,
	                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
	VkBuffer ring, copy;
	VkDeviceMemory ringMemory, copyMemory;
	MUST(vkCreateBuffer(device, &bufferInfo, NULL, &ring));
	VkMemoryDedicatedAllocateInfo owner = {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .buffer = ring};
	VkImportMemoryFdInfoKHR import = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, .pNext = dedicated ? &owner : NULL, .handleType = opaque, .fd = 3};
	VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &import, .allocationSize = bytes, .memoryTypeIndex = type};
	MUST(vkAllocateMemory(device, &allocation, NULL, &ringMemory));
	MUST(vkBindBufferMemory(device, ring, ringMemory, 0));

	bufferInfo.pNext = NULL;
	MUST(vkCreateBuffer(device, &bufferInfo, NULL, &copy));
	VkMemoryRequirements needs;
	vkGetBufferMemoryRequirements(device, copy, &needs);
	VkPhysicalDeviceMemoryProperties memory;
	vkGetPhysicalDeviceMemoryProperties(physical, &memory);
	const VkMemoryPropertyFlags readable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	allocation = (VkMemoryAllocateInfo){.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
	for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
		if ((needs.memoryTypeBits >> i & 1) && (memory.memoryTypes[i].propertyFlags & readable) == readable) allocation.memoryTypeIndex = i;
	}
	MUST(vkAllocateMemory(device, &allocation, NULL, &copyMemory));
	MUST(vkBindBufferMemory(device, copy, copyMemory, 0));

	VkCommandPool pool;
	MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool));
	VkCommandBufferAllocateInfo commandsInfo = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
	VkCommandBuffer commands;
	MUST(vkAllocateCommandBuffers(device, &commandsInfo, &commands));
	MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
	VkBufferMemoryBarrier acquire = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
	                                 .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL, .buffer = ring, .size = size};
	vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 1, &acquire, 0, NULL);
	vkCmdCopyBuffer(commands, ring, copy, 1, &(VkBufferCopy){.size = size});
	VkMemoryBarrier toHost = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
	vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, NULL, 0, NULL);
	MUST(vkEndCommandBuffer(commands));
	VkQueue queue;
	vkGetDeviceQueue(device, 0, 0, &queue);
	VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
	MUST(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
	MUST(vkQueueWaitIdle(queue));
	void* mapped;
	MUST(vkMapMemory(device, copyMemory, 0, size, 0, &mapped));
	return fwrite(mapped, 1, size, stdout) != size;
}

int main(int argc, char** argv) {
	VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
	VkInstanceCreateInfo instanceInfo = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
	VkInstance instance;
	MUST(vkCreateInstance(&instanceInfo, NULL, &instance));
	VkPhysicalDevice devices[16];
	uint32_t count = 16;
	MUST(vkEnumeratePhysicalDevices(instance, &count, devices));
	if (argc == 6) return dump(devices[atoi(argv[1])], atoll(argv[2]), atoll(argv[3]), atoi(argv[4]), argv[5][0] == 't');
	for (uint32_t i = 0; i < count; i++) {
		VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
		vkGetPhysicalDeviceProperties2(devices[i], &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &id});
		printUUID(id.deviceUUID, ' ');
		printUUID(id.driverUUID, '\n');
	}
	return 0;
}
