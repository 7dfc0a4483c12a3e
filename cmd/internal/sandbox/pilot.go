package sandbox

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
	"rendercap/internal/platform"
	"rendercap/renderer"
	"rendercap/scene"
)

const (
	clickSlop    = 3       // nominal pixels that the pointer may move in a click
	orbitRadians = math.Pi // for a drag of the window's height
	zoomPerNotch = 1.15
	flySpeed     = 1 // distances to the target, each second
	flyBoost     = 4
	longestStep  = 250 * time.Millisecond // of a flight, so that a stall is no leap
	tapStep      = time.Second / 60
)

// flyKeys holds each key's direction in view space.
var flyKeys = []struct {
	key       screen.Key
	direction mgl32.Vec3
}{
	{"w", mgl32.Vec3{0, 0, -1}}, {"s", mgl32.Vec3{0, 0, 1}},
	{"a", mgl32.Vec3{-1, 0, 0}}, {"d", mgl32.Vec3{1, 0, 0}},
	{"q", mgl32.Vec3{0, -1, 0}}, {"e", mgl32.Vec3{0, 1, 0}},
}

// pilot is the user's hold on the camera.
type pilot struct {
	// camera is nil while the input places it.
	camera *scene.Camera
	bounds scene.Box // of the scene when the user took over, in world space

	button   screen.Key // the one that is down, if any
	at       mgl32.Vec2 // the pointer at the press, or at the last move of a drag, in pixels
	dragging bool
	flew     bool // in the last frame
}

// move changes the camera, and takes it over from the input if need be.
func (s *sandbox) move(change func(scene.Camera) scene.Camera) {
	p, world := &s.pilot, s.live.Renderer.Scene()
	if s.result == nil {
		return
	}
	from := p.camera
	if from == nil {
		from, p.bounds = new(detach(world.Camera(), s.result.Plan.Camera.View)), renderer.Bounds(world)
	}
	c := change(*from)
	fit := renderer.FitPlanes(c, p.bounds)
	c.Near, c.Far = min(c.Near, fit.Near), max(c.Far, fit.Far)
	// Any closer, and float32 could not turn the eye about the target.
	if c.Check() == nil && c.Eye.Sub(c.Target).Len() > 1e-4*c.Target.Len()+1e-12 {
		p.camera, s.pace.dirty = &c, true
	}
}

// frameAll shows the whole scene.
func (s *sandbox) frameAll() {
	world, o := s.live.Renderer.Scene(), s.live.Renderer.Options()
	s.pilot.bounds = renderer.Bounds(world)
	c := renderer.Frame(s.pilot.bounds, float32(o.Width)/float32(o.Height), world.Camera().FOV)
	s.pilot.camera, s.pace.dirty = &c, true
}

// pointer follows the mouse: a drag moves the camera, and a click picks.
func (s *sandbox) pointer(e screen.Event) {
	p, state := &s.pilot, s.window.State()
	switch {
	case e.Kind == screen.Press && p.button == "":
		p.button, p.at, p.dragging = e.Key, e.At, false
	case e.Kind == screen.Release && e.Key == p.button:
		if !p.dragging && p.button == screen.MouseLeft {
			s.pick(e.At)
		}
		p.button = ""
	case e.Kind == screen.Move && p.button != "" && !s.hidden():
		if p.dragging = p.dragging || e.At.Sub(p.at).Len() > clickSlop*state.Scale; !p.dragging {
			return
		}
		drag := e.At.Sub(p.at).Mul(1 / float32(state.Height))
		p.at = e.At
		if p.button == screen.MouseLeft && !s.shifted() {
			s.move(func(c scene.Camera) scene.Camera { return orbit(c, -drag[0]*orbitRadians, drag[1]*orbitRadians) })
		} else {
			s.move(func(c scene.Camera) scene.Camera { return pan(c, drag) })
		}
	}
}

func (s *sandbox) scroll(notches float32) {
	s.move(func(c scene.Camera) scene.Camera { return zoom(c, float32(math.Pow(zoomPerNotch, float64(notches)))) })
}

func (s *sandbox) shifted() bool { return s.window.Held("left_shift") || s.window.Held("right_shift") }

// heading returns the direction in view space that the held keys ask for.
func (s *sandbox) heading() (sum mgl32.Vec3) {
	for _, k := range flyKeys {
		if s.window.Held(k.key) {
			sum = sum.Add(k.direction)
		}
	}
	return sum
}

func (s *sandbox) flying() bool { return s.heading() != mgl32.Vec3{} }

// fly moves the camera for the time since the last frame, if keys were held through it.
func (s *sandbox) fly(elapsed time.Duration) {
	flying := s.flying()
	if flying && s.pilot.flew {
		s.travel(s.heading().Normalize(), min(elapsed, longestStep))
	}
	s.pilot.flew = flying
}

// tap begins a flight, so that a key counts even if it is up again before the next frame.
func (s *sandbox) tap(key screen.Key) {
	for _, k := range flyKeys {
		if k.key == key {
			s.travel(k.direction, tapStep)
			s.pilot.flew = s.pilot.flew && platform.Since(s.pace.began) < longestStep
		}
	}
}

func (s *sandbox) travel(direction mgl32.Vec3, d time.Duration) {
	distance := flySpeed * float32(d.Seconds())
	if s.shifted() {
		distance *= flyBoost
	}
	s.move(func(c scene.Camera) scene.Camera { return shift(c, direction.Mul(distance*c.Eye.Sub(c.Target).Len())) })
}
