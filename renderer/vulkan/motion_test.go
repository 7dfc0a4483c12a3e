package vulkan

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// Each case runs in each AA mode with each kind of camera. [stage.shoot] checks every pixel.
func TestMotionAndDepthMatchTheCPU(t *testing.T) {
	cases := []struct {
		name string
		run  func(*movie)
	}{
		{"still through a jitter cycle", (*movie).still},
		{"sign and axis", (*movie).signAndAxis},
		{"rigid", (*movie).rigid},
		{"parent", (*movie).parent},
		{"stops and adds up", (*movie).stopsAndAddsUp},
		{"instances", (*movie).instances},
		{"newcomers", (*movie).newcomers},
		{"camera and sky", (*movie).cameraAndSky},
		{"cut", (*movie).cut},
		{"facing wall", (*movie).facingWall},
		{"depth gives motion", (*movie).depthGivesMotion},
		{"skinned", func(s *movie) { s.deform(true, false) }},
		{"morphed", func(s *movie) { s.deform(false, true) }},
		{"skinned and morphed", func(s *movie) { s.deform(true, true) }},
		{"particle", (*movie).particle},
		{"back layer", func(s *movie) { s.layer(false) }},
		{"front layer", func(s *movie) { s.layer(true) }},
	}
	perspective := scene.Camera{Eye: mgl32.Vec3{0, 0, 5}, Up: mgl32.Vec3{0, 1, 0}, FOV: 50, Near: 0.1, Far: 100}
	orthographic := perspective
	orthographic.Height = 4.8
	for _, aa := range []adapter.AA{adapter.AANone, adapter.AAMSAA, adapter.AATAA} {
		o := rt.Options(motionWidth, motionHeight, adapter.Color, adapter.Depth, adapter.Motion, adapter.ID)
		o.AA = aa
		rig := rt.New(t, New(), o)
		for _, c := range cases {
			t.Run(string(aa)+"/perspective/"+c.name, func(t *testing.T) { c.run(newStage(t, rig.For(t), perspective)) })
			t.Run(string(aa)+"/orthographic/"+c.name, func(t *testing.T) { c.run(newStage(t, rig.For(t), orthographic)) })
		}
	}
}

// leaning places a quad of some size in metres, turned by some radians about a skew axis.
func leaning(x, y, z, size, angle float32) mgl32.Mat4 {
	turn := mgl32.HomogRotate3D(angle, mgl32.Vec3{1, 2, 2}.Normalize())
	return mgl32.Translate3D(x, y, z).Mul4(turn).Mul4(mgl32.Scale3D(size, size, size))
}

// dolly moves the camera without turning it.
func (s *movie) dolly(by mgl32.Vec3) {
	s.camera.Eye, s.camera.Target = s.camera.Eye.Add(by), s.camera.Target.Add(by)
}

func (s *movie) still() {
	s.camera.Eye = mgl32.Vec3{1, 2, 4}
	s.forget()
	s.put(1, leaning(0.3, 0, 0, 3, 0.5))
	first, jittered := s.shoot().Result.Plan.Camera.Jitter, false
	for {
		jitter := s.shoot().Result.Plan.Camera.Jitter
		if jitter == first || s.frame > 64 {
			break
		}
		jittered = true
	}
	if jittered != (s.rig.Options().AA == adapter.AATAA) {
		s.t.Errorf("jittered is %v", jittered)
	}
}

func (s *movie) signAndAxis() {
	pixel := float32(1 / lensOf(s.camera).project(mgl64.Vec3{1, 0, 0}).Sub(mgl64.Vec2{motionWidth / 2, motionHeight / 2}).Len())
	s.put(1, mgl32.Ident4())
	s.shoot()
	s.put(1, mgl32.Translate3D(3*pixel, -2*pixel, 0))
	s.wantMotion(s.shoot(), motionWidth/2+3, motionHeight/2+2, mgl64.Vec2{-3, -2})
}

func (s *movie) rigid() {
	for i := range 4 {
		u := float32(i)
		s.put(1, leaning(0.3*u-0.5, -0.2*u, 0.4*u, 2+0.2*u, 0.3*u-0.2))
		s.shoot()
		s.camera.Eye[0] += 0.2 * u
	}
}

func (s *movie) parent() {
	local := leaning(1, 0, 0, 1.5, 0.2)
	s.put(1, local)
	s.shoot(&scene.Spawn{ID: 2}, &scene.Update{ID: 1, Props: scene.Props{Parent: new(scene.ObjectID(2))}})
	m := leaning(-0.5, 0.2, 0, 1.1, 0.4)
	s.now[1] = sheetOf(m.Mul4(local))
	s.shoot(&scene.Update{ID: 2, Props: scene.Props{Matrix: &m}})
	s.shoot()
}

func (s *movie) stopsAndAddsUp() {
	s.put(1, leaning(0, 0, 0, 2, 0))
	s.shoot()
	s.put(1, leaning(0.4, 0, 0, 2, 0))
	s.put(1, leaning(0.9, 0.3, 0, 2, 0))
	s.shoot()
	s.shoot()
	s.put(1, leaning(-1, -1, 0, 2, 0))
	s.put(1, leaning(0.9, 0.3, 0, 2, 0))
	s.shoot()
}

