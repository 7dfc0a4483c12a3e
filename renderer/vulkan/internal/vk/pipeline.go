package vk

// #include "binding.h"
import "C"

import "unsafe"

// CreatePipelineLayout creates a layout of descriptor sets.
func (d *Device) CreatePipelineLayout(sets ...SetLayout) (PipelineLayout, error) {
	a := d.scratch.reset()
	var h C.VkPipelineLayout
	err := check("vkCreatePipelineLayout", C.vkCreatePipelineLayout(d.device, put(a, C.VkPipelineLayoutCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, setLayoutCount: size(sets), pSetLayouts: (*C.VkDescriptorSetLayout)(put(a, sets...)),
	}), nil, &h))
	return PipelineLayout(h), err
}

// CreatePipelineCache creates a cache from what PipelineCacheData returned.
func (d *Device) CreatePipelineCache(data []byte) (PipelineCache, error) {
	var a arena
	defer a.free()
	var h C.VkPipelineCache
	err := check("vkCreatePipelineCache", C.vkCreatePipelineCache(d.device, put(&a, C.VkPipelineCacheCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, initialDataSize: C.size_t(len(data)), pInitialData: unsafe.Pointer(put(&a, data...)),
	}), nil, &h))
	return PipelineCache(h), err
}

// PipelineCacheData returns the content of a cache.
func (d *Device) PipelineCacheData(cache PipelineCache) ([]byte, error) {
	var n C.size_t
	if err := check("vkGetPipelineCacheData", C.vkGetPipelineCacheData(d.device, C.VkPipelineCache(cache), &n, nil)); err != nil {
		return nil, err
	}
	data := make([]byte, n)
	err := check("vkGetPipelineCacheData", C.vkGetPipelineCacheData(d.device, C.VkPipelineCache(cache), &n, unsafe.Pointer(first(data))))
	return data[:n], err
}

// VertexBinding is a vertex buffer's layout; Stride is in bytes.
type VertexBinding struct {
	Stride      int
	PerInstance bool
}

// VertexAttribute is a shader input's place in a binding; Offset is in bytes.
type VertexAttribute struct {
	Location, Binding, Offset int
	Format                    Format
}

// PipelineInfo describes a graphics pipeline with a dynamic viewport.
type PipelineInfo struct {
	Layout   PipelineLayout
	Pass     RenderPass
	PassInfo PassInfo
	// Vertex and Fragment are SPIR-V. Constants[n] is specialization constant n.
	Vertex, Fragment []byte
	Constants        []uint32
	Bindings         []VertexBinding
	Attributes       []VertexAttribute

	Topology                       Topology
	CullBack, CullFront, Clockwise bool
	// The depth test passes greater or equal values.
	DepthTest, DepthWrite bool
	// Blend lays premultiplied colour 0 over what is there.
	Blend bool
	// Writes has bit n set if colour n is written.
	Writes uint8
}

