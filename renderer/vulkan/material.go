package vulkan

import (
	"fmt"
	"math/bits"

	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// textureBindings is the size of the descriptor set through which a material
// reads its maps, and a screen pass its inputs.
const textureBindings = 10

type textureList [textureBindings]vk.Descriptor

// texture is uploaded once for each encoding that some material reads it in.
type texture struct {
	source       *scene.Texture
	linear, srgb *image
}

type material struct {
	source *scene.Material
	maps   textureList
	set    vk.DescriptorSet
}

// bindMaps points a material's set at its textures as they are now.
func (e *Engine) bindMaps(m *material) (err error) {
	maps := e.blankTextures()
	for i, use := range m.source.Maps() {
		if use == nil {
			continue
		}
		isColor := i == 0 || i == 4
		if maps[i], err = e.sampled(e.textures[use.Texture], isColor, samplerInfo(use.Sampler)); err != nil {
			return fmt.Errorf("texture %d: %w", use.Texture, err)
		}
	}
	if maps == m.maps || maps == e.blankTextures() {
		return nil
	}
	set, err := e.textureSet(maps)
	if err == nil {
		e.retireMaps(m)
		m.maps, m.set = maps, set
	}
	return err
}

func (e *Engine) retireMaps(m *material) {
	if m.set != e.blankSet {
		e.textureSets.retire(&e.gpu, m.set)
	}
}

func (e *Engine) blankTextures() (list textureList) {
	for i := range list {
		list[i] = e.blank
	}
	return list
}

func (e *Engine) textureSet(list textureList) (vk.DescriptorSet, error) {
	set, err := e.textureSets.take(&e.gpu)
	if err == nil {
		e.gpu.WriteSet(set, e.textureSets.types, list[:])
	}
	return set, err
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
		if err := e.upload.fillTexture(*im, t.source.Pixels); err != nil {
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
	if s, ok := e.samplers[info]; ok {
		return s, nil
	}
	s, err := e.gpu.CreateSampler(info)
	if err == nil {
		e.samplers[info] = s
	}
	return s, err
}

var addressModes = map[scene.Wrap]vk.Address{"": vk.Repeat, scene.WrapRepeat: vk.Repeat, scene.WrapClamp: vk.Clamp, scene.WrapMirror: vk.Mirror}

func samplerInfo(s scene.Sampler) vk.SamplerInfo {
	return vk.SamplerInfo{
		LinearMag: s.Mag != scene.FilterNearest, LinearMin: s.Min != scene.FilterNearest,
		Mipmaps: s.Mip != scene.FilterNone, LinearMip: s.Mip == "" || s.Mip == scene.FilterLinear,
		U: addressModes[s.WrapU], V: addressModes[s.WrapV],
	}
}
