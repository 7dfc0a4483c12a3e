// Shaders and pipelines. Vulkan lets the pointer to any state that a pipeline
// ignores be invalid, so each is followed only where it counts.
#include "layer.h"

// Target has the formats that a subpass draws to.
typedef struct {
	uint32_t colors;
	VkFormat color[16], depth;
} Target;

VkResult hook_CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info, const VkAllocationCallbacks *allocator, VkShaderModule *out) {
	VkResult result = device_of(device)->CreateShaderModule(device, info, allocator, out);
	if (result == VK_SUCCESS && !settings.times_only) {
		put(begin_send(), "module", &(uint64_t){ID(*out)}, sizeof(uint64_t), info->pCode, info->codeSize);
		end_send(false);
	}
	return result;
}

#define FORMAT(reference) ((reference).attachment < info->attachmentCount ? info->pAttachments[(reference).attachment].format : VK_FORMAT_UNDEFINED)
#define CREATE_PASS(name, Info) \
	VkResult hook_##name(VkDevice device, const Info *info, const VkAllocationCallbacks *allocator, VkRenderPass *out) { \
		Device *d = device_of(device); \
		VkResult result = d->name(device, info, allocator, out); \
		if (result != VK_SUCCESS) return result; \
		Target *t = remember(RENDER_PASS, ID(*out) ^ ID(d), ID(d), info->subpassCount * sizeof *t); \
		for (uint32_t s = 0; s < info->subpassCount; s++, t++) { \
			for (; t->colors < info->pSubpasses[s].colorAttachmentCount && t->colors < COUNT(t->color); t->colors++) \
				t->color[t->colors] = FORMAT(info->pSubpasses[s].pColorAttachments[t->colors]); \
			if (info->pSubpasses[s].pDepthStencilAttachment) t->depth = FORMAT(*info->pSubpasses[s].pDepthStencilAttachment); \
		} \
		return result; \
	}
CREATE_PASS(CreateRenderPass, VkRenderPassCreateInfo)
CREATE_PASS(CreateRenderPass2, VkRenderPassCreateInfo2)
CREATE_PASS(CreateRenderPass2KHR, VkRenderPassCreateInfo2)

void hook_DestroyRenderPass(VkDevice device, VkRenderPass pass, const VkAllocationCallbacks *allocator) {
	Device *d = device_of(device);
	forget(RENDER_PASS, ID(pass) ^ ID(d));
	d->DestroyRenderPass(device, pass, allocator);
}

