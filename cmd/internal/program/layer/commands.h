// The commands that are logged: COMMAND(name, (, parameters), (, arguments), what to add to `log`).
// A draw or dispatch has a name that begins with ">"; commands.go names its numbers.
// "!FIELD" forgets every index of a piece of state.

#define ALSO(suffix, name, ...) COMMAND(name, __VA_ARGS__) COMMAND(name##suffix, __VA_ARGS__)
#define EACH(n) for (uint32_t i = 0; i < (n); i++)
#define CLEAR(field) put(log, "!" field, NULL, 0, NULL, 0)
#define ONE(name, type, field) COMMAND(name, (, type v), (, v), SET_BYTES(log, field, 0, v))
#define ONE_EXT(name, type, field) ONE(name, type, field) ONE(name##EXT, type, field)
#define ARRAY(name, type, field) \
	COMMAND(name, (, uint32_t first, uint32_t n, const type *v), (, first, n, v), EACH(n) SET_BYTES(log, field, first + i, v[i]))
#define COUNTED(name, type, field) \
	ALSO(EXT, name, (, uint32_t n, const type *v), (, n, v), CLEAR(field); EACH(n) SET_BYTES(log, field, i, v[i]))
#define FACES(field, ...) \
	if (faces & VK_STENCIL_FACE_FRONT_BIT) SET(log, "stencil.front_" field, 0, __VA_ARGS__); \
	if (faces & VK_STENCIL_FACE_BACK_BIT) SET(log, "stencil.back_" field, 0, __VA_ARGS__)
#define STENCIL(name, field) COMMAND(name, (, VkStencilFaceFlags faces, uint32_t v), (, faces, v), FACES(field, v))
#define GROUPS(name, kind) COMMAND(name, (, uint32_t x, uint32_t y, uint32_t z), (, x, y, z), PUT(log, ">" kind, x, y, z))
#define INDIRECT(name, kind) \
	COMMAND(name, (, VkBuffer b, VkDeviceSize at, uint32_t n, uint32_t stride), (, b, at, n, stride), PUT(log, ">" kind, n, at, stride))
#define INDIRECT_COUNT(name, kind) \
	COMMAND(name, (, VkBuffer b, VkDeviceSize at, VkBuffer c, VkDeviceSize count_at, uint32_t most, uint32_t stride), \
		(, b, at, c, count_at, most, stride), PUT(log, ">" kind, most, at, stride))
#define STRIDED(array) ((__typeof__(array))((const char *)(array) + (size_t)i * stride))

COMMAND(CmdDraw, (, uint32_t n, uint32_t instances, uint32_t first, uint32_t instance), (, n, instances, first, instance),
	PUT(log, ">draw", n, instances, first, instance))
COMMAND(CmdDrawIndexed, (, uint32_t n, uint32_t instances, uint32_t first, int32_t offset, uint32_t instance),
	(, n, instances, first, offset, instance), PUT(log, ">draw_indexed", n, instances, first, offset, instance))
COMMAND(CmdDrawMultiEXT, (, uint32_t n, const VkMultiDrawInfoEXT *v, uint32_t instances, uint32_t instance, uint32_t stride),
	(, n, v, instances, instance, stride),
	EACH(n) PUT(log, ">draw", STRIDED(v)->vertexCount, instances, STRIDED(v)->firstVertex, instance))
COMMAND(CmdDrawMultiIndexedEXT,
	(, uint32_t n, const VkMultiDrawIndexedInfoEXT *v, uint32_t instances, uint32_t instance, uint32_t stride, const int32_t *offset),
	(, n, v, instances, instance, stride, offset),
	EACH(n) PUT(log, ">draw_indexed", STRIDED(v)->indexCount, instances, STRIDED(v)->firstIndex, offset ? *offset : STRIDED(v)->vertexOffset, instance))
