// A small Vulkan program that stands for a user's engine. It presents for ever.
// Each frame has the dispatch "cull", and then on black, in a 64x64 window:
//
//   shadow/body   red,   16x16 at (0, 0)
//   shadow/wheel  green, 16x16 at (16, 0)
//   main/body     blue,  16x16 at (frame % 16, 32)
//
// Its arguments are switches. These change frame 2 and all after it:
//
//   shader, blend, count  the wheel's fragment shader, blend state or vertex count
//   cull                  the wheel's cull mode, which hides it
//   tint                  the wheel's colour, by a push constant
//   extra                 adds shadow/mirror, white, before every other draw
//   swap                  draws the wheel before the body
//   groups                the dispatch's size
//   grey                  the colour that the frame is cleared to
//   resize                makes the window 96x48
//   crash, exit           end the program
//
// These change how the same frames are made:
//
//   secondary  draws in a secondary command buffer
//   reuse      records each command buffer once, so nothing moves
//   submit2    submits with vkQueueSubmit2
//   dynamic    uses dynamic rendering, and sets the cull mode as dynamic state
//   indirect   draws the wheel from a buffer
//   bare       has no labels or names
//   never      makes a device, and then waits without presenting
#define _POSIX_C_SOURCE 200809L
#define VK_USE_PLATFORM_XCB_KHR
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

static const uint32_t vertex_code[] =
#include "VERTEX.inc"
	;
static const uint32_t fragment_code[] =
#include "FRAGMENT.inc"
	;
static const uint32_t dim_code[] =
#include "DIM.inc"
	;
static const uint32_t compute_code[] =
#include "COMPUTE.inc"
	;

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define MUST(call) must(call, #call)
#define EXTENSION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))
#define QUAD_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

enum { CHANGE_FRAME = 2, MAX_IMAGES = 8 };
static const VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;
static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static char **switches;
static int frame;
static xcb_connection_t *display;
static xcb_window_t window;
static VkExtent2D size = {64, 64};
static VkInstance instance;
static VkSurfaceKHR surface;
static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandPool pool;
static VkRenderPass pass;
static VkPipelineLayout layout;
static VkPipeline plain, changed, compute;
static VkBuffer arguments;
static VkSwapchainKHR swapchain;
static uint32_t target_count;
static struct target {
	VkImage image;
	VkImageView view;
	VkFramebuffer framebuffer;
	VkSemaphore drawn;
	VkCommandBuffer primary, secondary;
	bool recorded;
} targets[MAX_IMAGES];

static void must(VkResult result, const char *call) {
	if (result >= 0) return;
	fprintf(stderr, "engine: %s gave %d\n", call, result);
	exit(1);
}

static bool on(const char *name) {
	for (char **s = switches; *s; s++)
		if (strcmp(*s, name) == 0) return true;
	return false;
}

static bool now(const char *name) { return frame >= CHANGE_FRAME && on(name); }

static void wait_for_display(void) { free(xcb_get_input_focus_reply(display, xcb_get_input_focus(display), NULL)); }

static void open_device(void) {
	const char *extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME, VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
	MUST(vkCreateInstance(&(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO),
		.pApplicationInfo = &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3},
		.enabledExtensionCount = on("bare") ? 2 : 3, .ppEnabledExtensionNames = extensions}, NULL, &instance));
	if (xcb_connection_has_error(display = xcb_connect(NULL, NULL))) {
		fputs("engine: cannot open the display\n", stderr);
		exit(1);
	}
	window = xcb_generate_id(display);
	xcb_create_window(display, XCB_COPY_FROM_PARENT, window, xcb_setup_roots_iterator(xcb_get_setup(display)).data->root,
		0, 0, size.width, size.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, NULL);
	xcb_map_window(display, window);
	wait_for_display();
	MUST(vkCreateXcbSurfaceKHR(instance, &(VkXcbSurfaceCreateInfoKHR){TYPE(XCB_SURFACE_CREATE_INFO_KHR), .connection = display, .window = window}, NULL, &surface));
	MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu));
	MUST(vkCreateDevice(gpu, &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO),
		.pNext = &(VkPhysicalDeviceVulkan13Features){TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), .synchronization2 = on("submit2"), .dynamicRendering = on("dynamic")},
		.queueCreateInfoCount = 1,
		.pQueueCreateInfos = &(VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}},
		.enabledExtensionCount = 1, .ppEnabledExtensionNames = &(const char *){VK_KHR_SWAPCHAIN_EXTENSION_NAME}}, NULL, &device));
	vkGetDeviceQueue(device, 0, 0, &queue);
	MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO), .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT}, NULL, &pool));
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits bit, const uint32_t *code, size_t bytes) {
	VkPipelineShaderStageCreateInfo info = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = bit, .pName = "main"};
	MUST(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = bytes, .pCode = code}, NULL, &info.module));
	return info;
}

