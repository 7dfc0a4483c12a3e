package vulkan

import (
	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// target names an image of the frame's size that passes write and read.
type target uint8

const (
	noTarget target = iota
	targetColor
	targetHDR
	targetDepth
	targetNormal
	targetMotion
	targetID
	targetScene        // the 3D scene alone: linear, premultiplied
	targetBackdrop     // the layers behind it, likewise
	targetOverlay      // the layers in front of it
	targetZ            // the depth buffer
	targetSceneSamples // targetScene and targetZ, multisampled
	targetZSamples
	targetResolved // targetScene after TAA
	targetTrace    // what TAA needs of a frame besides its colour
	targetCover    // one texel to a tile, in the top left corner; see shaders/history.glsl
	targetHistory  // the previous frame's targetResolved, and so on
	targetPreviousTrace
	targetPreviousCover
	targetPreviousDepth
	targetPreviousNormal
	targetExportColor // the parts of an adapter.Temporal
	targetExportHistoryColor
	targetExportNormal
	targetExportHistoryNormal
	targetExportGeometry
	targetCount
)

var targetFormats = [targetCount]vk.Format{
	targetColor: vk.RGBA8, targetHDR: vk.RGBA16F, targetDepth: vk.R32F, targetNormal: vk.RGBA16F,
	targetMotion: vk.RG32F, targetID: vk.R32U, targetScene: vk.RGBA16F, targetZ: vk.D32F,
	targetBackdrop: vk.RGBA16F, targetOverlay: vk.RGBA16F, targetSceneSamples: vk.RGBA16F, targetZSamples: vk.D32F,
	targetResolved: vk.RGBA16F, targetTrace: vk.RGBA16F, targetHistory: vk.RGBA16F, targetPreviousTrace: vk.RGBA16F,
	targetCover: vk.R8, targetPreviousCover: vk.R8, targetPreviousDepth: vk.R32F, targetPreviousNormal: vk.RGBA16F,
	targetExportColor: vk.RGBA16F, targetExportHistoryColor: vk.RGBA16F, targetExportNormal: vk.RGBA16F,
	targetExportHistoryNormal: vk.RGBA16F, targetExportGeometry: vk.RGBA32F,
}

// samples returns a target's samples to a pixel. Every device offers four.
func (t target) samples() int {
	if t == targetSceneSamples || t == targetZSamples {
		return 4
	}
	return 1
}

// bufferTargets gives the target that each buffer is read back from.
var bufferTargets = [adapter.BufferCount]target{
	adapter.Color: targetColor, adapter.HDR: targetHDR, adapter.Depth: targetDepth,
	adapter.Normal: targetNormal, adapter.Motion: targetMotion, adapter.ID: targetID,
}

// targets are made on first use, so one that no pass touches costs nothing.
// Frames in flight share them: the queue runs frames in order.
type targets struct {
	width, height int
	images        [targetCount]*image
	framebuffers  map[framebufferKey]vk.Framebuffer
}

type framebufferKey struct {
	pass  vk.RenderPass
	views [vk.MaxColors + 2]vk.ImageView
}

// resize drops every target if the size differs.
func (t *targets) resize(g *gpu, width, height int) {
	if width == t.width && height == t.height {
		return
	}
	old := *t
	g.retire(func() {
		for _, f := range old.framebuffers {
			g.Destroy(f)
		}
		for _, im := range old.images {
			g.freeImage(im)
		}
	})
	*t = targets{width: width, height: height, framebuffers: map[framebufferKey]vk.Framebuffer{}}
}

func (t *targets) swap(a, b target) { t.images[a], t.images[b] = t.images[b], t.images[a] }

func (t *targets) image(g *gpu, name target) (im *image, err error) {
	if t.images[name] == nil {
		info := vk.ImageInfo{
			Width: t.width, Height: t.height, Levels: 1, Samples: name.samples(),
			Format: targetFormats[name], Usage: vk.ImageColor | vk.ImageSampled | vk.ImageSource,
		}
		if info.Format == vk.D32F {
			info.Usage = vk.ImageDepth
		} else if info.Samples > 1 {
			info.Usage = vk.ImageColor
		}
		t.images[name], err = g.newImage(info)
	}
	return t.images[name], err
}

// framebuffer returns the framebuffer of the first n views of k.
func (t *targets) framebuffer(g *gpu, k framebufferKey, n int) (vk.Framebuffer, error) {
	if f, ok := t.framebuffers[k]; ok {
		return f, nil
	}
	f, err := g.CreateFramebuffer(k.pass, k.views[:n], t.width, t.height)
	if err == nil {
		t.framebuffers[k] = f
	}
	return f, err
}
