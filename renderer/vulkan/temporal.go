package vulkan

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

var (
	skyProgram    = builtIn("screen.vert", "sky.frag", nil)
	coverProgram  = builtIn("screen.vert", "cover.frag", nil)
	taaProgram    = builtIn("screen.vert", "taa.frag", nil)
	exportProgram = builtIn("screen.vert", "export.frag", nil)
)

var (
	targetResolved = target{name: "resolved", format: vk.RGBA16F} // targetScene after TAA
	targetTrace    = target{name: "trace", format: vk.RGBA16F}    // what TAA needs of a frame besides its colour
	targetCover    = target{name: "cover", format: vk.R8}         // one texel to a tile, in the top left corner; see shaders/history.glsl

	targetDepth, targetNormal, targetMotion = targetOf(adapter.Depth), targetOf(adapter.Normal), targetOf(adapter.Motion)

	targetHistory, targetPreviousTrace, targetPreviousCover = targetResolved.previous(), targetTrace.previous(), targetCover.previous()
	targetPreviousDepth, targetPreviousNormal               = targetDepth.previous(), targetNormal.previous()

	exportTargets = [shaders.ExportCount]target{
		shaders.ExportColor:         {name: "export color", format: vk.RGBA16F},
		shaders.ExportHistoryColor:  {name: "export history color", format: vk.RGBA16F},
		shaders.ExportNormal:        {name: "export normal", format: vk.RGBA16F},
		shaders.ExportHistoryNormal: {name: "export history normal", format: vk.RGBA16F},
		shaders.ExportGeometry:      {name: "export geometry", format: vk.RGBA32F},
	}
)

// ageHistory makes the last frame's targets the previous ones. A frame without
// TAA leaves them alone, unless it draws depth or normals.
func (t *targets) ageHistory(p *adapter.Plan) {
	if p.AA == adapter.AATAA {
		t.age(targetResolved, targetHistory)
		t.age(targetTrace, targetPreviousTrace)
		t.age(targetCover, targetPreviousCover)
	}
	for i := range p.Posts {
		t.age(postTarget(i))
	}
	if p.Export || p.Resolve.Shader != nil {
		t.age(targetDepth, targetPreviousDepth)
		t.age(targetNormal, targetPreviousNormal)
	}
}

// past returns a target of the previous frame, or a stand-in if there was none.
// Shaders fetch from it all the same, so it has the frame's size.
func (f *frame) past(t, standIn target) target {
	if f.plan.History.Reset != "" {
		return standIn
	}
	return t
}

func (f *frame) addSky() {
	c := &f.plan.Camera
	turned := c.View.Mat3() != c.PreviousView.Mat3() || c.Projection != c.PreviousProjection
	if orthographic := c.Projection[15] != 0 || c.PreviousProjection[15] != 0; orthographic || !turned || !f.draws.Has(adapter.Motion) {
		return
	}
	p := pass{name: "sky", program: skyProgram}
	if !f.plan.Buffers.Has(adapter.Motion) && !f.plan.Export {
		p.parts = f.inScene() // only TAA reads it
	}
	p.writes[adapter.Motion] = output{target: targetMotion, load: vk.Overwrite}
	f.add(p)
}

// temporalPass returns a screen pass that is drawn bare first, and reads what TAA does.
func (f *frame) temporalPass(name string, program *program) pass {
	return pass{name: name, program: program, depth: output{target: targetZ, load: vk.Clear}, reads: inputs{
		shaders.InputScene: targetScene, shaders.InputDepth: targetDepth, shaders.InputMotion: targetMotion,
		shaders.InputHistory: f.past(targetHistory, targetScene), shaders.InputCover: targetCover,
	}}
}

func (f *frame) addTAA() {
	if f.plan.AA != adapter.AATAA {
		return
	}
	if f.plan.Resolve.Shader != nil {
		f.addResolve()
		return
	}
	p := f.temporalPass("taa", taaProgram)
	if f.dense && !f.plan.Export {
		p.depth, p.reads[shaders.InputCover] = output{}, target{}
	} else {
		f.addCover()
	}
	p.reads[shaders.InputTrace] = f.past(targetPreviousTrace, targetScene)
	// Outside the extent is what taa.frag makes of empty sky at rest.
	frames := min(f.plan.History.Length+1, shaders.RestingFrames)
	p.parts = f.inScene()
	if f.taaComposites() {
		f.write(&p, colorBuffers)
		f.clearToBackground(&p)
	}
	p.writes[shaders.OutResolved] = output{target: targetResolved, load: vk.Clear}
	p.writes[shaders.OutTrace] = output{target: targetTrace, load: vk.Clear, clear: mgl32.Vec4{0, 0, shaders.EmptyLevel, float32(frames)}}
	f.add(p)
}

// taaComposites reports whether TAA writes the colour buffers itself, since nothing is to be added to its result.
func (f *frame) taaComposites() bool {
	p := f.plan
	return p.AA == adapter.AATAA && p.Resolve.Shader == nil && len(p.Layers)+len(p.Posts) == 0
}

func (f *frame) addCover() {
	p := pass{name: "cover", program: coverProgram, tile: tileSide, reads: inputs{
		shaders.InputScene: targetScene, shaders.InputPreviousCover: f.past(targetPreviousCover, targetScene),
	}}
	p.writes[0] = output{target: targetCover, load: vk.Clear}
	p.within = f.tiles.touched(f.tiles.bounds(f.scene))
	f.add(p)
}

func (f *frame) addExport() {
	if !f.plan.Temporal {
		return
	}
	p := f.temporalPass("export", exportProgram)
	p.reads[shaders.InputNormal] = targetNormal
	p.reads[shaders.InputPreviousDepth] = f.past(targetPreviousDepth, targetDepth)
	p.reads[shaders.InputPreviousNormal] = f.past(targetPreviousNormal, targetNormal)
	p.reads[shaders.InputPreviousCover] = f.past(targetPreviousCover, targetCover)
	f.readIfDrawn(&p, shaders.InputBackdrop, targetBackdrop, shaders.ModeBackdrop)
	for i, t := range exportTargets {
		p.writes[i] = output{target: t, load: vk.Overwrite}
	}
	f.add(p)
}