INDIRECT(CmdDrawIndirect, "draw_indirect")
INDIRECT(CmdDrawIndexedIndirect, "draw_indexed_indirect")
INDIRECT(CmdDrawMeshTasksIndirectEXT, "draw_mesh_tasks_indirect")
INDIRECT_COUNT(CmdDrawIndirectCount, "draw_indirect_count")
INDIRECT_COUNT(CmdDrawIndirectCountKHR, "draw_indirect_count")
INDIRECT_COUNT(CmdDrawIndirectCountAMD, "draw_indirect_count")
INDIRECT_COUNT(CmdDrawIndexedIndirectCount, "draw_indexed_indirect_count")
INDIRECT_COUNT(CmdDrawIndexedIndirectCountKHR, "draw_indexed_indirect_count")
INDIRECT_COUNT(CmdDrawIndexedIndirectCountAMD, "draw_indexed_indirect_count")
INDIRECT_COUNT(CmdDrawMeshTasksIndirectCountEXT, "draw_mesh_tasks_indirect_count")
COMMAND(CmdDrawIndirectByteCountEXT, (, uint32_t instances, uint32_t instance, VkBuffer b, VkDeviceSize at, uint32_t less, uint32_t stride),
	(, instances, instance, b, at, less, stride), PUT(log, ">draw_indirect_byte_count", instances, instance, stride))
GROUPS(CmdDrawMeshTasksEXT, "draw_mesh_tasks")
GROUPS(CmdDispatch, "dispatch")
ALSO(KHR, CmdDispatchBase, (, uint32_t a, uint32_t b, uint32_t c, uint32_t x, uint32_t y, uint32_t z), (, a, b, c, x, y, z),
	PUT(log, ">dispatch_base", x, y, z, a, b, c))
COMMAND(CmdDispatchIndirect, (, VkBuffer b, VkDeviceSize at), (, b, at), PUT(log, ">dispatch_indirect", at))

COMMAND(CmdBindPipeline, (, VkPipelineBindPoint point, VkPipeline p), (, point, p),
	put(log, "bind", &(uint64_t){ID(p)}, sizeof(uint64_t), &point, sizeof point))
COMMAND(CmdPushConstants, (, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t at, uint32_t n, const void *v),
	(, layout, stages, at, n, v), put(log, "push", WORDS(at), v, n))
COMMAND(CmdExecuteCommands, (, uint32_t n, const VkCommandBuffer *v), (, n, v), EACH(n) add_commands(log, v[i]))
COMMAND(CmdBeginDebugUtilsLabelEXT, (, const VkDebugUtilsLabelEXT *v), (, v), put_text(log, "label", 0, v->pLabelName))
COMMAND(CmdEndDebugUtilsLabelEXT, (), (), PUT_ID(log, "unlabel", 0))
COMMAND(CmdDebugMarkerBeginEXT, (, const VkDebugMarkerMarkerInfoEXT *v), (, v), put_text(log, "label", 0, v->pMarkerName))
COMMAND(CmdDebugMarkerEndEXT, (), (), PUT_ID(log, "unlabel", 0))

