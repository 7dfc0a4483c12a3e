package debug

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
)

// drawParticles draws soft discs, which write their emitter's id and no depth.
func (e *Engine) drawParticles(p *adapter.Plan, d *adapter.Draw) error {
	c := &e.canvas
	toView, toClip := widen(&p.Camera.View), widen(&p.Camera.Projection)
	var color mgl32.Vec4
	r := rasteriser{c, d.Key, func(f fragment) bool {
		coverage := 1 - f.uv.LenSqr()
		if coverage <= 0 {
			return false
		}
		blend(c.light, f.pixel, color.Mul(coverage))
		c.ids[f.pixel] = d.Object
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
	return nil
}
