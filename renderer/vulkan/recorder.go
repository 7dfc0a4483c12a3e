package vulkan

import (
	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// recorder records the commands of a frame's passes.
type recorder struct {
	*Engine
	*slot
	*frame

	pass     vk.PassInfo // the one begun
	bound    pipelineKey
	backlog  int // indices drawn since the driver last caught up
	inputSet int // how many of slot.inputs are taken

	// common is the frame's set for a pass that samples no target.
	common    [shaders.BindCount]vk.Descriptor
	sampled   [shaders.BindCount]target // by the set that is bound
	set       vk.DescriptorSet
	setsTaken int
}

// record records the frame: its passes in order, then the readback.
func (r *recorder) record() error {
	if r.plan.Aside {
		swap := func() { r.targets, r.aside = r.aside, r.targets }
		swap()
		defer swap()
	}
	r.targets.resize(&r.gpu, r.plan.Width, r.plan.Height)
	r.targets.ageHistory(r.plan)
	if err := r.open(); err != nil {
		return err
	}
	if r.result.Passes = r.result.Passes[:0]; r.stamps != nil {
		r.commands.Stamp(r.stamps, 0)
	}
	for i := range r.passes {
		if err := r.run(i); err != nil {
			return err
		}
		if t := r.passes[i].shrinks; t.exists() {
			if err := r.shrink(t); err != nil {
				return err
			}
		}
		if name := r.passes[i].name; i+1 == len(r.passes) || r.passes[i+1].name != name {
			r.stamp(name)
		}
	}
	return r.readBack()
}

// open fills the slot's data and starts its commands.
func (r *recorder) open() error {
	if err := r.fill(); err != nil {
		return err
	}
	if err := r.commands.Begin(); err != nil {
		return err
	}
	return r.bindFrame(&[shaders.BindCount]target{})
}

// bindFrame readies the targets that meshes are to sample, and binds a frame's set that has those
// and no other. Validation holds a set's every image to be ready, even if only dead code reads it.
func (r *recorder) bindFrame(sampled *[shaders.BindCount]target) error {
	list := r.common
	for i, t := range sampled {
		if !t.exists() {
			continue
		}
		im, err := r.targets.image(&r.gpu, t)
		if err != nil {
			return err
		}
		im.ready(r.commands, vk.Sampled)
		smooth := im.Format != vk.D32F
		list[i].View = im.view
		list[i].Sampler, err = r.sampler(vk.SamplerInfo{LinearMag: smooth, LinearMin: smooth, Mipmaps: smooth, LinearMip: smooth, U: vk.Clamp, V: vk.Clamp})
		if err != nil {
			return err
		}
	}
	if r.set != 0 && *sampled == r.sampled {
		return nil
	}
	if r.setsTaken == len(r.sets) {
		set, err := r.frameSets.take(&r.gpu)
		if err != nil {
			return err
		}
		r.sets = append(r.sets, set)
	}
	r.set, r.sampled, r.setsTaken = r.sets[r.setsTaken], *sampled, r.setsTaken+1
	r.gpu.WriteSet(r.set, r.frameSets.types, list[:])
	r.commands.BindSet(r.plain.layout, shaders.SetFrame, r.set, 0)
	return nil
}

// bindBatch gives the shaders a block, in the place that the slot keeps for a batch.
func bindBatch[T shaders.Caster | shaders.Effect | shaders.Layer | shaders.Emitter | shaders.Present](r *recorder, batch int, block T) {
	viewAs[T](r.blocks[batch*blockAlignment:])[0] = block
	r.commands.BindSet(r.plain.layout, shaders.SetFrame, r.set, uint32(batch*blockAlignment))
}

// run records one pass of the frame.
func (r *recorder) run(index int) error {
	p := &r.passes[index]
	if err := r.bindFrame(&p.sampled); err != nil {
		return err
	}
	reads, err := r.readyInputs(&p.reads)
	if err == nil {
		err = r.begin(index)
	}
	if err != nil {
		return err
	}
	defer r.commands.EndPass()
	if err := r.drawScreen(wipeProgram, pipelineKey{spares: ^adapter.Buffers(adapter.Color)}, drawSet{}, p.wipes); err != nil {
		return err
	}
	switch {
	case p.user.Shader != nil:
		return r.drawUser(index, reads)
	case p.casts:
		return r.drawCasters(p.depth.part.Layer)
	case p.program == nil:
		return r.drawBatches(p)
	case p.parts == nil:
		return r.drawPart(p, part{areas: everywhere}, reads)
	}
	for _, part := range p.parts {
		if err := r.drawPart(p, part, reads); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) drawPart(p *pass, part part, reads drawSet) error {
	mode := p.mode | part.mode
	if !p.depth.target.exists() {
		return r.drawScreen(p.program, pipelineKey{mode: mode}, reads, part.areas)
	}
	// With a depth buffer, the bare variant comes first; see shaders/history.glsl.
	if err := r.drawScreen(p.program, pipelineKey{key: adapter.KeyDepthWrite, mode: mode | shaders.ModeBare}, reads, part.areas); err != nil {
		return err
	}
	return r.drawScreen(p.program, pipelineKey{key: adapter.KeyDepthRead, mode: mode}, reads, part.areas)
}

// readyInputs readies the targets that a pass reads, and returns a set of them.
func (r *recorder) readyInputs(reads *inputs) (set drawSet, err error) {
	nearest, err := r.sampler(vk.SamplerInfo{U: vk.Clamp, V: vk.Clamp})
	if err != nil {
		return set, err
	}
	var list [shaders.InputCount]vk.Descriptor
	for i, t := range reads {
		if t == skyboxMap {
			list[i] = r.environment.sharp
		}
		if !t.exists() || t == skyboxMap {
			continue
		}
		im, err := r.targets.image(&r.gpu, t)
		if err != nil {
			return set, err
		}
		im.ready(r.commands, vk.Sampled)
		list[i] = vk.Descriptor{View: im.view, Sampler: nearest}
	}
	if r.inputSet == len(r.inputs) {
		r.inputs = append(r.inputs, drawSet{})
	}
	r.inputSet++
	err = r.rewrite(&r.inputs[r.inputSet-1], list[:])
	return r.inputs[r.inputSet-1], err
}

// begin readies the images that a pass draws in, and begins it.
func (r *recorder) begin(index int) (err error) {
	p := &r.passes[index]
	var key framebufferKey
	var clears [len(key.views)][4]float32
	var n, width, height int
	r.pass = vk.PassInfo{}
	attach := func(o output, access vk.Access) (a vk.Attachment) {
		if !o.target.exists() || err != nil {
			return a
		}
		var im *image
		if im, err = r.targets.image(&r.gpu, o.target); err != nil {
			return a
		}
		im.readyLevels(r.commands, access, o.part.Level, o.part.Level+1)
		key.views[n], err = im.viewOf(&r.gpu, o.part)
		clears[n], n = o.clear, n+1
		width, height, r.pass.Samples = max(im.Width>>o.part.Level, 1), max(im.Height>>o.part.Level, 1), max(r.pass.Samples, im.Samples)
		fleeting := im.Samples > 1 || im.Format == vk.D32F
		return vk.Attachment{Format: im.Format, Load: o.load, Discard: fleeting && !r.needsAfter(index, o.target)}
	}
	for i, o := range p.writes {
		r.pass.Colors[i] = attach(o, vk.ColorAttachment)
	}
	r.pass.Depth = attach(p.depth, vk.DepthAttachment)
	if r.pass.Resolve = attach(output{target: p.resolve, load: vk.Overwrite}, vk.ColorAttachment); err != nil {
		return err
	}
	if key.pass, err = r.renderPass(r.pass); err != nil {
		return err
	}
	framebuffer, err := r.targets.framebuffer(&r.gpu, key, n, width, height)
	if err == nil {
		tile := max(p.tile, 1)
		r.commands.BeginPass(key.pass, framebuffer, vk.Extents{
			Width: alignUp(width, tile) / tile, Height: alignUp(height, tile) / tile, Within: p.within, Cropped: p.cropped,
		}, clears[:n])
	}
	return err
}

// bind binds a program for the pass begun, with the set that it reads. Of k, it
// takes the key, the view, the buffers spared and any mode besides the frame's.
func (r *recorder) bind(p *program, k pipelineKey, set drawSet) error {
	k.program, k.mode, k.pass, k.bindings = p.digest, k.mode|r.mode, r.pass, set.bindings
	if set.handle != 0 {
		r.commands.BindSet(set.shape.layout, shaders.SetDraw, set.handle)
	}
	if k == r.bound {
		return nil
	}
	pipeline, err := r.pipeline(p, k)
	if err == nil {
		r.commands.BindPipeline(pipeline)
		r.bound = k
	}
	return err
}

// drawScreen runs a program once for each pixel of some areas.
func (r *recorder) drawScreen(p *program, k pipelineKey, reads drawSet, where areas) error {
	if where.count == 0 {
		return nil
	}
	err := r.bind(p, k, reads)
	if err == nil {
		r.drawAreas(where)
	}
	return err
}

func (r *recorder) drawAreas(where areas) { r.commands.Draw(6, where.first, where.count) }

// drawBatches runs the stages of a pass that have something to draw, and somewhere to draw it.
func (r *recorder) drawBatches(p *pass) error {
	var written adapter.BufferSet
	for i, o := range p.writes {
		if o.target.exists() {
			written |= 1 << i
		}
	}
	stages := p.stages
	if stages == nil {
		stages = inOrder
	}
	for _, s := range stages {
		if s.skips != 0 && r.kinds&^s.skips == 0 || s.spares != 0 && written&^s.spares == 0 {
			continue
		}
		if err := r.drawStage(p, s); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) drawStage(p *pass, s stage) (err error) {
	for i, b := range p.view.Batches {
		switch d := &p.view.Draws[b.First]; {
		case d.Phase < p.from || d.Phase > p.to || kindOf(d.Key)&s.skips != 0:
		case d.Key.Has(adapter.KeyLayer):
			err = r.drawLayer(i, d)
		case d.Key.Has(adapter.KeyParticles):
			err = r.drawParticles(i, d, s)
		default:
			err = r.drawMeshes(b, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