static VkPipeline make_pipeline(bool dim, bool blend, bool cull) {
	VkPipelineShaderStageCreateInfo stages[] = {
		stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
		stage(VK_SHADER_STAGE_FRAGMENT_BIT, dim ? dim_code : fragment_code, dim ? sizeof dim_code : sizeof fragment_code),
	};
	VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE};
	VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1, .pColorAttachmentFormats = &format};
	VkPipelineColorBlendAttachmentState attachment = {.colorWriteMask = 15, .blendEnable = blend,
		.srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE};
	VkPipeline pipeline;
	MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &(VkGraphicsPipelineCreateInfo){TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
		.pNext = on("dynamic") ? &rendering : NULL, .stageCount = 2, .pStages = stages, .layout = layout, .renderPass = pass,
		.pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
		.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
		.pViewportState = &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1},
		.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
			.lineWidth = 1, .cullMode = cull ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE},
		.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
		.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1, .pAttachments = &attachment},
		.pDynamicState = &(VkPipelineDynamicStateCreateInfo){TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .dynamicStateCount = on("dynamic") ? 3 : 2, .pDynamicStates = states},
	}, NULL, &pipeline));
	for (int i = 0; i < 2; i++) vkDestroyShaderModule(device, stages[i].module, NULL); // so that handles come round again
	if (!on("bare"))
		MUST(EXTENSION(vkSetDebugUtilsObjectNameEXT)(device, &(VkDebugUtilsObjectNameInfoEXT){TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT),
			.objectType = VK_OBJECT_TYPE_PIPELINE, .objectHandle = (uint64_t)pipeline, .pObjectName = "quads"}));
	return pipeline;
}

static void make_pipelines(void) {
	if (!on("dynamic"))
		MUST(vkCreateRenderPass(device, &(VkRenderPassCreateInfo){TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 1, .subpassCount = 1,
			.pAttachments = &(VkAttachmentDescription){.format = format, .samples = VK_SAMPLE_COUNT_1_BIT, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
				.initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
			.pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = 1,
				.pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}}}, NULL, &pass));
	MUST(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){TYPE(PIPELINE_LAYOUT_CREATE_INFO),
		.pushConstantRangeCount = 1, .pPushConstantRanges = &(VkPushConstantRange){QUAD_STAGES, 0, 32}}, NULL, &layout));
	plain = make_pipeline(false, false, false);
	changed = make_pipeline(on("shader"), on("blend"), on("cull") && !on("dynamic"));
	MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &(VkComputePipelineCreateInfo){TYPE(COMPUTE_PIPELINE_CREATE_INFO),
		.stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, compute_code, sizeof compute_code), .layout = layout}, NULL, &compute));
}

static void make_arguments(void) {
	MUST(vkCreateBuffer(device, &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = sizeof(VkDrawIndirectCommand),
		.usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT}, NULL, &arguments));
	VkMemoryRequirements needs;
	VkPhysicalDeviceMemoryProperties has;
	vkGetBufferMemoryRequirements(device, arguments, &needs);
	vkGetPhysicalDeviceMemoryProperties(gpu, &has);
	uint32_t type = 0;
	while (!(needs.memoryTypeBits >> type & 1) || !(has.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) type++;
	VkDeviceMemory memory;
	void *mapped;
	MUST(vkAllocateMemory(device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = type}, NULL, &memory));
	MUST(vkBindBufferMemory(device, arguments, memory, 0));
	MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
	*(VkDrawIndirectCommand *)mapped = (VkDrawIndirectCommand){6, 1, 0, 0};
}

static VkCommandBuffer make_commands(VkCommandBufferLevel level) {
	VkCommandBuffer commands;
	MUST(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
		.commandPool = pool, .level = level, .commandBufferCount = 1}, &commands));
	return commands;
}

static VkSemaphore make_semaphore(void) {
	VkSemaphore semaphore;
	MUST(vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO)}, NULL, &semaphore));
	return semaphore;
}

