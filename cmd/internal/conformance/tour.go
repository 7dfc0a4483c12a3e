package conformance

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// tour draws every kind of draw, under each AA that the engine offers, and then
// empties the scene. Its pixels are not computed, so the rules that take it
// judge other things.
func (s *stage) tour(each func(what string, r *adapter.Result)) {
	frames := func(what string, count int) {
		for i := range count {
			what := fmt.Sprintf("%s, frame %d", what, i)
			if result := s.draw(what); result != nil {
				each(what, result)
			}
		}
	}
	s.apply("every kind of draw", everything()...)
	s.output(func(o *adapter.Output) { o.Tonemap, o.Exposure = adapter.TonemapNeutral, 0.5 })
	frames("no aa", 2)
	if s.info.Has(adapter.CapMSAA) {
		s.output(func(o *adapter.Output) { o.AA = adapter.AAMSAA })
		frames("msaa", 1)
	}
	if s.info.Has(adapter.CapTAA) {
		s.output(func(o *adapter.Output) { o.AA, o.Export = adapter.AATAA, true })
		frames("taa", 2)
	}
	s.apply("clear", &scene.Clear{})
	frames("cleared", 1)
}

// everything returns a scene with each kind of asset and draw.
func everything() []scene.Op {
	const texture = 50
	_, ops := posed()
	ops = append(ops, bind(sheet{id: 101, x: -5, y: -3}, sheet{id: 102, x: 50, y: 40, front: true})...)
	ops = append(ops, &scene.SetTexture{Asset: texture, Texture: &scene.Texture{
		Width: 3, Height: 1, Pixels: []byte{255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 0},
	}})
	for i, topology := range []scene.Topology{scene.Triangles, scene.Lines, scene.Points, scene.Triangles} {
		c := cardAt(scene.ObjectID(i+1), blue, float32(2*i-3), -1, -5)
		mesh, material, props := c.mesh(), c.material(), c.props()
		mesh.Topology = topology
		switch i {
		case 0: // lit, textured and coloured
			mesh.UV0, mesh.Colors = repeat(mgl32.Vec2{0.4, 0.5}, mesh.Mesh), repeat(green, mesh.Mesh)
			material.Unlit, material.ColorMap = false, &scene.Map{Texture: texture}
		case 3: // flat, with the default material and a triangle of no area
			mesh.Normals, props.Material, mesh.Positions[1] = nil, nil, mesh.Positions[0]
		}
		ops = append(ops, mesh, material, &scene.Spawn{ID: c.id, Props: props})
	}
	ahead := scene.Props{Matrix: new(viewToWorld.Mul4(mgl32.Translate3D(0, 0, -2)))}
	return append(ops,
		&scene.SetLight{ID: 60, Props: ahead, Light: scene.NewLight(scene.Point)},
		&scene.FXCreate{ID: 61, Props: ahead, Emitter: scene.NewEmitter()}, &scene.FXEmit{ID: 61, Count: 8})
}

func judgePlans(p *probe) {
	p.with(p.options(), func(s *stage) {
		s.tour(func(what string, r *adapter.Result) {
			for b := range r.Plan.Buffers.All() {
				for i := range r.Plan.Width * r.Plan.Height {
					values := channels(b, r.Frame.Pixels[b], i)
					finite := !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
					if !p.require(finite, "%s: %s at (%d, %d) is %.4g", what, b, i%r.Plan.Width, i/r.Plan.Width, values) {
						break
					}
				}
			}
		})
	})
}

func judgeDeterminism(p *probe) {
	if p.info.Buffers == 0 {
		p.skipped = "it offers no buffer"
		return
	}
	type image struct {
		frame  string
		buffer adapter.Buffer
	}
	first := map[image][]byte{}
	for range 2 {
		p.with(p.options(), func(s *stage) {
			s.tour(func(what string, r *adapter.Result) {
				for b := range r.Plan.Buffers.All() {
					before, seen := first[image{what, b}]
					p.require(!seen || bytes.Equal(before, r.Frame.Pixels[b]), "%s: %s differs", what, b)
					first[image{what, b}] = slices.Clone(r.Frame.Pixels[b])
				}
			})
		})
	}
}
