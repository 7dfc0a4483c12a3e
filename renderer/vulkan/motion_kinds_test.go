package vulkan

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// ribbon is a strip of three squares. Its second joint and its two morph targets
// pull the right end fully, the next vertices by half, and the left square not at all.
func ribbon() (m *scene.Mesh, pull []float32) {
	m = &scene.Mesh{Influences: make([]scene.Influences, 1), Targets: make([]scene.Target, 2)}
	pull = []float32{0, 0, 0, 0, 0.5, 0.5, 1, 1}
	for i, p := range pull {
		m.Positions = append(m.Positions, mgl32.Vec3{float32(i/2) - 1.5, 0.5 - float32(i%2), 0})
		m.Influences[0].Joints = append(m.Influences[0].Joints, [4]uint16{0, 1})
		m.Influences[0].Weights = append(m.Influences[0].Weights, mgl32.Vec4{1 - p, p})
		m.Targets[0].Positions = append(m.Targets[0].Positions, mgl32.Vec3{0, p, 0.5 * p})
		m.Targets[1].Positions = append(m.Targets[1].Positions, mgl32.Vec3{0.6 * p, -0.3 * p, 0})
	}
	for i := uint32(0); i < 6; i += 2 {
		m.Indices = append(m.Indices, i, i+1, i+2, i+2, i+1, i+3)
	}
	return m, pull
}

func (s *movie) deform(skinned, morphed bool) {
	const mesh, skin, root, tip = 10, 11, 20, 21
	m, pull := ribbon()
	spawn := rt.Spawn(1, mesh, stagePaint, origin, 1)
	if skinned {
		s.rig.Do(&scene.Spawn{ID: root}, &scene.Spawn{ID: tip}, &scene.SetSkin{Asset: skin, Skin: &scene.Skin{Joints: []scene.ObjectID{root, tip}}})
		spawn.Skin = new(scene.AssetID(skin))
	} else {
		m.Influences = nil
	}
	if !morphed {
		m.Targets = nil
	}
	s.rig.Do(&scene.SetMesh{Asset: mesh, Mesh: m}, spawn)

	// The ribbon starts bent, moves, rests, goes back to weights of 0, and is cut.
	for i, u := range []float32{0.3, 0.8, 0.8, 0, 0.5, 1, 0.6} {
		joint, weights := mgl32.Ident4(), []float32{u, u * u}
		if skinned {
			joint = leaning(0.2*u, 0.3*u, 0, 1, 0.5*u)
			s.rig.Do(&scene.Update{ID: tip, Props: scene.Props{Matrix: &joint}})
		}
		if morphed {
			s.rig.Do(&scene.Update{ID: 1, Props: scene.Props{Weights: weights}})
		}
		var posed sheet
		for v, p := range m.Positions {
			for k, target := range m.Targets {
				p = p.Add(target.Positions[v].Mul(weights[k]))
			}
			posed = append(posed, p.Add(mgl32.TransformCoordinate(p, joint).Sub(p).Mul(pull[v])))
		}
		s.now[1] = posed
		switch i {
		case 4:
			s.dolly(mgl32.Vec3{0.2, 0.1, 0})
		case 5:
			s.rig.Do(&scene.Cut{})
			s.forget()
		}
		s.shoot()
	}
}

// One particle flies straight and grows, first before a still camera and then a moving one.
func (s *movie) particle() {
	e := scene.NewEmitter()
	e.Rate, e.Spread, e.Lifetime, e.Velocity, e.Size, e.EndSize = 0, 0, 1, mgl32.Vec3{12, -6, 9}, 1.5, 7.5
	s.rig.Do(&scene.FXCreate{ID: 5, Emitter: e}, &scene.FXEmit{ID: 5, Count: 1})
	s.depthless = 5
	for i := range 6 {
		if i >= 3 {
			s.camera.Eye = s.camera.Eye.Add(mgl32.Vec3{0.4, 0.2, 0})
		}
		if i == 4 {
			s.rig.Do(&scene.Cut{})
			s.forget()
		}
		age := float32(float64(i) / s.rig.Options().FPS)
		size := e.Size + (e.EndSize-e.Size)*age
		facing := mgl32.LookAtV(s.camera.Eye, s.camera.Target, s.camera.Up).Mat3().Transpose().Mul(size).Mat4()
		s.now[5] = sheetOf(mgl32.Translate3D(e.Velocity.Mul(age).Elem()).Mul4(facing))
		s.shoot()
	}
}

// A layer fills the frame, and follows its own scroll and zoom but not the camera. A quad crosses a back layer.
func (s *movie) layer(front bool) {
	type view struct {
		position, scroll mgl32.Vec2 // pixels, texels
		zoom             float32
		cut              bool
	}
	views := []view{
		{scroll: mgl32.Vec2{1, 1}, zoom: 1},
		{scroll: mgl32.Vec2{4, -1}, zoom: 1},
		{scroll: mgl32.Vec2{4.0625, -1.5}, zoom: 1},
		{scroll: mgl32.Vec2{4.0625, -1.5}, zoom: 1.075},
		{position: mgl32.Vec2{-3, 2}, scroll: mgl32.Vec2{9, 2}, zoom: 3},
		{position: mgl32.Vec2{-3, 2}, scroll: mgl32.Vec2{9, 2}, zoom: 3},
		{scroll: mgl32.Vec2{-8000, 0}, zoom: 2, cut: true},
		{scroll: mgl32.Vec2{-8001.5, 0.25}, zoom: 2},
	}
	const id = 9
	s.rig.Do(bound(scene.LayerData{Glyphs: 100, Columns: 2, Tiles: []int32{0, 1, 2, 3}, LayerProps: scene.LayerProps{
		ID: new(scene.ObjectID(id)), Front: &front, Wrap: new(true),
	}})...)
	before := views[0]
	for i, v := range views {
		if !front {
			s.put(1, leaning(0.2*float32(i), 0, 0, 1, 0))
		}
		s.camera.Target[0] += 0.1
		if v.cut {
			s.rig.Do(&scene.Cut{})
		}
		if v.cut || i == 0 {
			s.forget()
			before = v
		}
		shot := s.shoot(&scene.UpdateLayer{Asset: 200, LayerProps: scene.LayerProps{Position: &v.position, Scroll: &v.scroll, Zoom: &v.zoom}})
		for p := range motionWidth * motionHeight {
			x, y := p%motionWidth, p/motionWidth
			if got := shot.ID(x, y); s.now[got] != nil {
				continue
			} else if got != id {
				s.t.Fatalf("frame %d: pixel %d,%d has id %d, not the layer's", s.frame, x, y, got)
			}
			var want mgl64.Vec2
			for axis, at := range [...]float64{float64(x) + 0.5, float64(y) + 0.5} { // layers take no jitter
				texel := (at-float64(v.position[axis]))/float64(v.zoom) + float64(v.scroll[axis])
				want[axis] = (texel-float64(before.scroll[axis]))*float64(before.zoom) + float64(before.position[axis]) - at
			}
			s.wantMotion(shot, x, y, want)
		}
		before = v
	}
}
