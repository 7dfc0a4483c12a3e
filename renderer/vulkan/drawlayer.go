package vulkan

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

var layerProgram = builtIn("layer.vert", "layer.frag", nil)

// bank is a resident glyph bank.
type bank struct {
	source  *scene.GlyphBank
	texture texture
	set     drawSet
}

func (e *Engine) uploadBank(b *bank) (err error) {
	b.texture.source = &scene.Texture{Width: b.source.Width, Height: b.source.Height, Pixels: b.source.Pixels}
	var list [shaders.InputCount]vk.Descriptor
	if list[shaders.InputImage], err = e.sampled(&b.texture, reading{isSRGB: true}, vk.SamplerInfo{}); err == nil {
		err = e.rewrite(&b.set, list[:])
	}
	return err
}

func (e *Engine) retireBank(b *bank) {
	e.retireTexture(&b.texture)
	e.retireSet(&b.set)
}

// drawLayer draws a layer from the bank in its slot.
func (r *recorder) drawLayer(batch int, d *adapter.Draw) error {
	l := &r.plan.Layers[d.Layer]
	if l.Slot >= len(r.glyphSlots) || r.glyphSlots[l.Slot] != l.Glyphs {
		return fmt.Errorf("draw %d expects glyph bank %d in slot %d, where it was not committed", d.ID, l.Glyphs, l.Slot)
	}
	return r.drawCells(batch, d, r.banks[l.Glyphs], r.layers[d.Layer])
}

func (r *recorder) drawCells(batch int, d *adapter.Draw, b *bank, where areas) error {
	l, tile := &r.plan.Layers[d.Layer], b.source.Tile
	bindBatch(r, batch, shaders.Layer{
		Bounds: mgl32.Vec4{float32(l.Min[0]), float32(l.Min[1]), float32(l.Max[0]), float32(l.Max[1])},
		Color:  floats.Premultiplied(l.Color), Origin: l.Origin, Zoom: l.Zoom,
		MotionOffset: l.MotionOffset, MotionScale: l.MotionScale,
		Window: [2]int32{int32(l.Columns), int32(l.Rows)}, Tile: [2]int32{int32(tile[0]), int32(tile[1])},
		FirstCell: int32(r.firstCell + l.First), BankColumns: int32(b.source.Width / tile[0]), ID: uint32(d.Object),
	})
	if err := r.bind(layerProgram, pipelineKey{key: d.Key}, b.set); err != nil {
		return err
	}
	r.drawAreas(where)
	return nil
}
