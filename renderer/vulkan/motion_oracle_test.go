package vulkan

import (
	"maps"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/adapter"
	"rendercap/internal/floats"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

// The frame is not square, so that swapped axes show.
const motionWidth, motionHeight = 64, 48

// Tolerances, in pixels.
const (
	movingTolerance = 0.05
	stillTolerance  = 0.001
)

// lens is a camera worked out from first principles, with none of the plan's matrices.
type lens struct {
	eye, right, up, forward mgl64.Vec3 // world space
	scale                   float64    // pixels to a metre; in perspective, at a depth of 1 m
	orthographic            bool
}

func lensOf(c scene.Camera) lens {
	l := lens{eye: floats.Widen(c.Eye), forward: floats.Widen(c.Target).Sub(floats.Widen(c.Eye)).Normalize(), orthographic: c.Height > 0}
	l.right = l.forward.Cross(floats.Widen(c.Up)).Normalize()
	l.up = l.right.Cross(l.forward)
	l.scale = motionHeight / 2 / math.Tan(mgl64.DegToRad(float64(c.FOV))/2)
	if l.orthographic {
		l.scale = motionHeight / float64(c.Height)
	}
	return l
}

// ray returns the line behind a place in the frame: from + along*z is at depth z.
func (l lens) ray(pixel mgl64.Vec2) (from, along mgl64.Vec3) {
	aside := l.right.Mul(pixel[0] - motionWidth/2).Add(l.up.Mul(motionHeight/2 - pixel[1])).Mul(1 / l.scale)
	if l.orthographic {
		return l.eye.Add(aside), l.forward
	}
	return l.eye, l.forward.Add(aside)
}

// project takes world space to pixels.
func (l lens) project(p mgl64.Vec3) mgl64.Vec2 {
	p, scale := p.Sub(l.eye), l.scale
	if !l.orthographic {
		scale /= p.Dot(l.forward)
	}
	return mgl64.Vec2{motionWidth/2 + scale*p.Dot(l.right), motionHeight/2 - scale*p.Dot(l.up)}
}

// sheet is the vertices, in world space, of a triangle strip that does not hide itself.
type sheet []mgl32.Vec3

// sheetOf returns the unit quad under a transform.
func sheetOf(m mgl32.Mat4) (s sheet) {
	for _, p := range []mgl32.Vec3{{-0.5, 0.5}, {-0.5, -0.5}, {0.5, 0.5}, {0.5, -0.5}} {
		s = append(s, mgl32.TransformCoordinate(p, m))
	}
	return s
}

// trace finds where a ray meets s, and returns the depth there and the same
// point of before. Inside is the least barycentric weight: below 0 for a miss.
func (s sheet) trace(from, along mgl64.Vec3, before sheet) (depth float64, was mgl64.Vec3, inside float64) {
	inside = math.Inf(-1)
	for i := range len(s) - 2 {
		a, b, c := floats.Widen(s[i]), floats.Widen(s[i+1]), floats.Widen(s[i+2])
		u, v, z := mgl64.Mat3FromCols(b.Sub(a), c.Sub(a), along.Mul(-1)).Inv().Mul3x1(from.Sub(a)).Elem()
		if least := min(u, v, 1-u-v); least > inside {
			depth, inside = z, least
			was = floats.Widen(before[i]).Mul(1 - u - v).Add(floats.Widen(before[i+1]).Mul(u)).Add(floats.Widen(before[i+2]).Mul(v))
		}
	}
	return depth, was, inside
}

// movie keeps its own account of a scene beside a renderer, and holds each frame to it.
type movie struct {
	t                *testing.T
	rig              *rt.Rig
	camera, previous scene.Camera
	now, before      map[scene.ObjectID]sheet
	// depthless is an object that writes no depth.
	depthless scene.ObjectID
	frame     int
}

// The assets that every stage has.
const (
	stageQuad scene.AssetID = iota + 1
	stagePaint
)

func newStage(t *testing.T, rig *rt.Rig, camera scene.Camera) *movie {
	rig.Do(&scene.Clear{}, rt.Shape(t, stageQuad, "quad"), rt.Unlit(stagePaint, white, scene.AlphaOpaque))
	return &movie{t: t, rig: rig, camera: camera, previous: camera, now: map[scene.ObjectID]sheet{}}
}

// put moves a quad, and spawns it if need be.
func (s *movie) put(id scene.ObjectID, m mgl32.Mat4) {
	if s.now[id] == nil {
		s.rig.Do(rt.Spawn(id, stageQuad, stagePaint, origin, 1))
	}
	s.rig.Do(&scene.Update{ID: id, Props: scene.Props{Matrix: &m}})
	s.now[id] = sheetOf(m)
}

func (s *movie) remove(id scene.ObjectID) {
	s.rig.Do(&scene.Remove{ID: id})
	delete(s.now, id)
	delete(s.before, id)
}

// forget expects the next frame to have no past.
func (s *movie) forget() { s.previous, s.before = s.camera, nil }

// samplePoint returns where a pixel samples the scene.
func samplePoint(shot *rt.Shot, x, y int) mgl64.Vec2 {
	jitter := shot.Result.Plan.Camera.Jitter
	return mgl64.Vec2{float64(x) + 0.5 - float64(jitter[0]), float64(y) + 0.5 - float64(jitter[1])}
}

// wantMotion checks one pixel, more tightly if it should be still.
func (s *movie) wantMotion(shot *rt.Shot, x, y int, want mgl64.Vec2) {
	s.t.Helper()
	tolerance := movingTolerance
	if want.Len() < 1e-6 {
		tolerance = stillTolerance
	}
	got := mgl64.Vec2{float64(shot.Float(adapter.Motion, x, y, 0)), float64(shot.Float(adapter.Motion, x, y, 1))}
	if !(got.Sub(want).Len() < tolerance) {
		s.t.Fatalf("frame %d, pixel %d,%d, id %d: motion is %.4f, want %.4f within %v", s.frame, x, y, shot.ID(x, y), got, want, tolerance)
	}
}

// shoot draws a frame and checks the motion and depth of the sky and of every
// sheet. Each sheet must show. Pixels with other ids are left to the caller.
func (s *movie) shoot(ops ...scene.Op) *rt.Shot {
	s.t.Helper()
	s.frame++
	shot := s.rig.Shoot(append(ops, s.camera.Op())...)
	now, previous := lensOf(s.camera), lensOf(s.previous)
	unseen := maps.Clone(s.now)
	for i := range motionWidth * motionHeight {
		x, y := i%motionWidth, i/motionWidth
		id, at := shot.ID(x, y), samplePoint(shot, x, y)
		from, along := now.ray(at)
		var depth, depthSlack float64
		switch surface := s.now[id]; {
		case surface != nil:
			before := s.before[id]
			if before == nil {
				before = surface
			}
			z, was, inside := surface.trace(from, along, before)
			var edgeSlack float64
			if s.rig.Coarse() { // allow for what snapping changes along each axis
				for _, step := range []mgl64.Vec2{{1.0 / 16, 0}, {0, 1.0 / 16}} {
					from, along := now.ray(at.Add(step))
					nearZ, _, nearInside := surface.trace(from, along, before)
					depthSlack, edgeSlack = depthSlack+math.Abs(nearZ-z), edgeSlack+math.Abs(nearInside-inside)
				}
			}
			if inside < -0.01-edgeSlack {
				s.t.Fatalf("frame %d: pixel %d,%d has id %d, but lies outside it by %v", s.frame, x, y, id, -inside)
			}
			s.wantMotion(shot, x, y, previous.project(was).Sub(at))
			delete(unseen, id)
			if id != s.depthless {
				depth = z
			}
		case id != 0:
			continue
		case !now.orthographic:
			s.wantMotion(shot, x, y, previous.project(previous.eye.Add(along)).Sub(at))
		case now.forward.ApproxEqualThreshold(previous.forward, 1e-6):
			// Parallel rays all meet the sky at one point, so only its stillness is defined.
			s.wantMotion(shot, x, y, mgl64.Vec2{})
		}
		if got := float64(shot.Float(adapter.Depth, x, y, 0)); !(math.Abs(got-depth) <= 2e-4*depth+depthSlack) {
			s.t.Fatalf("frame %d, pixel %d,%d, id %d: depth is %v, want %v", s.frame, x, y, id, got, depth)
		}
	}
	for id := range unseen {
		s.t.Fatalf("frame %d does not show object %d", s.frame, id)
	}
	s.previous, s.before = s.camera, maps.Clone(s.now)
	return shot
}
