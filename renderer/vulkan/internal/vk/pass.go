package vk

// #include "binding.h"
import "C"

// MaxColors is the most colour attachments that a pass may have.
const MaxColors = 8

// Load says what an attachment holds when a pass begins.
type Load uint32

// The load operations.
const (
	Keep      Load = C.VK_ATTACHMENT_LOAD_OP_LOAD
	Clear     Load = C.VK_ATTACHMENT_LOAD_OP_CLEAR
	Overwrite Load = C.VK_ATTACHMENT_LOAD_OP_DONT_CARE
)

// Attachment describes one image of a pass. The zero value is an unused place.
type Attachment struct {
	Format Format
	Load   Load
	// Discard throws the content away when the pass ends.
	Discard bool
}

// PassInfo describes a render pass of one subpass, which changes no layout.
// Its images are in order: the used colours, the depth, the resolve target.
//
// It is a VkRenderPass rather than dynamic rendering because validation layer
// 1.3.239 misses synchronization hazards in the latter.
type PassInfo struct {
	// Colors is indexed by the location of the fragment output.
	Colors [MaxColors]Attachment
	Depth  Attachment
	// Resolve takes the mean of the samples of colour 0, which must then be the only one.
	Resolve Attachment
	Samples int
}

// colorCount returns the number of places up to the last one in use. It is at least 1: after a
// pipeline with none, lavapipe 26 gives every place the write mask and the blending of the first.
func (p *PassInfo) colorCount() int {
	n := MaxColors
	for n > 1 && p.Colors[n-1].Format == 0 {
		n--
	}
	return n
}

// CreateRenderPass creates a render pass.
func (d *Device) CreateRenderPass(info PassInfo) (RenderPass, error) {
	a := d.scratch.reset()
	images := array[C.VkAttachmentDescription](a, MaxColors+2)[:0]
	add := func(at Attachment, samples int, layout C.VkImageLayout) C.VkAttachmentReference {
		var store C.VkAttachmentStoreOp = C.VK_ATTACHMENT_STORE_OP_DONT_CARE
		if !at.Discard {
			store = C.VK_ATTACHMENT_STORE_OP_STORE
		}
		images = append(images, C.VkAttachmentDescription{
			format: C.VkFormat(at.Format), samples: C.VkSampleCountFlagBits(samples),
			loadOp: C.VkAttachmentLoadOp(at.Load), storeOp: store,
			stencilLoadOp: C.VK_ATTACHMENT_LOAD_OP_DONT_CARE, stencilStoreOp: C.VK_ATTACHMENT_STORE_OP_DONT_CARE,
			initialLayout: layout, finalLayout: layout,
		})
		return C.VkAttachmentReference{size(images) - 1, layout}
	}
	colors := array[C.VkAttachmentReference](a, info.colorCount())
	for i := range colors {
		colors[i].attachment = C.VK_ATTACHMENT_UNUSED
		if info.Colors[i].Format != 0 {
			colors[i] = add(info.Colors[i], info.Samples, ColorAttachment.layout)
		}
	}
	subpass := put(a, C.VkSubpassDescription{colorAttachmentCount: size(colors), pColorAttachments: first(colors)})
	if info.Depth.Format != 0 {
		subpass.pDepthStencilAttachment = put(a, add(info.Depth, info.Samples, DepthAttachment.layout))
	}
	if info.Resolve.Format != 0 {
		subpass.pResolveAttachments = put(a, add(info.Resolve, 1, ColorAttachment.layout))
	}
	var dependencies []C.VkSubpassDependency
	if d.Software() { // for CatchUp
		stage := ColorAttachment.stages
		dependencies = append(dependencies, C.VkSubpassDependency{srcStageMask: stage, dstStageMask: stage, dependencyFlags: C.VK_DEPENDENCY_BY_REGION_BIT})
	}
	var h C.VkRenderPass
	err := check("vkCreateRenderPass", C.vkCreateRenderPass(d.device, put(a, C.VkRenderPassCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, attachmentCount: size(images), pAttachments: first(images),
		subpassCount: 1, pSubpasses: subpass, dependencyCount: size(dependencies), pDependencies: put(a, dependencies...),
	}), nil, &h))
	return RenderPass(h), err
}

// CatchUp has a software driver finish the draws so far in the pass begun.
func (c *Commands) CatchUp() {
	stage := ColorAttachment.stages
	C.vkCmdPipelineBarrier(c.buffer, stage, stage, C.VK_DEPENDENCY_BY_REGION_BIT, 0, nil, 0, nil, 0, nil)
}

// CreateFramebuffer binds a pass's images, in the order of PassInfo.
func (d *Device) CreateFramebuffer(pass RenderPass, views []ImageView, width, height int) (Framebuffer, error) {
	a := d.scratch.reset()
	var h C.VkFramebuffer
	err := check("vkCreateFramebuffer", C.vkCreateFramebuffer(d.device, put(a, C.VkFramebufferCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, renderPass: C.VkRenderPass(pass),
		attachmentCount: size(views), pAttachments: (*C.VkImageView)(put(a, views...)),
		width: C.uint32_t(width), height: C.uint32_t(height), layers: 1,
	}), nil, &h))
	return Framebuffer(h), err
}
