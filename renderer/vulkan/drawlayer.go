package vulkan

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

var layerProgram = &program{vertex: "layer.vert", fragment: "layer.frag"}

// bank is a resident glyph bank.
type bank struct {
	source  *scene.GlyphBank
	texture texture
	set     vk.DescriptorSet
}

func (e *Engine) uploadBank(b *bank) (err error) {
	b.texture.source = &scene.Texture{Width: b.source.Width, Height: b.source.Height, Pixels: b.source.Pixels}
	list := e.blankTextures()
	if list[0], err = e.sampled(&b.texture, true, vk.SamplerInfo{}); err == nil {
		b.set, err = e.textureSet(list)
	}
	return err
}

func (e *Engine) retireBank(b *bank) {
	e.retireTexture(&b.texture)
	e.textureSets.retire(&e.gpu, b.set)
}

// layerBlock takes a batchBlock's place; shaders/layer.glsl describes it.
type layerBlock struct {
	bounds, color          mgl32.Vec4
	origin, motionOffset   mgl32.Vec2
	window, tile           [2]int32
	zoom, motionScale      float32
	firstCell, bankColumns int32
	id                     uint32
}

func (r *recorder) backdropPass() error { return r.layerPass(adapter.PhaseTerrain, targetBackdrop) }
func (r *recorder) overlayPass() error  { return r.layerPass(adapter.PhaseUI, targetOverlay) }

// layerPass draws the layers of the first or the last phase.
func (r *recorder) layerPass(phase adapter.Phase, color target) error {
	draws := r.plan.Draws
	if len(draws) == 0 || draws[0].Phase != phase && draws[len(draws)-1].Phase != phase {
		return nil
	}
	var p pass
	p.writes[outMotion] = r.shared(adapter.Motion)
	p.writes[outID] = r.shared(adapter.ID)
	if r.composites() {
		p.writes[outColor] = output{target: color, load: vk.Clear}
	}
	if p == (pass{}) {
		return nil
	}
	return r.drawPass(&p, phase, phase)
}

// drawLayer draws a layer from the bank in its slot, and fills in its block.
func (r *recorder) drawLayer(batch adapter.Batch, block *batchBlock) error {
	d := &r.plan.Draws[batch.First]
	l := &r.plan.Layers[d.Layer]
	if l.Slot >= len(r.glyphSlots) || r.glyphSlots[l.Slot] != l.Glyphs {
		return fmt.Errorf("draw %d expects glyph bank %d in slot %d, where it was not committed", d.ID, l.Glyphs, l.Slot)
	}
	return r.drawCells(d, r.banks[l.Glyphs], block)
}

func (r *recorder) drawCells(d *adapter.Draw, b *bank, block *batchBlock) error {
	l, tile := &r.plan.Layers[d.Layer], b.source.Tile
	*(*layerBlock)(unsafe.Pointer(block)) = layerBlock{
		bounds: mgl32.Vec4{float32(l.Min[0]), float32(l.Min[1]), float32(l.Max[0]), float32(l.Max[1])},
		color:  premultiplied(l.Color), origin: l.Origin, zoom: l.Zoom,
		motionOffset: l.MotionOffset, motionScale: l.MotionScale,
		window: [2]int32{int32(l.Columns), int32(l.Rows)}, tile: [2]int32{int32(tile[0]), int32(tile[1])},
		firstCell: int32(r.firstCell + l.First), bankColumns: int32(b.source.Width / tile[0]), id: uint32(d.Object),
	}
	if err := r.bindPipeline(layerProgram, d.Key, 0); err != nil {
		return err
	}
	r.commands.BindSet(r.layout, 1, b.set)
	r.commands.Draw(int(d.Count), 0, 1)
	return nil
}
