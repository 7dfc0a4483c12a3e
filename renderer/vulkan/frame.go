package vulkan

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

// pass declares a step of a frame: what it reads and writes, and its work.
// Its barriers follow, and so does whether a depth buffer or samples are kept.
type pass struct {
	name string // in a profile
	// reads is indexed by binding, and writes by fragment output.
	reads  inputs
	writes [vk.MaxColors]output
	depth  output
	// sampled holds what meshes read through the frame's set, by binding.
	sampled [shaders.BindCount]target
	// shrinks has each of its levels filled from the one before, once the pass has ended.
	shrinks target
	// resolve receives the mean of the samples of colour 0.
	resolve target
	// tile, unless 0, is the side in pixels that each texel written stands for.
	tile int
	// within, unless empty, bounds what is drawn, in texels. With cropped, nothing outside it is cleared or resolved either.
	within  area
	cropped bool

	// wipes is where colour 0 is emptied first, in place of a clear.
	wipes areas

	// With a program, the pass runs it for each pixel, in this mode besides the frame's.
	program *program
	mode    shaders.Mode
	// parts, if any, are the only pixels that it runs for.
	parts []part
	// user, if it has a Shader, is run in the place of a program.
	user adapter.Pass
	// Without either, it draws a view's batches from one phase to another, inclusive.
	view     adapter.View
	from, to adapter.Phase
	// stages, if any, go over those batches in turn.
	stages []stage
	// casts has it draw, in place of all that, the shadow view that has the number of its depth's layer.
	casts bool
}

func (p *pass) wipe(where areas) { p.wipes, p.writes[adapter.Color].load = where, vk.Overwrite }

// part is where a pass runs its program with some more bits of mode.
type part struct {
	areas areas
	mode  shaders.Mode
}

type inputs [shaders.InputCount]target

type output struct {
	target target
	load   vk.Load
	clear  mgl32.Vec4
	part   vk.Part
}

// frame is the list of passes that draws a plan.
type frame struct {
	plan *adapter.Plan
	mode shaders.Mode // what every pipeline of the frame shares
	// draws holds the buffers that the plan asks for, and those that TAA reads.
	draws  adapter.BufferSet
	passes []pass
	kinds  kinds // of the draws
	// shadows holds the depth of each shadow view, if there are any.
	shadows target
	extent
	parts [8]part // room for the passes': the scene's, then those of the composite
}

// build lists the passes of a plan, once its extent is known. Each step adds none if the plan has no use for it.
func (f *frame) build(p *adapter.Plan, mode shaders.Mode) {
	*f = frame{plan: p, extent: f.extent, mode: mode | frameMode(p), draws: frameBuffers(p), passes: f.passes[:0]}
	for _, b := range p.Batches {
		key := p.Draws[b.First].Key
		if f.kinds |= kindOf(key); key.Has(adapter.KeyBlend) || key.Transmits() {
			f.mode &^= shaders.ModeDirect
		}
	}
	f.addShadows()
	f.addSky()
	f.addLayers("backdrop", adapter.PhaseTerrain, targetBackdrop, markBackdrop)
	f.addSkybox()
	f.addScene()
	f.addMultisample()
	f.addTAA()
	f.addExport()
	f.addLayers("overlay", adapter.PhaseUI, targetOverlay, markOverlay)
	f.addComposite()
}

func (f *frame) add(p pass) { f.passes = append(f.passes, p) }

// writes reports whether a pass so far draws in a target.
func (f *frame) writes(t target) bool {
	for i := range f.passes {
		if slices.ContainsFunc(f.passes[i].writes[:], func(o output) bool { return o.target.name == t.name }) {
			return true
		}
	}
	return false
}

// needsAfter reports whether a later pass than one reads a target, or draws over what it holds.
func (f *frame) needsAfter(index int, t target) bool {
	for i := index + 1; i < len(f.passes); i++ {
		p := &f.passes[i]
		keeps := func(o output) bool { return o.target == t && o.load == vk.Keep }
		if slices.Contains(p.reads[:], t) || slices.Contains(p.sampled[:], t) || keeps(p.depth) || slices.ContainsFunc(p.writes[:], keeps) {
			return true
		}
	}
	return false
}

func frameMode(p *adapter.Plan) shaders.Mode {
	// Blending must happen before the tone curve. With none, meshes can write
	// display colour, which saves a pass and its target.
	m := shaders.ModeDirect
	if p.AA != "" && p.AA != adapter.AANone || p.Skybox || len(p.Posts) > 0 {
		m = 0
	}
	if p.Environment.Map != nil {
		m |= shaders.ModeEnvironmentMap
	}
	if p.MarkNonFinite {
		m |= shaders.ModeMarks
	}
	if p.Tonemap == adapter.TonemapNeutral {
		m |= shaders.ModeNeutral
	}
	if len(p.Lights) == 1 && p.Lights[0].Type == scene.Directional {
		m |= shaders.ModeSunOnly
	}
	return m
}

func frameBuffers(p *adapter.Plan) adapter.BufferSet {
	set := p.Buffers | buffersRead(p.Resolve.Shader)
	for _, post := range p.Posts {
		set |= buffersRead(post.Shader)
	}
	if p.AA == adapter.AATAA {
		set |= adapter.Buffers(adapter.Depth, adapter.Motion)
	}
	if p.Export {
		set |= adapter.Buffers(adapter.Normal)
	}
	return set
}

