package vulkan

import (
	"math/bits"

	"rendercap/internal/mipmap"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// texture is uploaded once for each way in which some material reads it.
type texture struct {
	source   *scene.Texture
	readings map[reading]*version
	solid    *bool // whether all of it is opaque; nil until that matters
}

// reading is what decides the texels of a texture's levels.
type reading struct {
	isSRGB bool
	alpha  mipmap.Alpha
}

// version is a texture on the device. That of a mask lasts only while it has users,
// since an animated cutoff asks for many.
type version struct {
	*image
	users int
}

// readingOf returns how a material reads a texture as one of its maps.
func (t *texture) readingOf(m *scene.Material, p *scene.MaterialProperty) reading {
	r := reading{isSRGB: p.SRGB}
	if p.Key != "color_map" || m.Alpha == scene.AlphaOpaque {
		return r
	}
	if t.solid == nil {
		t.solid = new(mipmap.Solid(t.source.Pixels))
	}
	switch {
	case *t.solid:
	case m.Alpha == scene.AlphaBlend:
		r.alpha = mipmap.Blended
	case m.Alpha == scene.AlphaMask:
		r.alpha = mipmap.Masked(m.Cutoff, m.Color[3], m.ColorMap.Min == scene.FilterNearest)
	}
	return r
}

// sampled returns the descriptor of a texture, uploading it on first use.
func (e *Engine) sampled(t *texture, r reading, info vk.SamplerInfo) (d vk.Descriptor, err error) {
	if t.readings[r] == nil {
		if err := e.uploadTexture(t, r); err != nil {
			return d, err
		}
	}
	d.View = t.readings[r].view
	d.Sampler, err = e.sampler(info)
	return d, err
}

func (e *Engine) uploadTexture(t *texture, r reading) error {
	s := t.source
	info := vk.ImageInfo{
		Width: s.Width, Height: s.Height, Levels: bits.Len(uint(max(s.Width, s.Height))), Samples: 1,
		Format: vk.RGBA8, Usage: vk.ImageSampled | vk.ImageTarget,
	}
	if r.isSRGB {
		info.Format = vk.RGBA8SRGB
	}
	var levels []mipmap.Level
	if r.alpha != (mipmap.Alpha{}) {
		levels = r.alpha.Levels(s.Width, s.Height, append([][]byte{s.Pixels}, s.Mips...))
		info.Levels = len(levels)
	}
	im, err := e.gpu.newImage(info)
	if err != nil {
		return err
	}
	if t.readings == nil {
		t.readings = map[reading]*version{}
	}
	if t.readings[r] = (&version{image: im}); levels == nil {
		return e.upload.fillTexture(im, s)
	}
	for i := 0; i < len(levels) && err == nil; i++ {
		err = e.upload.fillLevel(im, i, levels[i].Pixels)
	}
	return err
}

// maskUse is a material's hold on the version of a texture that suits its cutoff.
type maskUse struct {
	texture *texture
	reading reading
}

// releaseMask ends a hold, if there is one. The version stays until sweepMasks,
// for the material that may replace its user.
func (e *Engine) releaseMask(u *maskUse) {
	if u.texture != nil {
		u.texture.readings[u.reading].users--
		e.released, *u = append(e.released, *u), maskUse{}
	}
}

// sweepMasks retires the versions that have lost their last user.
func (e *Engine) sweepMasks() {
	for _, u := range e.released {
		if v := u.texture.readings[u.reading]; v != nil && v.users == 0 {
			e.retireVersion(v)
			delete(u.texture.readings, u.reading)
		}
	}
	e.released = nil
}

func (e *Engine) retireTexture(t *texture) {
	for _, v := range t.readings {
		e.retireVersion(v)
	}
}

func (e *Engine) retireVersion(v *version) {
	im := v.image
	v.image = nil
	e.gpu.retire(func() { e.gpu.freeImage(im) })
}

func (e *Engine) sampler(info vk.SamplerInfo) (vk.Sampler, error) {
	return cached(e.samplers, info, func() (vk.Sampler, error) { return e.gpu.CreateSampler(info) })
}

var addressModes = map[scene.Wrap]vk.Address{"": vk.Repeat, scene.WrapRepeat: vk.Repeat, scene.WrapClamp: vk.Clamp, scene.WrapMirror: vk.Mirror}

func samplerInfo(s scene.Sampler, anisotropy int) vk.SamplerInfo {
	info := vk.SamplerInfo{
		LinearMag: s.Mag != scene.FilterNearest, LinearMin: s.Min != scene.FilterNearest,
		Mipmaps: s.Mip != scene.FilterNone, LinearMip: s.Mip == "" || s.Mip == scene.FilterLinear,
		U: addressModes[s.WrapU], V: addressModes[s.WrapV],
	}
	if anisotropy > 1 && info.LinearMag && info.LinearMin && info.Mipmaps { // some drivers would blur any other
		info.Anisotropy = anisotropy
	}
	return info
}
