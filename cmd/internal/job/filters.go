package job

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"rendercap/renderer"
	"rendercap/scene"
)

// derivedIndex is the Index of a delta that has no place in the input.
const derivedIndex = -1

// Filter stands between a source and the renderer, and may change or add deltas.
type Filter func(scene.Source) scene.Source

// source returns the deltas of c behind the run's filters. World is the scene that they go to.
func (r *Run) source(c *Content, world *scene.Scene, relight *bool) scene.Source {
	var filters []Filter
	if r.Input.peer == nil {
		filters = append(filters, func(s scene.Source) scene.Source { return &sweeping{Source: s, world: world} })
	}
	if r.Input.ownCamera {
		filters = append(filters,
			func(s scene.Source) scene.Source { return &overruled{s, r.Settings} },
			func(s scene.Source) scene.Source { return override(s, world, r.Settings) })
	}
	filters = append(filters, r.environment.filter(relight), func(s scene.Source) scene.Source { return c.withPasses(s, world) })
	c.follow(world)
	source := c.Source
	for _, filter := range append(filters, r.options.Filters...) {
		source = filter(source)
	}
	return source
}

// extended follows each frame's deltas with a derived one that the flags ask for.
type extended struct {
	inner scene.Source
	// op gives a frame's op, or nil to leave the scene alone.
	op     func(frame int) scene.Op
	placed int // frames that have had their op
	delta  scene.Delta
}

func (s *extended) Next(frame int) (*scene.Delta, error) {
	if frame < s.placed {
		return nil, nil
	}
	if d, err := s.inner.Next(frame); d != nil || err != nil {
		return d, err
	}
	s.placed = frame + 1
	op := s.op(frame)
	if op == nil {
		return nil, nil
	}
	s.delta = scene.Delta{Index: derivedIndex, Derived: true, Ops: append(s.delta.Ops[:0], op)}
	return &s.delta, nil
}

// override returns source with the camera flags of s laid over its own camera.
// World is the scene that its deltas go to.
func override(source scene.Source, world *scene.Scene, s Settings) scene.Source {
	switch {
	case *s.Orbit:
		// The first bounds stay, or moving objects would shake the camera.
		box := renderer.Bounds(world)
		return &extended{inner: source, op: func(frame int) scene.Op {
			if box.Empty() {
				box = renderer.Bounds(world)
			}
			return orbitCamera(box, s, frame).Op()
		}}
	case s.Eye != nil || s.Target != nil || s.FOV != nil:
		return &extended{inner: source, op: func(int) scene.Op { return aim(world.Camera(), s) }}
	}
	return source
}

// aim returns the op that gives c the eye, target and fov that s has, or nil if
// c has them already.
func aim(c scene.Camera, s Settings) scene.Op {
	if want := aimed(c, s); want != c {
		return want.Op()
	}
	return nil
}

func aimed(c scene.Camera, s Settings) scene.Camera {
	c.Eye, c.Target, c.FOV = pointOr(s.Eye, mgl64.Vec3{}, c.Eye), pointOr(s.Target, mgl64.Vec3{}, c.Target), *cmp.Or(s.FOV, &c.FOV)
	if s.Eye != nil || s.Target != nil {
		c.Parent = 0 // the flags are in world space
	}
	return c
}
