package debug

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

func (e *Engine) drawMesh(p *adapter.Plan, d *adapter.Draw, now stage) error {
	mesh, err := committed[*scene.Mesh](e, "mesh", d.Mesh)
	if err != nil {
		return err
	}
	s := surface{canvas: &e.canvas, draw: d, stage: now}
	if s.material, err = committed[*scene.Material](e, "material", d.Material); err != nil {
		return err
	}
	if s.material.ColorMap != nil {
		if s.texture, err = e.colorMap(s.material); err != nil {
			return err
		}
	}
	e.vertices = zeroed(e.vertices, len(mesh.Positions))
	place(e.vertices, p, d, mesh)
	paint(e.vertices, morphSurface(mesh, p.Weights[d.Weights:]), s.material)
	for _, key := range now.keys(d.Key) {
		e.drawPrimitives(rasteriser{&e.canvas, key, s.shade}, mesh, int(d.Count))
	}
	return nil
}

// drawPrimitives draws the first indices of a mesh whose vertices are placed.
func (e *Engine) drawPrimitives(r rasteriser, mesh *scene.Mesh, count int) {
	at := func(i int) *vertex {
		if len(mesh.Indices) > 0 {
			return &e.vertices[mesh.Indices[i]]
		}
		return &e.vertices[i]
	}
	switch {
	case r.key.Has(adapter.KeyPoints):
		for i := range count {
			r.point(at(i))
		}
	case r.key.Has(adapter.KeyLines):
		for i := 1; i < count; i += 2 {
			r.line(*at(i - 1), *at(i))
		}
	default:
		for i := 2; i < count; i += 3 {
			r.triangle(at(i-2), at(i-1), at(i))
		}
	}
}

// place morphs, skins and projects a mesh's positions. Doubles keep a scene
// that is far from the origin steady.
func place(vertices []vertex, p *adapter.Plan, d *adapter.Draw, mesh *scene.Mesh) {
	toView, toClip := floats.WidenMatrix(&p.Camera.View).Mul4(floats.WidenMatrix(&d.Transform)), floats.WidenMatrix(&p.Camera.Projection)
	for i, position := range mesh.Positions {
		for t := range mesh.Targets {
			if offsets := mesh.Targets[t].Positions; len(offsets) > 0 && d.Key.Has(adapter.KeyMorphed) {
				position = position.Add(offsets[i].Mul(p.Weights[int(d.Weights)+t]))
			}
		}
		at := point(position)
		if d.Key.Has(adapter.KeySkinned) {
			at = skin(at, mesh.Influences, i, p.Joints[d.Joints:])
		}
		at = toView.Mul4x1(at)
		vertices[i].clip, vertices[i].depth = toClip.Mul4x1(at), float32(-at[2])
	}
}

// skin takes vertex i from object space to world space.
func skin(at mgl64.Vec4, sets []scene.Influences, i int, joints []mgl32.Mat4) mgl64.Vec4 {
	var sum mgl64.Vec4 // w gathers the weights
	for _, set := range sets {
		for k, weight := range set.Weights[i] {
			// A joint without weight may be out of range.
			if weight > 0 {
				sum = sum.Add(floats.WidenMatrix(&joints[set.Joints[i][k]]).Mul4x1(at).Mul(float64(weight)))
			}
		}
	}
	return sum.Mul(1 / sum[3])
}

func point(p mgl32.Vec3) mgl64.Vec4 {
	return mgl64.Vec4{float64(p[0]), float64(p[1]), float64(p[2]), 1}
}

// morphSurface returns a mesh that has the texture coordinates and colours of a pose.
func morphSurface(mesh *scene.Mesh, weights []float32) *scene.Mesh {
	if !mesh.MorphsSurface() {
		return mesh
	}
	out := &scene.Mesh{UV0: slices.Clone(mesh.UV0), UV1: slices.Clone(mesh.UV1), Colors: slices.Clone(mesh.Colors)}
	for i, t := range mesh.Targets {
		addScaled(out.UV0, t.UV0, weights[i])
		addScaled(out.UV1, t.UV1, weights[i])
		addScaled(out.Colors, t.Colors, weights[i])
	}
	for i := range out.Colors {
		for c, v := range out.Colors[i] {
			out.Colors[i][c] = mgl32.Clamp(v, 0, 1)
		}
	}
	return out
}

