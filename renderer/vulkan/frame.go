package vulkan

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// record records the frame: its passes in order, then the readback.
func (r *recorder) record() error {
	r.mode, r.draws = frameMode(r.plan)|r.floor, frameBuffers(r.plan)
	r.targets.resize(&r.gpu, r.plan.Width, r.plan.Height)
	if err := r.open(); err != nil {
		return err
	}
	if r.frame.Passes = r.frame.Passes[:0]; r.stamps != nil {
		r.commands.Stamp(r.stamps, 0)
	}
	for _, step := range frameSteps {
		if err := step.run(r); err != nil {
			return err
		}
		r.stamp(step.name)
	}
	return nil
}

// frameSteps are the parts of a frame. Each does nothing if the plan has no use for it.
var frameSteps = [...]struct {
	name string
	run  func(*recorder) error
}{
	{"history", (*recorder).rotateHistory},
	{"sky", (*recorder).skyPass},
	{"backdrop", (*recorder).backdropPass},
	{"scene", (*recorder).scenePass},
	{"multisample", (*recorder).multisamplePass},
	{"cover", (*recorder).coverPass},
	{"taa", (*recorder).taaPass},
	{"export", (*recorder).exportPass},
	{"overlay", (*recorder).overlayPass},
	{"composite", (*recorder).compositePass},
	{"readback", (*recorder).readBack},
}

func frameMode(p *adapter.Plan) mode {
	// Blending must happen before the tone curve. With none, meshes can write
	// display colour, which saves a pass and its target.
	m := modeDirect
	for _, b := range p.Batches {
		if p.Draws[b.First].Key.Has(adapter.KeyBlend) {
			m = 0
		}
	}
	if p.AA != "" && p.AA != adapter.AANone {
		m = 0
	}
	if p.Environment.Map != nil {
		m |= modeEnvironmentMap
	}
	if p.Tonemap == adapter.TonemapNeutral {
		m |= modeNeutral
	}
	if len(p.Lights) == 1 && p.Lights[0].Type == scene.Directional {
		m |= modeSunOnly
	}
	return m
}

func frameBuffers(p *adapter.Plan) adapter.BufferSet {
	set := p.Buffers
	if p.AA == adapter.AATAA {
		set |= adapter.Buffers(adapter.Depth, adapter.Motion)
	}
	if p.Export {
		set |= adapter.Buffers(adapter.Normal)
	}
	return set
}

// wanted returns the output for a buffer, or none if the frame has no use for it.
func (r *recorder) wanted(b adapter.Buffer, load vk.Load, clearTo mgl32.Vec4) output {
	if !r.draws.Has(b) {
		return output{}
	}
	return output{bufferTargets[b], load, clearTo}
}

// shared is wanted for a buffer that several passes draw in: the first clears it.
func (r *recorder) shared(b adapter.Buffer) output {
	if r.written[bufferTargets[b]] {
		return r.wanted(b, vk.Keep, mgl32.Vec4{})
	}
	return r.wanted(b, vk.Clear, mgl32.Vec4{})
}

const colorBuffers adapter.BufferSet = 1<<adapter.Color | 1<<adapter.HDR

// composites reports whether the scene and the layers go to targets of their own.
func (r *recorder) composites() bool {
	return r.mode&modeDirect == 0 && r.draws&colorBuffers != 0 || r.plan.AA == adapter.AATAA
}

func (r *recorder) scenePass() error {
	p := pass{z: targetZ}
	p.writes[outDepth] = r.wanted(adapter.Depth, vk.Clear, mgl32.Vec4{})
	p.writes[outNormal] = r.wanted(adapter.Normal, vk.Clear, mgl32.Vec4{})
	p.writes[outMotion] = r.shared(adapter.Motion)
	p.writes[outID] = r.shared(adapter.ID)
	switch {
	case r.multisamples():
		// Depth, normal, motion and id have no mean, so they take a pass of their own.
		if p == (pass{z: targetZ}) {
			return nil
		}
	case r.composites():
		p.writes[outColor] = output{target: targetScene, load: vk.Clear}
	default:
		p.writes[outColor] = r.wanted(adapter.Color, vk.Clear, displayColor(r.plan.Background))
		p.writes[outHDR] = r.wanted(adapter.HDR, vk.Clear, premultiplied(r.plan.Background))
	}
	return r.drawPass(&p, adapter.PhaseOpaque, adapter.PhaseDebug)
}

func (r *recorder) multisamples() bool { return r.plan.AA == adapter.AAMSAA && r.composites() }

func (r *recorder) multisamplePass() error {
	if !r.multisamples() {
		return nil
	}
	p := pass{z: targetZSamples, resolve: targetScene}
	p.writes[outColor] = output{target: targetSceneSamples, load: vk.Clear}
	return r.drawPass(&p, adapter.PhaseOpaque, adapter.PhaseDebug)
}

// drawPass runs the plan's batches from one phase to another, inclusive.
func (r *recorder) drawPass(p *pass, from, to adapter.Phase) error {
	if err := r.begin(p); err != nil {
		return err
	}
	defer r.commands.EndPass()
	for i, b := range r.plan.Batches {
		if phase := r.plan.Draws[b.First].Phase; phase < from || phase > to {
			continue
		}
		draw := (*recorder).drawMeshes
		switch key := r.plan.Draws[b.First].Key; {
		case key.Has(adapter.KeyLayer):
			draw = (*recorder).drawLayer
		case key.Has(adapter.KeyParticles):
			draw = (*recorder).drawParticles
		}
		if err := draw(r, b, r.bindBlock(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) compositePass() error {
	if !r.composites() || r.draws&colorBuffers == 0 {
		return nil
	}
	var p pass
	var layers mode
	p.reads[0] = targetScene
	if r.written[targetResolved] {
		p.reads[0] = targetResolved
	}
	if r.written[targetBackdrop] {
		p.reads[1], layers = targetBackdrop, layers|modeBackdrop
	}
	if r.written[targetOverlay] {
		p.reads[2], layers = targetOverlay, layers|modeOverlay
	}
	p.writes[outColor] = r.wanted(adapter.Color, vk.Overwrite, mgl32.Vec4{})
	p.writes[outHDR] = r.wanted(adapter.HDR, vk.Overwrite, mgl32.Vec4{})
	return r.screenPass(&p, compositeProgram, layers)
}

func (r *recorder) readBack() (err error) {
	r.frame.Pixels = [adapter.BufferCount][]byte{}
	for b := range adapter.BufferCount {
		if r.plan.Buffers.Has(b) && err == nil {
			r.frame.Pixels[b], err = r.copyOut(bufferTargets[b], b.PixelBytes())
		}
	}
	r.commands.MemoryBarrier(vk.CopyWrite, vk.HostRead)
	return err
}

// copyOut returns the memory that will hold a target once the frame is done.
func (r *recorder) copyOut(t target, pixelBytes int) ([]byte, error) {
	size := r.plan.Width * r.plan.Height * pixelBytes
	if err := r.gpu.grow(&r.readback[t], size, vk.BufferTarget, forReadback); err != nil {
		return nil, err
	}
	im, err := r.use(t, vk.CopyRead)
	if err != nil {
		return nil, err
	}
	r.commands.CopyFromImage(im.handle, r.readback[t].handle, vk.Rows{Count: r.plan.Height, Width: r.plan.Width})
	return r.readback[t].bytes[:size], nil
}
