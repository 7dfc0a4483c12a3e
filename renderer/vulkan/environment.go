package vulkan

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/renderer/internal/ibl"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// environment is the scene's environment map. With the built-in studio, it is zero.
type environment struct {
	source *scene.EnvironmentMap
	// radiance is prefiltered. Sharp is not, and is made for the first skybox.
	radiance, sharp vk.Descriptor
	irradiance      [9]mgl32.Vec4
	images          []*image
}

func (e *Engine) uploadEnvironment(m *scene.EnvironmentMap) (err error) {
	light, env := ibl.Prefilter(m), &e.environment
	for i, term := range light.Irradiance {
		env.irradiance[i] = term.Vec4(0)
	}
	env.source = m
	env.radiance, err = e.uploadPanorama(light.Width, light.Levels)
	return err
}

// uploadSkybox puts the sharp map on the device, unless it is there or there is none.
func (e *Engine) uploadSkybox() (err error) {
	env := &e.environment
	if env.source == nil || env.sharp != (vk.Descriptor{}) {
		return nil
	}
	if env.sharp, err = e.uploadPanorama(ibl.Sharp(env.source, e.gpu.MaxImageSide)); err != nil {
		return fmt.Errorf("the skybox: %w", err)
	}
	return e.upload.flush()
}

// uploadPanorama takes the mip levels of an image that is half as high as it is wide.
func (e *Engine) uploadPanorama(width int, levels [][]byte) (d vk.Descriptor, err error) {
	im, err := e.gpu.newImage(vk.ImageInfo{
		Width: width, Height: width / 2, Levels: len(levels), Samples: 1, Format: vk.RGBA16F, Usage: vk.ImageSampled | vk.ImageTarget,
	})
	if err != nil {
		return d, err
	}
	e.environment.images = append(e.environment.images, im)
	for level, pixels := range levels {
		if err := e.upload.fillLevel(im, level, pixels); err != nil {
			return d, err
		}
	}
	d.View = im.view
	d.Sampler, err = e.sampler(samplerInfo(scene.Sampler{WrapV: scene.WrapClamp}, 1))
	return d, err
}

func (e *Engine) retireEnvironment() {
	for _, im := range e.environment.images {
		e.gpu.retire(func() { e.gpu.freeImage(im) })
	}
	e.environment = environment{}
}