func addScaled[V mgl32.Vec2 | mgl32.Vec4](to, offsets []V, weight float32) {
	for i := range min(len(to), len(offsets)) {
		for c := range len(to[i]) {
			to[i][c] += weight * offsets[i][c]
		}
	}
}

// paint gives vertices their base colour, and their place in the colour map.
func paint(vertices []vertex, mesh *scene.Mesh, material *scene.Material) {
	for i := range vertices {
		if vertices[i].color = material.Color; len(mesh.Colors) > 0 {
			vertices[i].color = tinted(material.Color, mesh.Colors[i])
		}
	}
	use := material.ColorMap
	if use == nil {
		return
	}
	set, transform := [...][]mgl32.Vec2{mesh.UV0, mesh.UV1}[use.UV], mapTransform(use)
	for i := range vertices {
		if vertices[i].uv = use.Offset; len(set) > 0 {
			vertices[i].uv = transform.Mul3x1(set[i].Vec3(1)).Vec2()
		}
	}
}

// surface shades the fragments of one mesh.
type surface struct {
	*canvas
	draw     *adapter.Draw
	stage    stage
	material *scene.Material
	texture  texture // of the colour map, or nil
}

func (s *surface) shade(f fragment) bool {
	color, masked, blended := f.color, s.draw.Key.Has(adapter.KeyAlphaTest), s.draw.Key.Has(adapter.KeyBlend)
	if s.texture != nil && (masked || blended || len(s.light) > 0) {
		color = tinted(color, s.texture.sample(&s.material.ColorMap.Sampler, &f))
	}
	alpha := color[3]
	if masked && alpha < s.material.Cutoff || s.stage == halfTexels && alpha < 0.5 ||
		s.stage == opaqueTexels && alpha < opaqueAlpha || s.stage == clearTexels && alpha >= opaqueAlpha {
		return false
	}
	if color[3] = 1; blended && s.stage != opaqueTexels {
		color[3] = mgl32.Clamp(alpha, 0, 1)
	}
	if s.stage != clearTexels {
		s.depth[f.pixel], s.ids[f.pixel] = f.depth, s.draw.Object
	}
	if s.stage != halfTexels {
		blend(s.light, f.pixel, floats.Premultiplied(s.exposed(color)))
	}
	return true
}

// drawParticles draws soft discs, which write their emitter's id and no depth.
func (e *Engine) drawParticles(p *adapter.Plan, d *adapter.Draw, now stage) {
	c := &e.canvas
	toView, toClip := floats.WidenMatrix(&p.Camera.View), floats.WidenMatrix(&p.Camera.Projection)
	var color mgl32.Vec4
	r := rasteriser{c, d.Key, func(f fragment) bool {
		coverage := 1 - f.uv.LenSqr()
		if coverage <= 0 {
			return false
		}
		if now == particleIDs {
			c.ids[f.pixel] = d.Object
		} else {
			blend(c.light, f.pixel, color.Mul(coverage))
		}
		return true
	}}
	for _, particle := range p.Particles[d.FirstParticle:][:d.Particles] {
		color = c.exposed(particle.Color)
		middle, radius := toView.Mul4x1(point(particle.Position)), particle.Size/2
		var quad [4]vertex
		for i, uv := range [...]mgl32.Vec2{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
			offset := mgl64.Vec4{float64(uv[0] * radius), float64(uv[1] * radius)}
			quad[i] = vertex{toClip.Mul4x1(middle.Add(offset)), varying{uv: uv}}
		}
		r.triangle(&quad[0], &quad[1], &quad[2])
		r.triangle(&quad[0], &quad[2], &quad[3])
	}
}
