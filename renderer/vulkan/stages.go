package vulkan

import (
	"math/bits"
	"slices"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/shaders"
)

// kinds is a set of the ways in which a draw lets light through.
type kinds uint8

const (
	solid kinds = 1 << iota
	glass       // transmissive
	veil        // blended, but not transmissive
	particles
)

func kindOf(key adapter.PipelineKey) kinds {
	switch {
	case key.Has(adapter.KeyParticles):
		return particles
	case key.Transmits():
		return glass
	case key.Veils():
		return veil
	}
	return solid
}

// stage is one walk over the batches of a pass. The zero value draws each as its key says.
type stage struct {
	skips kinds
	mode  shaders.Mode
	// spares holds the buffers that it leaves alone.
	spares adapter.BufferSet
}

// The stages of a scene with veils or glass. A veil's opaque texels are drawn as a solid is,
// and the rest blended over them. Last, where it is at least half opaque, it takes the other
// buffers. That writes depth, so particles have their colour before and their ids after.
var (
	solids       = stage{skips: ^solid}
	opaqueTexels = stage{skips: ^veil, mode: shaders.ModeOpaqueTexels}
	glasses      = stage{skips: ^glass}
	identities   = []stage{{^veil, shaders.ModeHalfTexels, colorBuffers}, {^particles, 0, colorBuffers}}

	allStages   = slices.Concat([]stage{solids, opaqueTexels, glasses}, blending(0), identities)
	beforeGlass = append([]stage{solids, opaqueTexels}, blending(shaders.ModeBehindGlass)...)
	fromGlassOn = slices.Concat([]stage{glasses}, blending(shaders.ModeBeforeGlass), identities)
	glassAlone  = []stage{glasses}
	inOrder     = []stage{{}}
)

func blending(where shaders.Mode) []stage {
	return []stage{{^veil, where | shaders.ModeClearTexels, ^colorBuffers}, {^particles, where, ^colorBuffers}}
}

var (
	behindProgram    = builtIn("screen.vert", "behind.frag", nil)
	targetGlassDepth = target{name: "glass depth", format: vk.D32F}
)

// addMeshes adds a pass of the 3D scene. If it has colour and there is glass, it
// is split in two, and the picture that the glass shows is taken between them.
func (f *frame) addMeshes(p pass, hasColor bool) {
	p.view, p.from, p.to = f.plan.Main(), adapter.PhaseOpaque, adapter.PhaseDebug
	p.sampled[shaders.BindShadowMaps] = f.shadows
	if f.kinds&(glass|veil) != 0 {
		p.stages = allStages
	}
	if f.kinds&glass == 0 || !hasColor {
		f.add(p)
		return
	}
	if f.kinds&(veil|particles) != 0 {
		f.add(pass{name: p.name, view: p.view, from: p.from, to: p.to, stages: glassAlone, depth: output{target: targetGlassDepth, load: vk.Clear}})
		p.sampled[shaders.BindGlassDepth] = targetGlassDepth
	}
	p.stages = beforeGlass
	f.add(p)

	behind := target{name: "behind", format: vk.RGBA16F, levels: bits.Len(uint(max(f.plan.Width, f.plan.Height)))}
	picture := pass{name: "behind", program: behindProgram, reads: inputs{shaders.InputScene: targetScene}, shrinks: behind}
	picture.writes[0] = output{target: behind, load: vk.Overwrite}
	f.readIfDrawn(&picture, shaders.InputBackdrop, targetBackdrop, shaders.ModeBackdrop)
	f.add(picture)

	p.name, p.stages, p.sampled[shaders.BindBehind], p.depth.load = "transmission", fromGlassOn, behind, vk.Keep
	for i := range p.writes {
		p.writes[i].load = vk.Keep
	}
	f.add(p)
}

// shrink fills each level of a target from the one before.
func (r *recorder) shrink(t target) error {
	im, err := r.targets.image(&r.gpu, t)
	for level := 1; err == nil && level < im.Levels; level++ {
		im.readyLevels(r.commands, vk.CopyRead, level-1, level)
		im.readyLevels(r.commands, vk.CopyWrite, level, level+1)
		r.commands.Shrink(im.handle, im.ImageInfo, level)
	}
	return err
}