ARRAY(CmdSetViewport, VkViewport, "viewport.area")
ARRAY(CmdSetScissor, VkRect2D, "viewport.scissor")
COUNTED(CmdSetViewportWithCount, VkViewport, "viewport.area")
COUNTED(CmdSetScissorWithCount, VkRect2D, "viewport.scissor")
ONE(CmdSetLineWidth, float, "raster.line_width")
ONE_EXT(CmdSetCullMode, VkCullModeFlags, "raster.cull")
ONE_EXT(CmdSetFrontFace, VkFrontFace, "raster.front_face")
ONE_EXT(CmdSetRasterizerDiscardEnable, VkBool32, "raster.discard")
ONE(CmdSetPolygonModeEXT, VkPolygonMode, "raster.polygon")
ONE_EXT(CmdSetPrimitiveTopology, VkPrimitiveTopology, "input.topology")
ONE_EXT(CmdSetPrimitiveRestartEnable, VkBool32, "input.restart")
ONE(CmdSetPatchControlPointsEXT, uint32_t, "tessellation.points")
ONE_EXT(CmdSetDepthTestEnable, VkBool32, "depth.test")
ONE_EXT(CmdSetDepthWriteEnable, VkBool32, "depth.write")
ONE_EXT(CmdSetDepthCompareOp, VkCompareOp, "depth.compare")
ONE_EXT(CmdSetDepthBoundsTestEnable, VkBool32, "depth.bounds_test")
ONE_EXT(CmdSetDepthBiasEnable, VkBool32, "depth.bias_enable")
ONE(CmdSetDepthClampEnableEXT, VkBool32, "depth.clamp")
COMMAND(CmdSetDepthBias, (, float a, float b, float c), (, a, b, c), SET_BYTES(log, "depth.bias", 0, ((float[]){a, b, c})))
COMMAND(CmdSetDepthBounds, (, float a, float b), (, a, b), SET_BYTES(log, "depth.bounds", 0, ((float[]){a, b})))
ONE_EXT(CmdSetStencilTestEnable, VkBool32, "stencil.test")
STENCIL(CmdSetStencilCompareMask, "compare_mask")
STENCIL(CmdSetStencilWriteMask, "write_mask")
STENCIL(CmdSetStencilReference, "reference")
ALSO(EXT, CmdSetStencilOp, (, VkStencilFaceFlags faces, VkStencilOp a, VkStencilOp b, VkStencilOp c, VkCompareOp compare),
	(, faces, a, b, c, compare), FACES("ops", a, b, c, compare))
ONE(CmdSetRasterizationSamplesEXT, VkSampleCountFlagBits, "multisample.samples")
ONE(CmdSetAlphaToCoverageEnableEXT, VkBool32, "multisample.alpha_to_coverage")
ONE(CmdSetAlphaToOneEnableEXT, VkBool32, "multisample.alpha_to_one")
COMMAND(CmdSetSampleMaskEXT, (, VkSampleCountFlagBits n, const VkSampleMask *v), (, n, v), SET(log, "multisample.mask", 0, *v))
ONE(CmdSetLogicOpEnableEXT, VkBool32, "blend.logic_enable")
ONE(CmdSetLogicOpEXT, VkLogicOp, "blend.logic_op")
ARRAY(CmdSetColorBlendEnableEXT, VkBool32, "blend.enable")
ARRAY(CmdSetColorBlendEquationEXT, VkColorBlendEquationEXT, "blend.equation")
ARRAY(CmdSetColorWriteMaskEXT, VkColorComponentFlags, "blend.write_mask")
COMMAND(CmdSetColorWriteEnableEXT, (, uint32_t n, const VkBool32 *v), (, n, v), CLEAR("blend.write"); EACH(n) SET(log, "blend.write", i, v[i]))
COMMAND(CmdSetBlendConstants, (, const float v[4]), (, v), put(log, "=blend.constants", WORDS(0), v, 4 * sizeof *v))
ALSO(EXT, CmdBindVertexBuffers2,
	(, uint32_t first, uint32_t n, const VkBuffer *b, const VkDeviceSize *at, const VkDeviceSize *sizes, const VkDeviceSize *strides),
	(, first, n, b, at, sizes, strides), EACH(strides ? n : 0) SET(log, "input.stride", first + i, strides[i]))
COMMAND(CmdSetVertexInputEXT,
	(, uint32_t n, const VkVertexInputBindingDescription2EXT *b, uint32_t m, const VkVertexInputAttributeDescription2EXT *a), (, n, b, m, a),
	CLEAR("input.stride"); CLEAR("input.rate"); CLEAR("input.attribute");
	EACH(n) { SET(log, "input.stride", b[i].binding, b[i].stride); SET(log, "input.rate", b[i].binding, b[i].inputRate); }
	EACH(m) SET(log, "input.attribute", a[i].location, a[i].binding, a[i].format, a[i].offset))
