package vulkan

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/renderer/internal/ibl"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// environment is the scene's environment map, prefiltered. With the built-in
// studio, it is zero.
type environment struct {
	image      *image
	radiance   vk.Descriptor
	irradiance [9]mgl32.Vec4
}

func (e *Engine) uploadEnvironment(m *scene.EnvironmentMap) (err error) {
	light, env := ibl.Prefilter(m), &e.environment
	if env.image, err = e.gpu.newImage(vk.ImageInfo{
		Width: light.Width, Height: light.Height, Levels: len(light.Levels), Samples: 1,
		Format: vk.RGBA16F, Usage: vk.ImageSampled | vk.ImageTarget,
	}); err != nil {
		return err
	}
	for level, pixels := range light.Levels {
		if err := e.upload.fillLevel(env.image, level, pixels); err != nil {
			return err
		}
	}
	for i, term := range light.Irradiance {
		env.irradiance[i] = term.Vec4(0)
	}
	env.radiance.View = env.image.view
	env.radiance.Sampler, err = e.sampler(samplerInfo(scene.Sampler{WrapV: scene.WrapClamp}))
	return err
}

func (e *Engine) retireEnvironment() {
	old := e.environment.image
	e.gpu.retire(func() { e.gpu.freeImage(old) })
	e.environment = environment{}
}
