package vulkan

import (
	"strconv"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

// programOf returns the program of a user's shader.
func programOf(s *scene.Shader) *program {
	switch {
	case s.Stage != scene.StageMaterial:
		return newProgram(compositeProgram.vertex, s.Fragment, nil)
	case s.Vertex == nil:
		return newProgram(meshProgram.vertex, s.Fragment, wireMesh)
	}
	return newProgram(s.Vertex, s.Fragment, wireMesh)
}

// dropProgram forgets a user's program, and its pipelines unless another has the same code.
func (e *Engine) dropProgram(id scene.AssetID) {
	digest := e.programs[id].digest
	delete(e.programs, id)
	for _, p := range e.programs {
		if p.digest == digest {
			return
		}
	}
	for k, pipeline := range e.built {
		if k.program == digest {
			delete(e.built, k)
			e.gpu.retire(func() { e.gpu.Destroy(pipeline) })
		}
	}
}

// screenInputs are the buffers that a post or resolve shader may read, and a name that says it does.
var screenInputs = [...]struct {
	buffer  adapter.Buffer
	binding int
	names   []string
}{
	{adapter.Depth, shaders.InputDepth, []string{"rc_depth"}},
	{adapter.Normal, shaders.InputNormal, []string{"rc_normal", "rc_historyNormal"}},
	{adapter.Motion, shaders.InputMotion, []string{"rc_motion"}},
	{adapter.ID, shaders.InputImage, []string{"rc_id"}},
}

// buffersRead returns those that a post or resolve shader reads. It may be nil.
func buffersRead(s *scene.Shader) (set adapter.BufferSet) {
	for _, in := range screenInputs {
		for _, name := range in.names {
			if s != nil && s.Mentions(name) {
				set |= adapter.Buffers(in.buffer)
			}
		}
	}
	return set
}

// userPass returns the pass of a post or resolve shader, which reads a colour and its own last output.
func (f *frame) userPass(name string, user adapter.Pass, color, last target) pass {
	p := pass{name: name, user: user, reads: inputs{shaders.InputScene: color, shaders.InputHistory: f.past(last, color)}}
	for _, in := range screenInputs {
		if f.draws.Has(in.buffer) {
			p.reads[in.binding] = targetOf(in.buffer)
		}
	}
	return p
}

// addResolve takes the place of the built-in TAA.
func (f *frame) addResolve() {
	cover := pass{name: "cover", tile: shaders.CoverTile} // it may draw anywhere
	cover.writes[0] = output{target: targetCover, load: vk.Clear, clear: [4]float32{1}}
	f.add(cover)
	p := f.userPass("resolve", f.plan.Resolve, targetScene, targetHistory)
	if p.reads[shaders.InputPreviousDepth] = f.past(targetPreviousDepth, targetDepth); f.draws.Has(adapter.Normal) {
		p.reads[shaders.InputPreviousNormal] = f.past(targetPreviousNormal, targetNormal)
	}
	p.writes[shaders.OutResolved] = output{target: targetResolved, load: vk.Overwrite}
	p.writes[shaders.OutTrace] = output{target: targetTrace, load: vk.Overwrite}
	f.add(p)
}

// postTarget is what the post shader at a place in the chain draws, and its last. Place -1 is what the first reads.
func postTarget(place int) (now, last target) {
	now = target{name: "post " + strconv.Itoa(place+1), format: vk.RGBA16F}
	return now, now.previous()
}

// addPosts runs the post shaders over the scene and all that lies behind it, and returns their result.
func (f *frame) addPosts(color target) (result target) {
	if len(f.plan.Posts) == 0 {
		return result
	}
	result, _ = postTarget(-1)
	whole := pass{name: "behind", program: behindProgram, reads: inputs{shaders.InputScene: color}}
	whole.writes[0] = output{target: result, load: vk.Overwrite}
	f.readIfDrawn(&whole, shaders.InputBackdrop, targetBackdrop, shaders.ModeBackdrop)
	f.add(whole)
	for i, post := range f.plan.Posts {
		now, last := postTarget(i)
		p := f.userPass(now.name+" "+post.Name, post, result, last)
		p.writes[0], result = output{target: now, load: vk.Overwrite}, now
		f.add(p)
	}
	return result
}

// drawUser runs the post or resolve shader of a pass. Each pass has a block to spare for it.
func (r *recorder) drawUser(index int, reads drawSet) error {
	user := r.passes[index].user
	var block shaders.Effect
	copy(viewAs[float32](floats.Bytes(block.Params[:])), user.Params)
	bindBatch(r, len(r.plan.Batches)+1+len(r.plan.ShadowMaps.Views)+index, block)
	return r.drawScreen(r.programs[user.Asset], pipelineKey{}, reads, everywhere)
}