static void make_swapchain(void) {
	MUST(vkDeviceWaitIdle(device));
	for (uint32_t i = 0; i < target_count; i++) {
		vkFreeCommandBuffers(device, pool, 2, (VkCommandBuffer[]){targets[i].primary, targets[i].secondary});
		vkDestroyFramebuffer(device, targets[i].framebuffer, NULL);
		vkDestroyImageView(device, targets[i].view, NULL);
	}
	VkSurfaceCapabilitiesKHR can;
	MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu, surface, &can));
	size = can.currentExtent;
	VkSwapchainKHR old = swapchain;
	MUST(vkCreateSwapchainKHR(device, &(VkSwapchainCreateInfoKHR){TYPE(SWAPCHAIN_CREATE_INFO_KHR), .surface = surface,
		.minImageCount = can.minImageCount, .imageFormat = format, .imageExtent = size, .imageArrayLayers = 1,
		.imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, .preTransform = can.currentTransform,
		.compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, .presentMode = VK_PRESENT_MODE_FIFO_KHR, .oldSwapchain = old}, NULL, &swapchain));
	vkDestroySwapchainKHR(device, old, NULL);
	VkImage images[MAX_IMAGES];
	MUST(vkGetSwapchainImagesKHR(device, swapchain, &target_count, NULL));
	if (target_count > MAX_IMAGES) abort();
	MUST(vkGetSwapchainImagesKHR(device, swapchain, &target_count, images));
	for (uint32_t i = 0; i < target_count; i++) {
		struct target *t = &targets[i];
		*t = (struct target){.image = images[i], .drawn = make_semaphore(),
			.primary = make_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY), .secondary = make_commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY)};
		MUST(vkCreateImageView(device, &(VkImageViewCreateInfo){TYPE(IMAGE_VIEW_CREATE_INFO), .image = t->image,
			.viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = whole}, NULL, &t->view));
		if (pass)
			MUST(vkCreateFramebuffer(device, &(VkFramebufferCreateInfo){TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = pass,
				.attachmentCount = 1, .pAttachments = &t->view, .width = size.width, .height = size.height, .layers = 1}, NULL, &t->framebuffer));
	}
}

static void push(VkCommandBuffer c, const char *label) {
	if (!on("bare")) EXTENSION(vkCmdBeginDebugUtilsLabelEXT)(c, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = label});
}

static void pop(VkCommandBuffer c) {
	if (!on("bare")) EXTENSION(vkCmdEndDebugUtilsLabelEXT)(c);
}

// x and y are in 64ths of the window.
static void draw_quad(VkCommandBuffer c, const char *label, float x, float y, float red, float green, float blue) {
	bool wheel = strcmp(label, "wheel") == 0;
	float quad[] = {x / 64, y / 64, 0.25f, 0.25f, red, green, blue, wheel ? 0.6f : 1};
	push(c, label);
	vkCmdBindPipeline(c, VK_PIPELINE_BIND_POINT_GRAPHICS, wheel && frame >= CHANGE_FRAME ? changed : plain);
	if (on("dynamic")) vkCmdSetCullMode(c, wheel && now("cull") ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
	vkCmdPushConstants(c, layout, QUAD_STAGES, 0, sizeof quad, quad);
	if (wheel && on("indirect"))
		vkCmdDrawIndirect(c, arguments, 0, 1, 0);
	else
		vkCmdDraw(c, wheel && now("count") ? 3 : 6, 1, 0, 0);
	pop(c);
}

static void draw_scene(VkCommandBuffer c) {
	vkCmdSetViewport(c, 0, 1, &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1});
	vkCmdSetScissor(c, 0, 1, &(VkRect2D){.extent = size});
	push(c, "shadow");
	if (now("extra")) draw_quad(c, "mirror", 48, 0, 1, 1, 1);
	if (!now("swap")) draw_quad(c, "body", 0, 0, 1, 0, 0);
	draw_quad(c, "wheel", 16, 0, now("tint"), 1, 0);
	if (now("swap")) draw_quad(c, "body", 0, 0, 1, 0, 0);
	pop(c);
	push(c, "main");
	draw_quad(c, "body", on("reuse") ? 0 : (float)(frame % 16), 32, 0, 0, 1);
	pop(c);
}

static void record_secondary(struct target *t) {
	VkCommandBufferInheritanceRenderingInfo rendering = {TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO),
		.colorAttachmentCount = 1, .pColorAttachmentFormats = &format, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
	MUST(vkBeginCommandBuffer(t->secondary, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO), .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
		.pInheritanceInfo = &(VkCommandBufferInheritanceInfo){TYPE(COMMAND_BUFFER_INHERITANCE_INFO), .pNext = pass ? NULL : &rendering, .renderPass = pass}}));
	draw_scene(t->secondary);
	MUST(vkEndCommandBuffer(t->secondary));
}

