package vulkan

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

// addShadows draws each shadow view in a layer of one target, unless the frame shades nothing.
func (f *frame) addShadows() {
	s := &f.plan.ShadowMaps
	if len(s.Views) == 0 || f.draws&colorBuffers == 0 && !f.composites() {
		return
	}
	// Spare layers save making it anew whenever a cascade comes or goes.
	f.shadows = target{name: "shadows", format: vk.D32F, width: s.Size, height: s.Size, layers: alignUp(len(s.Views), 4)}
	f.mode |= shaders.ModeShadows
	for i := range s.Views {
		f.add(pass{name: "shadows", casts: true, depth: output{target: f.shadows, load: vk.Clear, part: vk.Part{Layer: i}}})
	}
}

// writeShadowViews gives shaders the plan's shadow views, and tells each light which are its own.
func writeShadowViews(views []shaders.ShadowView, block *shaders.Frame, p *adapter.Plan) {
	_, eye := splitView(p.Camera.View)
	first := 0
	for i := range p.ShadowMaps.Views {
		v := &p.ShadowMaps.Views[i]
		x, y, z, w := shadowToClip(&v.Camera, eye).Rows()
		views[i] = shaders.ShadowView{X: x, Y: y, Z: z, W: w, Until: mgl32.Vec4{v.Until}}
		if v.Light != p.ShadowMaps.Views[first].Light {
			first = i
		}
		cone := &block.Lights[v.Light].Cone
		cone[2], cone[3] = float32(first), float32(i+1-first)
	}
}

// shadowToClip takes scene space, whose origin is at eye, to a shadow view's clip space.
func shadowToClip(c *adapter.Camera, eye mgl32.Vec3) (m mgl32.Mat4) {
	view, projection := floats.WidenMatrix(&c.View), floats.WidenMatrix(&c.Projection)
	for i, v := range projection.Mul4(view.Mul4(mgl64.Translate3D(floats.Widen(eye).Elem()))) {
		m[i] = float32(v)
	}
	return m
}

// drawCasters draws one of the plan's shadow views. The casters' instances follow those of the draws.
func (r *recorder) drawCasters(index int) error {
	view := &r.plan.ShadowMaps.Views[index]
	_, eye := splitView(r.plan.Camera.View)
	bindBatch(r, len(r.plan.Batches)+1+index, shaders.Caster{ToClip: shadowToClip(&view.Camera, eye)})
	for _, b := range view.Batches {
		d := &r.plan.ShadowMaps.Casters[b.First]
		mesh, material := r.meshes[d.Mesh], r.materials[d.Material]
		if mesh == nil || material == nil {
			return fmt.Errorf("caster %d uses mesh %d and material %d, which were not both committed", d.ID, d.Mesh, d.Material)
		}
		k := pipelineKey{key: d.Key&^adapter.KeyBlend | adapter.KeyUnlit, mode: shaders.ModeCaster | mesh.needs}
		if !d.Key.Has(adapter.KeyShader) {
			k.key |= adapter.KeyFlat
		}
		if d.Key.Has(adapter.KeyBlend) {
			k.mode |= shaders.ModeHalfTexels
		} else if !d.Key.Has(adapter.KeyAlphaTest | adapter.KeyShader) {
			material = r.materials[scene.NoAsset] // so that opaque casters share their pipelines
		}
		k.mode |= material.modeOn(mesh.source)
		if err := r.bindMesh(mesh, material, k); err != nil {
			return err
		}
		r.drawWhole(mesh, int(d.Count), len(r.plan.Draws)+b.First, b.Count)
	}
	return nil
}
