package vulkan

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

// pass declares what a render pass reads and writes. Its barriers follow.
type pass struct {
	// reads is indexed by binding in set 1, and writes by fragment output.
	reads  [textureBindings]target
	writes [vk.MaxColors]output
	z      target
	// resolve receives the mean of the samples of colour 0.
	resolve target
	// tile, unless 0, is the side in pixels that each texel written stands for.
	tile int
}

type output struct {
	target target
	load   vk.Load
	clear  mgl32.Vec4
}

// recorder records one frame's commands.
type recorder struct {
	*Engine
	*slot
	plan *adapter.Plan
	mode mode // what every pipeline of the frame shares
	// draws holds the buffers that the plan asks for, and those that TAA reads.
	draws adapter.BufferSet

	written   [targetCount]bool // by the passes so far
	pass      vk.PassInfo       // the one begun
	bound     pipelineKey
	backlog   int  // indices drawn since the driver last caught up
	worked    bool // the current step has used a target
	inputSets int  // how many of slot.inputs are taken
}

// open fills the slot's data and starts its commands.
func (r *recorder) open() error {
	if err := r.fill(); err != nil {
		return err
	}
	if err := r.commands.Begin(); err != nil {
		return err
	}
	r.bindBlock(0)
	return nil
}

// bindBlock gives the shaders a batch's block, and returns it to be filled in.
func (r *recorder) bindBlock(batch int) *batchBlock {
	r.commands.BindSet(r.layout, 0, r.set, uint32(batch*sizeOf[batchBlock]()))
	return &r.blocks[batch]
}

// begin readies the images of p and begins it.
func (r *recorder) begin(p *pass) error {
	if err := r.bindReads(p); err != nil {
		return err
	}
	var key framebufferKey
	var clears [len(key.views)][4]float32
	n := 0
	attach := func(o output, access vk.Access) error {
		im, err := r.use(o.target, access)
		if im != nil {
			key.views[n], clears[n] = im.view, o.clear
			n++
		}
		return err
	}
	r.pass = vk.PassInfo{Samples: p.z.samples(), Depth: p.z != noTarget}
	for i, o := range p.writes {
		if o.target != noTarget {
			r.pass.Colors[i] = vk.Attachment{Format: targetFormats[o.target], Load: o.load}
			r.written[o.target] = true
		}
		if err := attach(o, vk.ColorAttachment); err != nil {
			return err
		}
	}
	// Depth is reversed, so a clear to zero is the far plane.
	err := attach(output{target: p.z}, vk.DepthAttachment)
	if err != nil {
		return err
	}
	if err := attach(output{target: p.resolve}, vk.ColorAttachment); err != nil {
		return err
	}
	if key.pass, err = r.renderPass(r.pass); err != nil {
		return err
	}
	framebuffer, err := r.targets.framebuffer(&r.gpu, key, n)
	if err == nil {
		tile := max(p.tile, 1)
		r.commands.BeginPass(key.pass, framebuffer, alignUp(r.plan.Width, tile)/tile, alignUp(r.plan.Height, tile)/tile, clears[:n])
	}
	return err
}

// use readies a target for an access. It returns nil for noTarget.
func (r *recorder) use(t target, access vk.Access) (*image, error) {
	if t == noTarget {
		return nil, nil
	}
	im, err := r.targets.image(&r.gpu, t)
	if err == nil {
		im.ready(r.commands, access)
		r.worked = true
	}
	return im, err
}

func (r *recorder) bindReads(p *pass) error {
	if p.reads == [textureBindings]target{} {
		return nil
	}
	list := r.blankTextures()
	for i, t := range p.reads {
		im, err := r.use(t, vk.Sampled)
		if err != nil {
			return err
		}
		if im != nil {
			list[i].View = im.view
		}
	}
	if r.inputSets == len(r.inputs) {
		set, err := r.textureSets.take(&r.gpu)
		if err != nil {
			return err
		}
		r.inputs = append(r.inputs, set)
	}
	set := r.inputs[r.inputSets]
	r.inputSets++
	r.gpu.WriteSet(set, r.textureSets.types, list[:])
	r.commands.BindSet(r.layout, 1, set)
	return nil
}

// bindPipeline binds a program for the pass begun.
func (r *recorder) bindPipeline(p *program, key adapter.PipelineKey, extra mode) error {
	k := pipelineKey{p, key, r.mode | extra, r.pass}
	if k == r.bound {
		return nil
	}
	pipeline, err := r.pipeline(k)
	if err == nil {
		r.commands.BindPipeline(pipeline)
		r.bound = k
	}
	return err
}

// screenPass runs a program once for each pixel. With a depth buffer it runs
// the program's bare variant first; see shaders/history.glsl.
func (r *recorder) screenPass(p *pass, program *program, extra mode) error {
	if err := r.begin(p); err != nil {
		return err
	}
	defer r.commands.EndPass()
	draw := func(key adapter.PipelineKey, extra mode) error {
		err := r.bindPipeline(program, key, extra)
		if err == nil {
			r.commands.Draw(3, 0, 1)
		}
		return err
	}
	if p.z == noTarget {
		return draw(0, extra)
	}
	if err := draw(adapter.KeyDepthWrite, extra|modeBare); err != nil {
		return err
	}
	return draw(adapter.KeyDepthRead, extra)
}