static void put_stage(Log *log, const VkPipelineShaderStageCreateInfo *s) {
	const VkShaderModuleCreateInfo *code = in_chain(s->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
	if (!s->module) put(log, "module", &(uint64_t){0}, sizeof(uint64_t), code ? code->pCode : NULL, code ? code->codeSize : 0);
	put(log, "stage", (uint64_t[]){ID(s->module), s->stage}, 2 * sizeof(uint64_t), s->pName, strlen(s->pName));
	const VkSpecializationInfo *special = s->pSpecializationInfo;
	EACH(special ? special->mapEntryCount : 0) {
		const VkSpecializationMapEntry *e = &special->pMapEntries[i];
		put(log, "constant", WORDS(e->constantID), (const char *)special->pData + e->offset, e->size);
	}
}

typedef VkGraphicsPipelineCreateInfo Graphics;

static bool is_dynamic(const Graphics *p, VkDynamicState state) {
	EACH(p->pDynamicState ? p->pDynamicState->dynamicStateCount : 0) {
		if (p->pDynamicState->pDynamicStates[i] == state) return true;
	}
	return false;
}

#define DYNAMIC(state) is_dynamic(p, VK_DYNAMIC_STATE_##state)
// UNLESS says that a field comes from the command buffer, or else runs the statement that follows.
#define UNLESS(dynamic, field) if (dynamic) put(log, "~" field, NULL, 0, NULL, 0); else
#define STATE(state, field, from, value) UNLESS(DYNAMIC(state), field) if (from) SET_BYTES(log, field, 0, (from)->value)

static void put_input(Log *log, const Graphics *p) {
	bool dynamic = DYNAMIC(VERTEX_INPUT_EXT);
	const VkPipelineVertexInputStateCreateInfo *v = dynamic ? NULL : p->pVertexInputState;
	uint32_t bindings = v ? v->vertexBindingDescriptionCount : 0;
	const VkVertexInputBindingDescription *b = v ? v->pVertexBindingDescriptions : NULL;
	UNLESS(dynamic || DYNAMIC(VERTEX_INPUT_BINDING_STRIDE), "input.stride") EACH(bindings) SET(log, "input.stride", b[i].binding, b[i].stride);
	UNLESS(dynamic, "input.rate") EACH(bindings) SET(log, "input.rate", b[i].binding, b[i].inputRate);
	UNLESS(dynamic, "input.attribute") EACH(v ? v->vertexAttributeDescriptionCount : 0) {
		const VkVertexInputAttributeDescription *a = &v->pVertexAttributeDescriptions[i];
		SET(log, "input.attribute", a->location, a->binding, a->format, a->offset);
	}
	STATE(PRIMITIVE_TOPOLOGY, "input.topology", p->pInputAssemblyState, topology);
	STATE(PRIMITIVE_RESTART_ENABLE, "input.restart", p->pInputAssemblyState, primitiveRestartEnable);
}

static void put_raster(Log *log, const Graphics *p, bool discards) {
	const VkPipelineRasterizationStateCreateInfo *r = p->pRasterizationState;
	STATE(RASTERIZER_DISCARD_ENABLE, "raster.discard", r, rasterizerDiscardEnable);
	STATE(POLYGON_MODE_EXT, "raster.polygon", r, polygonMode);
	STATE(CULL_MODE, "raster.cull", r, cullMode);
	STATE(FRONT_FACE, "raster.front_face", r, frontFace);
	STATE(LINE_WIDTH, "raster.line_width", r, lineWidth);
	STATE(DEPTH_CLAMP_ENABLE_EXT, "depth.clamp", r, depthClampEnable);
	STATE(DEPTH_BIAS_ENABLE, "depth.bias_enable", r, depthBiasEnable);
	UNLESS(DYNAMIC(DEPTH_BIAS), "depth.bias") if (r) put(log, "=depth.bias", WORDS(0), &r->depthBiasConstantFactor, 3 * sizeof(float));
	const VkPipelineViewportStateCreateInfo *v = discards ? NULL : p->pViewportState;
	UNLESS(DYNAMIC(VIEWPORT) || DYNAMIC(VIEWPORT_WITH_COUNT), "viewport.area")
		EACH(v && v->pViewports ? v->viewportCount : 0) SET_BYTES(log, "viewport.area", i, v->pViewports[i]);
	UNLESS(DYNAMIC(SCISSOR) || DYNAMIC(SCISSOR_WITH_COUNT), "viewport.scissor")
		EACH(v && v->pScissors ? v->scissorCount : 0) SET_BYTES(log, "viewport.scissor", i, v->pScissors[i]);
}

#define FACE(face) \
	STATE(STENCIL_COMPARE_MASK, "stencil." #face "_compare_mask", d, face.compareMask); \
	STATE(STENCIL_WRITE_MASK, "stencil." #face "_write_mask", d, face.writeMask); \
	STATE(STENCIL_REFERENCE, "stencil." #face "_reference", d, face.reference); \
	UNLESS(DYNAMIC(STENCIL_OP), "stencil." #face "_ops") \
	if (d) SET(log, "stencil." #face "_ops", 0, d->face.failOp, d->face.passOp, d->face.depthFailOp, d->face.compareOp)

static void put_depth(Log *log, const Graphics *p) {
	const VkPipelineDepthStencilStateCreateInfo *d = p->pDepthStencilState;
	STATE(DEPTH_TEST_ENABLE, "depth.test", d, depthTestEnable);
	STATE(DEPTH_WRITE_ENABLE, "depth.write", d, depthWriteEnable);
	STATE(DEPTH_COMPARE_OP, "depth.compare", d, depthCompareOp);
	STATE(DEPTH_BOUNDS_TEST_ENABLE, "depth.bounds_test", d, depthBoundsTestEnable);
	UNLESS(DYNAMIC(DEPTH_BOUNDS), "depth.bounds") if (d) put(log, "=depth.bounds", WORDS(0), &d->minDepthBounds, 2 * sizeof(float));
	STATE(STENCIL_TEST_ENABLE, "stencil.test", d, stencilTestEnable);
	FACE(front);
	FACE(back);
}

static void put_output(Log *log, const Graphics *p, const Target *t) {
	const VkPipelineMultisampleStateCreateInfo *m = p->pMultisampleState;
	STATE(RASTERIZATION_SAMPLES_EXT, "multisample.samples", m, rasterizationSamples);
	STATE(ALPHA_TO_COVERAGE_ENABLE_EXT, "multisample.alpha_to_coverage", m, alphaToCoverageEnable);
	STATE(ALPHA_TO_ONE_ENABLE_EXT, "multisample.alpha_to_one", m, alphaToOneEnable);
	UNLESS(DYNAMIC(SAMPLE_MASK_EXT), "multisample.mask") SET(log, "multisample.mask", 0, m && m->pSampleMask ? *m->pSampleMask : ~0u);
	if (m && m->sampleShadingEnable) SET_BYTES(log, "multisample.shading", 0, m->minSampleShading);

	bool colored = false;
	EACH(t->colors) {
		SET(log, "target.color", i, t->color[i]);
		colored |= t->color[i] != VK_FORMAT_UNDEFINED;
	}
	if (t->depth) SET(log, "target.depth", 0, t->depth);
	if (!colored) return;
	const VkPipelineColorBlendStateCreateInfo *b = p->pColorBlendState;
	uint32_t n = b && b->pAttachments ? b->attachmentCount : 0;
	STATE(LOGIC_OP_ENABLE_EXT, "blend.logic_enable", b, logicOpEnable);
	STATE(LOGIC_OP_EXT, "blend.logic_op", b, logicOp);
	STATE(BLEND_CONSTANTS, "blend.constants", b, blendConstants);
	UNLESS(DYNAMIC(COLOR_BLEND_ENABLE_EXT), "blend.enable") EACH(n) SET(log, "blend.enable", i, b->pAttachments[i].blendEnable);
	UNLESS(DYNAMIC(COLOR_WRITE_MASK_EXT), "blend.write_mask") EACH(n) SET(log, "blend.write_mask", i, b->pAttachments[i].colorWriteMask);
	UNLESS(DYNAMIC(COLOR_BLEND_EQUATION_EXT), "blend.equation")
		EACH(n) put(log, "=blend.equation", WORDS(i), &b->pAttachments[i].srcColorBlendFactor, sizeof(VkColorBlendEquationEXT));
	const VkPipelineColorWriteCreateInfoEXT *w = b ? in_chain(b->pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT) : NULL;
	UNLESS(DYNAMIC(COLOR_WRITE_ENABLE_EXT), "blend.write") EACH(w ? w->attachmentCount : 0) SET(log, "blend.write", i, w->pColorWriteEnables[i]);
}

static Target target_of(Device *d, const Graphics *p) {
	const Target *subpasses = find(RENDER_PASS, ID(p->renderPass) ^ ID(d));
	if (subpasses) return subpasses[p->subpass];
	Target t = {0};
	const VkPipelineRenderingCreateInfo *r = in_chain(p->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
	if (!r) return t;
	for (; t.colors < r->colorAttachmentCount && t.colors < COUNT(t.color); t.colors++) t.color[t.colors] = r->pColorAttachmentFormats[t.colors];
	t.depth = r->depthAttachmentFormat ? r->depthAttachmentFormat : r->stencilAttachmentFormat;
	return t;
}

#define HAS(part) (parts & VK_GRAPHICS_PIPELINE_LIBRARY_##part##_BIT_EXT)

static void put_graphics(Log *log, Device *d, const Graphics *p) {
	const VkPipelineLibraryCreateInfoKHR *linked = in_chain(p->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
	const VkGraphicsPipelineLibraryCreateInfoEXT *own = in_chain(p->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
	uint32_t libraries = linked ? linked->libraryCount : 0;
	VkFlags parts = own ? own->flags : libraries || p->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ? 0 : ~0u, stages = 0;
	EACH(libraries) PUT_ID(log, "library", linked->pLibraries[i]);
	EACH(HAS(PRE_RASTERIZATION_SHADERS) || HAS(FRAGMENT_SHADER) ? p->stageCount : 0) {
		put_stage(log, &p->pStages[i]);
		stages |= p->pStages[i].stage;
	}
	if (HAS(VERTEX_INPUT_INTERFACE) && !(stages & VK_SHADER_STAGE_MESH_BIT_EXT)) put_input(log, p);
	if (stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) {
		STATE(PATCH_CONTROL_POINTS_EXT, "tessellation.points", p->pTessellationState, patchControlPoints);
	}
	if (HAS(PRE_RASTERIZATION_SHADERS)) {
		bool discards = !DYNAMIC(RASTERIZER_DISCARD_ENABLE) && p->pRasterizationState && p->pRasterizationState->rasterizerDiscardEnable;
		put_raster(log, p, discards);
		if (discards) return;
	}
	bool knows_target = HAS(FRAGMENT_OUTPUT_INTERFACE) || (HAS(FRAGMENT_SHADER) && p->renderPass);
	Target t = knows_target ? target_of(d, p) : (Target){0};
	if (HAS(FRAGMENT_SHADER) && (t.depth || !knows_target)) put_depth(log, p);
	if (HAS(FRAGMENT_OUTPUT_INTERFACE)) put_output(log, p, &t);
}

#define CREATE_PIPELINES(name, Info, describe) \
	VkResult hook_##name(VkDevice device, VkPipelineCache cache, uint32_t n, const Info *infos, const VkAllocationCallbacks *allocator, VkPipeline *out) { \
		Device *d = device_of(device); \
		VkResult result = d->name(device, cache, n, infos, allocator, out); \
		EACH(result >= 0 && !settings.times_only ? n : 0) { \
			if (!out[i]) continue; \
			Log *log = begin_send(); \
			PUT_ID(log, "pipeline", out[i]); \
			describe; \
			PUT_ID(log, "created", 0); \
			end_send(false); \
		} \
		return result; \
	}
CREATE_PIPELINES(CreateGraphicsPipelines, Graphics, put_graphics(log, d, &infos[i]))
CREATE_PIPELINES(CreateComputePipelines, VkComputePipelineCreateInfo, put_stage(log, &infos[i].stage))