// write has a pass draw in those of some buffers that the frame has use for. The
// first pass to draw in a buffer clears it to 0.
func (f *frame) write(p *pass, buffers adapter.BufferSet) {
	for b := range (buffers & f.draws).All() {
		p.writes[b] = f.onto(targetOf(b))
	}
}

// onto returns the output that keeps what the passes so far have drawn in a target.
func (f *frame) onto(t target) output {
	if f.writes(t) {
		return output{target: t, load: vk.Keep}
	}
	return output{target: t, load: vk.Clear}
}

const colorBuffers adapter.BufferSet = 1<<adapter.Color | 1<<adapter.HDR

// composites reports whether the scene and the layers go to targets of their own.
func (f *frame) composites() bool {
	return f.mode&shaders.ModeDirect == 0 && f.draws&colorBuffers != 0 || f.plan.AA == adapter.AATAA || len(f.plan.Posts) > 0
}

// readByTiles reports whether no pass reads the scene and the backdrop whole.
func (f *frame) readByTiles() bool {
	p := f.plan
	return f.kinds&glass == 0 && len(p.Posts) == 0 && !p.Skybox && !p.Temporal
}

func (f *frame) multisamples() bool { return f.plan.AA == adapter.AAMSAA && f.composites() }

func (f *frame) addScene() {
	p := pass{name: "scene", depth: output{target: targetZ, load: vk.Clear}}
	f.write(&p, ^colorBuffers)
	switch {
	case f.multisamples():
		// The other buffers have no mean, so they take a pass of their own.
		if f.draws&^colorBuffers == 0 {
			return
		}
	case f.composites():
		if p.writes[adapter.Color] = f.onto(targetScene); f.readByTiles() && f.plan.AA != adapter.AATAA {
			p.wipe(f.scene)
		}
	default:
		f.write(&p, colorBuffers)
		f.clearToBackground(&p)
	}
	f.addMeshes(p, f.composites() && !f.multisamples())
}

func (f *frame) addMultisample() {
	if f.multisamples() {
		p := pass{name: "multisample", depth: output{target: targetZSamples, load: vk.Clear}, resolve: targetScene}
		p.writes[adapter.Color] = f.onto(targetSceneSamples)
		if f.readByTiles() {
			p.within, p.cropped = f.tiles.bounds(f.scene), true
		}
		f.addMeshes(p, true)
	}
}

// addLayers draws the layers of the first or the last phase.
func (f *frame) addLayers(name string, phase adapter.Phase, color target, mark marks) {
	draws := f.plan.Draws
	if len(draws) == 0 || draws[0].Phase != phase && draws[len(draws)-1].Phase != phase {
		return
	}
	p := pass{name: name, view: f.plan.Main(), from: phase, to: phase}
	if f.write(&p, adapter.Buffers(adapter.Motion, adapter.ID)); f.composites() {
		p.writes[adapter.Color] = f.onto(color)
	}
	if f.composites() && (mark == markOverlay || f.readByTiles()) {
		p.wipe(f.tiles.gather(mark, 0, 0))
	}
	if p.writes != [vk.MaxColors]output{} {
		f.add(p)
	}
}

var (
	compositeProgram = builtIn("screen.vert", "composite.frag", nil)
	wipeProgram      = builtIn("screen.vert", "wipe.frag", nil)
)

func (f *frame) addComposite() {
	p := pass{name: "composite", program: compositeProgram}
	if p.reads[shaders.InputScene] = targetScene; f.writes(targetResolved) {
		p.reads[shaders.InputScene] = targetResolved
	}
	if p.reads[shaders.InputPost] = f.addPosts(p.reads[shaders.InputScene]); len(f.plan.Posts) > 0 {
		p.mode = shaders.ModePost
	}
	if !f.composites() || f.draws&colorBuffers == 0 || f.taaComposites() {
		return
	}
	if f.writes(targetBackdrop) {
		p.reads[shaders.InputBackdrop] = targetBackdrop
	}
	if f.writes(targetOverlay) {
		p.reads[shaders.InputOverlay] = targetOverlay
	}
	// Each tile reads only what may be in it.
	const all = markScene | markBackdrop | markOverlay
	p.parts = f.parts[1:1]
	for want := marks(1); want <= all; want++ {
		p.parts = append(p.parts, part{f.tiles.gather(want, all, want), want.mode()})
	}
	f.write(&p, colorBuffers)
	f.clearToBackground(&p)
	f.add(p)
}

// inScene returns the parts of a pass that runs only where the 3D scene may be.
func (f *frame) inScene() []part {
	f.parts[0] = part{areas: f.scene}
	return f.parts[:1]
}

func (f *frame) clearToBackground(p *pass) {
	color, hdr := &p.writes[adapter.Color], &p.writes[adapter.HDR]
	color.load, color.clear = vk.Clear, displayColor(f.plan.Background)
	hdr.load, hdr.clear = vk.Clear, backgroundOf(f.plan)
}

// readIfDrawn gives a pass an input that the frame may lack, and the mode that says it is there.
func (f *frame) readIfDrawn(p *pass, input int, t target, present shaders.Mode) {
	if f.writes(t) {
		p.reads[input], p.mode = t, p.mode|present
	}
}