// The quads of one batch each go their own way, while others come and go among them.
func (s *movie) instances() {
	const columns, rows = 20, 15
	advance := func(present func(i int) bool) {
		for i := range columns * rows {
			id := scene.ObjectID(i + 1)
			if present(i) {
				sin, cos := math.Sincos(float64(i + s.frame*(i%5)))
				s.put(id, leaning(0.3*(float32(i%columns)-9.5)+0.05*float32(cos), 0.3*float32(i/columns-7)+0.05*float32(sin), 0, 0.19, 0))
			} else if s.now[id] != nil {
				s.remove(id)
			}
		}
		if batches := s.shoot().Result.Plan.Batches; len(batches) != 1 {
			s.t.Fatalf("the quads make %d batches, not one", len(batches))
		}
	}
	advance(func(i int) bool { return i%100 == 51 })
	advance(func(int) bool { return true })
	advance(func(i int) bool { return i%3 != 0 })
	advance(func(i int) bool { return i%4 != 1 })
	advance(func(i int) bool { return i > 290 })
}

func (s *movie) newcomers() {
	s.put(1, leaning(-1.5, 1, 0, 1, 0))
	s.shoot()
	s.put(1, leaning(-1, 1, 0, 1, 0))
	s.shoot()

	// Another id takes the place that a mover has freed.
	s.remove(1)
	s.put(2, leaning(1, -1, 0, 1, 0.3))
	s.dolly(mgl32.Vec3{0.2, 0.1, 0})
	s.shoot()

	// The same id names a new object.
	s.remove(2)
	s.put(2, leaning(-1, 0, 0, 1, 0))
	s.dolly(mgl32.Vec3{-0.3, 0, 0.2})
	s.shoot()

	// What an object did before it was first drawn is no motion.
	s.put(3, leaning(2, 1, 0, 1, 0))
	s.put(3, leaning(1, 1, 0, 1, 0))
	s.shoot()

	// An object that was out of view has a past all the same.
	s.put(3, leaning(5, 1, 0, 1, 0))
	outside := s.now[3]
	delete(s.now, 3)
	s.shoot()
	s.now[3], s.before[3] = outside, outside
	s.put(3, leaning(2, 1, 0, 1, 0))
	s.shoot()
}

func (s *movie) cameraAndSky() {
	s.put(1, leaning(0, 0, 0, 2, 0.4))
	s.shoot()
	s.dolly(mgl32.Vec3{0.5, -0.25, 1})
	s.wantMotion(s.shoot(), 0, 0, mgl64.Vec2{})
	s.camera.Target = mgl32.Vec3{0, 0.25, 1}
	s.shoot()
	s.camera.Up, s.camera.Eye = mgl32.Vec3{0.2, 1, 0}, mgl32.Vec3{1, 0, 5}
	s.shoot()
	s.camera.FOV, s.camera.Height = 0.9*s.camera.FOV, 0.9*s.camera.Height
	s.shoot()
	s.shoot()
}

func (s *movie) cut() {
	s.put(1, leaning(0, 0, 0, 2, 0))
	s.shoot()
	s.put(1, leaning(1, 0, 0, 2, 0.3))
	s.camera.Eye = mgl32.Vec3{2, 1, 4}
	s.forget()
	if reset := s.shoot(&scene.Cut{}).Result.Plan.History.Reset; reset != adapter.ResetCut {
		s.t.Errorf("the reset is %q", reset)
	}
	s.put(1, leaning(0.5, 0, 0, 2, 0.3))
	s.camera.Eye[0] = 1.5
	s.shoot()
}

func (s *movie) facingWall() {
	s.put(1, leaning(0, 0, 0, 20, 0))
	shot := s.shoot()
	depth := func(x, y int) float32 { return shot.Float(adapter.Depth, x*(motionWidth-1), y*(motionHeight-1), 0) }
	rt.Near(s.t, "depth in the corners", mgl32.Vec4{depth(0, 0), depth(1, 0), depth(0, 1), depth(1, 1)}, mgl32.Vec4{5, 5, 5, 5}, 1e-4)
}

// This is what a reader of a capture can do: it knows the buffers and the plan's cameras alone.
func (s *movie) depthGivesMotion() {
	s.put(1, leaning(0, 0, -1, 30, 0.4))
	s.put(2, leaning(0.5, 0, 1, 1.5, -0.5))
	s.shoot()
	s.camera.Eye, s.camera.Target = mgl32.Vec3{0.6, 0.3, 4.6}, mgl32.Vec3{0.2, 0, 0}
	shot := s.shoot()
	c := shot.Result.Plan.Camera
	toPrevious := c.PreviousProjection.Mul4(c.PreviousView).Mul4(c.View.Inv())
	for i := range motionWidth * motionHeight {
		x, y := i%motionWidth, i/motionWidth
		at, z := samplePoint(shot, x, y), -shot.Float(adapter.Depth, x, y, 0)
		w := c.Projection.At(3, 2)*z + c.Projection.At(3, 3)
		view := mgl32.Vec3{float32(2*at[0]/motionWidth-1) * w / c.Projection.At(0, 0), float32(1-2*at[1]/motionHeight) * w / c.Projection.At(1, 1), z}
		was := floats.Widen(mgl32.TransformCoordinate(view, toPrevious))
		s.wantMotion(shot, x, y, mgl64.Vec2{(1 + was[0]) * motionWidth / 2, (1 - was[1]) * motionHeight / 2}.Sub(at))
	}
}
