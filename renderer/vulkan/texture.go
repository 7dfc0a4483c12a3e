package vulkan

import (
	"math/bits"

	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// texture is uploaded once for each encoding that some material reads it in.
type texture struct {
	source       *scene.Texture
	linear, srgb *image
}

// sampled returns the descriptor of a texture, uploading it on first use.
func (e *Engine) sampled(t *texture, isSRGB bool, info vk.SamplerInfo) (d vk.Descriptor, err error) {
	im, format := &t.linear, vk.RGBA8
	if isSRGB {
		im, format = &t.srgb, vk.RGBA8SRGB
	}
	if *im == nil {
		w, h := t.source.Width, t.source.Height
		if *im, err = e.gpu.newImage(vk.ImageInfo{
			Width: w, Height: h, Levels: bits.Len(uint(max(w, h))), Samples: 1, Format: format, Usage: vk.ImageSampled | vk.ImageTarget,
		}); err != nil {
			return d, err
		}
		if err := e.upload.fillTexture(*im, t.source); err != nil {
			return d, err
		}
	}
	d.View = (*im).view
	d.Sampler, err = e.sampler(info)
	return d, err
}

func (e *Engine) retireTexture(t *texture) {
	e.gpu.retire(func() {
		e.gpu.freeImage(t.linear)
		e.gpu.freeImage(t.srgb)
	})
}

func (e *Engine) sampler(info vk.SamplerInfo) (vk.Sampler, error) {
	return cached(e.samplers, info, func() (vk.Sampler, error) { return e.gpu.CreateSampler(info) })
}

var addressModes = map[scene.Wrap]vk.Address{"": vk.Repeat, scene.WrapRepeat: vk.Repeat, scene.WrapClamp: vk.Clamp, scene.WrapMirror: vk.Mirror}

func samplerInfo(s scene.Sampler) vk.SamplerInfo {
	return vk.SamplerInfo{
		LinearMag: s.Mag != scene.FilterNearest, LinearMin: s.Min != scene.FilterNearest,
		Mipmaps: s.Mip != scene.FilterNone, LinearMip: s.Mip == "" || s.Mip == scene.FilterLinear,
		U: addressModes[s.WrapU], V: addressModes[s.WrapV],
	}
}
