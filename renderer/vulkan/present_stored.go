package vulkan

import (
	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// stored is the device's copy of the last [screen.Picture.Stored].
type stored struct {
	source *screen.Image
	image  *image
	set    drawSet
}

// load uploads an image of a buffer, unless it is the one held.
func (s *stored) load(e *Engine, m *screen.Image, b adapter.Buffer) (err error) {
	if m == nil || m == s.source {
		return nil
	}
	info := vk.ImageInfo{Width: m.Width, Height: m.Height, Levels: 1, Samples: 1, Format: targetOf(b).format, Usage: vk.ImageSampled | vk.ImageTarget}
	if s.image == nil || s.image.ImageInfo != info {
		s.free(e)
		if s.image, err = e.gpu.newImage(info); err != nil {
			return err
		}
		var list [shaders.InputCount]vk.Descriptor
		list[shaders.InputImage] = vk.Descriptor{View: s.image.view, Sampler: e.blank.Sampler}
		if err := e.rewrite(&s.set, list[:]); err != nil {
			return err
		}
	}
	s.source = m
	return e.upload.fillLevel(s.image, 0, m.Pixels)
}

// free need not wait, since presenting does.
func (s *stored) free(e *Engine) {
	if s.image != nil {
		e.retireSet(&s.set)
		e.gpu.freeImage(s.image)
	}
	*s = stored{}
}
