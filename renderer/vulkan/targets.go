package vulkan

import (
	"cmp"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// target describes an image that passes write and read. The zero value is none.
type target struct {
	name   string
	format vk.Format
	// width and height are in texels; 0 is the frame's.
	width, height int
	// levels and samples are 1 if 0. With any layers, shaders read an array.
	levels, layers, samples int
}

func (t target) exists() bool { return t.name != "" }

// previous names the target as the last frame left it; see [targets.age].
func (t target) previous() target {
	t.name = "previous " + t.name
	return t
}

// multisampled has four samples to a pixel, which every device offers.
func (t target) multisampled() target {
	t.name, t.samples = t.name+" samples", 4
	return t
}

var (
	targetScene    = target{name: "scene", format: vk.RGBA16F}    // the 3D scene alone: linear, premultiplied
	targetBackdrop = target{name: "backdrop", format: vk.RGBA16F} // the layers behind it, likewise
	targetOverlay  = target{name: "overlay", format: vk.RGBA16F}  // the layers in front of it
	targetZ        = target{name: "z", format: vk.D32F}           // reversed: 0 is the far plane

	targetSceneSamples, targetZSamples = targetScene.multisampled(), targetZ.multisampled()
)

// sampleFormats gives the format of a pixel by its type of sample, and their number.
var sampleFormats = [...][5]vk.Format{
	adapter.SampleByte:  {1: vk.R8, 4: vk.RGBA8},
	adapter.SampleHalf:  {4: vk.RGBA16F},
	adapter.SampleFloat: {1: vk.R32F, 2: vk.RG32F, 4: vk.RGBA32F},
	adapter.SampleUint:  {1: vk.R32U, 4: vk.RGBA32U},
}

// targetOf returns the target that a buffer is read back from.
func targetOf(b adapter.Buffer) target {
	return target{name: b.String(), format: sampleFormats[b.Spec().Sample][b.PixelSamples()]}
}

// targets are made on first use, so one that no pass touches costs nothing.
// Frames in flight share them: the queue runs frames in order.
type targets struct {
	width, height int // of the frame, in pixels
	images        map[string]*image
	framebuffers  map[framebufferKey]vk.Framebuffer
}

type framebufferKey struct {
	pass  vk.RenderPass
	views [vk.MaxColors + 2]vk.ImageView
}

// resize drops every target if the frame's size differs.
func (t *targets) resize(g *gpu, width, height int) {
	if width == t.width && height == t.height {
		return
	}
	for name := range t.images {
		t.drop(g, name)
	}
	*t = targets{width, height, map[string]*image{}, map[framebufferKey]vk.Framebuffer{}}
}

func (t *targets) drop(g *gpu, name string) {
	im, framebuffers := t.images[name], t.framebuffers
	g.retire(func() {
		for _, f := range framebuffers {
			g.Destroy(f)
		}
		g.freeImage(im)
	})
	t.images[name], t.framebuffers = nil, map[framebufferKey]vk.Framebuffer{}
}

// age hands a target's content to its previous, and takes the older image to draw in.
func (t *targets) age(now, previous target) {
	t.images[now.name], t.images[previous.name] = t.images[previous.name], t.images[now.name]
}

// image returns a target's image, which is new if the target's description has changed.
func (t *targets) image(g *gpu, d target) (im *image, err error) {
	info := vk.ImageInfo{
		Width: cmp.Or(d.width, t.width), Height: cmp.Or(d.height, t.height),
		Levels: max(d.levels, 1), Layers: d.layers, Samples: max(d.samples, 1), Format: d.format, Usage: vk.ImageColor,
	}
	if d.format == vk.D32F {
		info.Usage = vk.ImageDepth
	}
	if info.Samples == 1 {
		info.Usage |= vk.ImageSampled | vk.ImageSource
	}
	if info.Levels > 1 {
		info.Usage |= vk.ImageTarget
	}
	if im = t.images[d.name]; im != nil && im.ImageInfo == info {
		return im, nil
	} else if im != nil {
		t.drop(g, d.name)
	}
	im, err = g.newImage(info)
	t.images[d.name] = im
	return im, err
}

// framebuffer returns the framebuffer of the first n views of k, with its size in texels.
func (t *targets) framebuffer(g *gpu, k framebufferKey, n, width, height int) (vk.Framebuffer, error) {
	return cached(t.framebuffers, k, func() (vk.Framebuffer, error) { return g.CreateFramebuffer(k.pass, k.views[:n], width, height) })
}
