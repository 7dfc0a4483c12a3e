package vulkan

import (
	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

var skyboxProgram = builtIn("screen.vert", "skybox.frag", nil)

// skyboxMap stands for the sharp environment map among the targets that a pass reads.
var skyboxMap = target{name: "skybox map"}

// addSkybox fills the target that the scene's colour is then drawn over.
func (f *frame) addSkybox() {
	if !f.plan.Skybox || !f.composites() {
		return
	}
	p := pass{name: "skybox", program: skyboxProgram, reads: inputs{shaders.InputImage: skyboxMap}}
	if p.writes[adapter.Color] = (output{target: targetScene, load: vk.Overwrite}); f.multisamples() {
		p.writes[adapter.Color].target = targetSceneSamples
	}
	f.readIfDrawn(&p, shaders.InputBackdrop, targetBackdrop, shaders.ModeBackdrop)
	f.add(p)
}