static void change_layout(struct target *t, bool to_draw) {
	VkAccessFlags write = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
	vkCmdPipelineBarrier(t->primary, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
		&(VkImageMemoryBarrier){TYPE(IMAGE_MEMORY_BARRIER), .image = t->image, .subresourceRange = whole,
			.srcAccessMask = to_draw ? 0 : write, .dstAccessMask = to_draw ? write | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT : 0,
			.oldLayout = to_draw ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
			.newLayout = to_draw ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL : VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
}

static void record(struct target *t) {
	VkCommandBuffer c = t->primary;
	float level = now("grey") ? 0.5f : 0;
	VkClearValue clear = {.color.float32 = {level, level, level, 1}};
	bool secondary = on("secondary");
	if (secondary) record_secondary(t);
	MUST(vkBeginCommandBuffer(c, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
	push(c, "cull");
	vkCmdBindPipeline(c, VK_PIPELINE_BIND_POINT_COMPUTE, compute);
	vkCmdDispatch(c, now("groups") ? 4 : 2, 1, 1);
	pop(c);
	change_layout(t, true);
	if (pass)
		vkCmdBeginRenderPass(c, &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = pass, .framebuffer = t->framebuffer,
			.renderArea.extent = size, .clearValueCount = 1, .pClearValues = &clear},
			secondary ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS : VK_SUBPASS_CONTENTS_INLINE);
	else
		vkCmdBeginRendering(c, &(VkRenderingInfo){TYPE(RENDERING_INFO), .renderArea.extent = size, .layerCount = 1, .colorAttachmentCount = 1,
			.flags = secondary ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0,
			.pColorAttachments = &(VkRenderingAttachmentInfo){TYPE(RENDERING_ATTACHMENT_INFO), .imageView = t->view,
				.imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = clear}});
	if (secondary)
		vkCmdExecuteCommands(c, 1, &t->secondary);
	else
		draw_scene(c);
	(pass ? vkCmdEndRenderPass : vkCmdEndRendering)(c);
	change_layout(t, false);
	MUST(vkEndCommandBuffer(c));
	t->recorded = true;
}

static void submit(struct target *t, VkSemaphore acquired) {
	VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	if (on("submit2"))
		MUST(vkQueueSubmit2(queue, 1, &(VkSubmitInfo2){TYPE(SUBMIT_INFO_2),
			.waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = &(VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = acquired, .stageMask = all},
			.commandBufferInfoCount = 1, .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){TYPE(COMMAND_BUFFER_SUBMIT_INFO), .commandBuffer = t->primary},
			.signalSemaphoreInfoCount = 1, .pSignalSemaphoreInfos = &(VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = t->drawn, .stageMask = all}},
			VK_NULL_HANDLE));
	else
		MUST(vkQueueSubmit(queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .waitSemaphoreCount = 1, .pWaitSemaphores = &acquired, .pWaitDstStageMask = &all,
			.commandBufferCount = 1, .pCommandBuffers = &t->primary, .signalSemaphoreCount = 1, .pSignalSemaphores = &t->drawn}, VK_NULL_HANDLE));
}

int main(int argc, char **argv) {
	switches = argv + (argc > 0);
	open_device();
	printf("process %ld\n", (long)getpid());
	fflush(stdout);
	while (on("never")) pause();
	make_pipelines();
	make_arguments();
	make_swapchain();
	for (VkSemaphore acquired = make_semaphore();; frame++) {
		if (now("crash")) raise(SIGSEGV);
		if (now("exit")) return 0;
		if (frame == CHANGE_FRAME && on("resize")) {
			xcb_configure_window(display, window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, (uint32_t[]){96, 48});
			wait_for_display();
			make_swapchain();
		}
		uint32_t i;
		MUST(vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, acquired, VK_NULL_HANDLE, &i));
		struct target *t = &targets[i];
		if (!t->recorded || !on("reuse")) record(t);
		submit(t, acquired);
		MUST(vkQueuePresentKHR(queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), .waitSemaphoreCount = 1, .pWaitSemaphores = &t->drawn,
			.swapchainCount = 1, .pSwapchains = &swapchain, .pImageIndices = &i}));
		MUST(vkQueueWaitIdle(queue));
	}
}