// CreatePipeline creates a pipeline. It may be called concurrently.
func (d *Device) CreatePipeline(cache PipelineCache, p *PipelineInfo) (Pipeline, error) {
	a := &arena{}
	defer a.free()
	stages := array[C.VkPipelineShaderStageCreateInfo](a, 2)
	defer func() {
		for _, s := range stages {
			C.vkDestroyShaderModule(d.device, s.module, nil)
		}
	}()
	stages[0].stage, stages[1].stage = C.VK_SHADER_STAGE_VERTEX_BIT, C.VK_SHADER_STAGE_FRAGMENT_BIT
	for i, code := range [][]byte{p.Vertex, p.Fragment} {
		s := &stages[i]
		s.sType, s.pName, s.pSpecializationInfo = C.VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, a.text("main"), p.specialization(a)
		if err := check("vkCreateShaderModule", C.vkCreateShaderModule(d.device, put(a, C.VkShaderModuleCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, codeSize: C.size_t(len(code)), pCode: (*C.uint32_t)(unsafe.Pointer(put(a, code...))),
		}), nil, &s.module)); err != nil {
			return 0, err
		}
	}
	var h C.VkPipeline
	err := check("vkCreateGraphicsPipelines", C.vkCreateGraphicsPipelines(d.device, C.VkPipelineCache(cache), 1, put(a, C.VkGraphicsPipelineCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, stageCount: size(stages), pStages: first(stages),
		pVertexInputState: p.vertexInput(a),
		pInputAssemblyState: put(a, C.VkPipelineInputAssemblyStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, topology: C.VkPrimitiveTopology(p.Topology),
		}),
		pViewportState: put(a, C.VkPipelineViewportStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, viewportCount: 1, scissorCount: 1,
		}),
		pRasterizationState: put(a, C.VkPipelineRasterizationStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, lineWidth: 1,
			cullMode:  truth(p.CullBack)*C.VK_CULL_MODE_BACK_BIT | truth(p.CullFront)*C.VK_CULL_MODE_FRONT_BIT,
			frontFace: C.VkFrontFace(truth(p.Clockwise) * C.VK_FRONT_FACE_CLOCKWISE),
		}),
		pMultisampleState: put(a, C.VkPipelineMultisampleStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, rasterizationSamples: C.VkSampleCountFlagBits(p.PassInfo.Samples),
		}),
		pDepthStencilState: put(a, C.VkPipelineDepthStencilStateCreateInfo{
			sType:           C.VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
			depthTestEnable: truth(p.DepthTest), depthWriteEnable: truth(p.DepthWrite), depthCompareOp: C.VK_COMPARE_OP_GREATER_OR_EQUAL,
		}),
		pColorBlendState: p.blending(a),
		pDynamicState: put(a, C.VkPipelineDynamicStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, dynamicStateCount: 2,
			pDynamicStates: put[C.VkDynamicState](a, C.VK_DYNAMIC_STATE_VIEWPORT, C.VK_DYNAMIC_STATE_SCISSOR),
		}),
		layout: C.VkPipelineLayout(p.Layout), renderPass: C.VkRenderPass(p.Pass),
	}), nil, &h))
	return Pipeline(h), err
}

func (p *PipelineInfo) specialization(a *arena) *C.VkSpecializationInfo {
	entries := array[C.VkSpecializationMapEntry](a, len(p.Constants))
	for i := range entries {
		entries[i] = C.VkSpecializationMapEntry{C.uint32_t(i), C.uint32_t(4 * i), 4}
	}
	return put(a, C.VkSpecializationInfo{size(entries), first(entries), C.size_t(4 * len(entries)), unsafe.Pointer(put(a, p.Constants...))})
}

func (p *PipelineInfo) vertexInput(a *arena) *C.VkPipelineVertexInputStateCreateInfo {
	bindings := array[C.VkVertexInputBindingDescription](a, len(p.Bindings))
	for i, b := range p.Bindings {
		rate := C.VkVertexInputRate(truth(b.PerInstance) * C.VK_VERTEX_INPUT_RATE_INSTANCE)
		bindings[i] = C.VkVertexInputBindingDescription{C.uint32_t(i), C.uint32_t(b.Stride), rate}
	}
	attributes := array[C.VkVertexInputAttributeDescription](a, len(p.Attributes))
	for i, at := range p.Attributes {
		attributes[i] = C.VkVertexInputAttributeDescription{C.uint32_t(at.Location), C.uint32_t(at.Binding), C.VkFormat(at.Format), C.uint32_t(at.Offset)}
	}
	return put(a, C.VkPipelineVertexInputStateCreateInfo{
		sType:                         C.VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
		vertexBindingDescriptionCount: size(bindings), pVertexBindingDescriptions: first(bindings),
		vertexAttributeDescriptionCount: size(attributes), pVertexAttributeDescriptions: first(attributes),
	})
}

func (p *PipelineInfo) blending(a *arena) *C.VkPipelineColorBlendStateCreateInfo {
	states := array[C.VkPipelineColorBlendAttachmentState](a, p.PassInfo.colorCount())
	for i := range states {
		states[i] = C.VkPipelineColorBlendAttachmentState{
			blendEnable:         truth(p.Blend && i == 0),
			srcColorBlendFactor: C.VK_BLEND_FACTOR_ONE, dstColorBlendFactor: C.VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
			srcAlphaBlendFactor: C.VK_BLEND_FACTOR_ONE, dstAlphaBlendFactor: C.VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
			colorWriteMask: C.VkColorComponentFlags(p.Writes>>i&1) * 0xf,
		}
	}
	return put(a, C.VkPipelineColorBlendStateCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, attachmentCount: size(states), pAttachments: first(states),
	})
}
