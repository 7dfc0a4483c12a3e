package renderer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/renderer/internal/plan"
	"rendercap/scene"
)

// Angles are in degrees: azimuth from +z towards +x, elevation above the centre.
const (
	elevation     = 20
	frameAzimuth  = 25
	frameFill     = 0.9 // how far towards the picture's edge a corner may reach
	orbitFOV      = 45
	orbitDistance = 2.2 // radii
)

// Bounds returns the box in world space around the visible meshes of s, as
// posed, from each mesh's own box. It is empty if there are none.
func Bounds(s *scene.Scene) scene.Box { return plan.Bounds(s) }

// Frame returns a view of the whole box, from a little above and to the right of
// +z. Aspect is width over height, and fov is vertical, in degrees.
func Frame(box scene.Box, aspect, fov float32) scene.Camera {
	box = solid(box)
	back := bearing(mgl64.DegToRad(frameAzimuth))
	return lookAt(box, back.Mul(fitDistance(box, back, aspect, fov)), fov)
}

// fitDistance returns how far from the box's centre, along the unit vector back, an eye sees all of it.
func fitDistance(box scene.Box, back mgl32.Vec3, aspect, fov float32) float32 {
	right := mgl32.Vec3{0, 1, 0}.Cross(back).Normalize()
	up := back.Cross(right)
	slope := frameFill * float32(math.Tan(mgl64.DegToRad(float64(fov))/2))

	var distance float32
	for corner := range 8 {
		var p mgl32.Vec3
		for axis := range p {
			p[axis] = (box.Max[axis] - box.Min[axis]) * (float32(corner>>axis&1) - 0.5)
		}
		standOff := max(mgl32.Abs(p.Dot(right))/(slope*aspect), mgl32.Abs(p.Dot(up))/slope, box.Radius()/10)
		distance = max(distance, p.Dot(back)+standOff)
	}
	return distance
}

// Orbit returns the view after some turns around the box, starting from +z and
// going towards +x: 20 degrees up, 2.2 bounding radii from the centre, fov 45.
func Orbit(box scene.Box, turns float64) scene.Camera {
	return FitOrbit(box, turns, 1, orbitFOV)
}

// FitOrbit is [Orbit] for a frame of some aspect and fov, as in [Frame]. If that
// is a portrait, or narrower than 45 degrees, the circle grows until the whole
// box is in view all the way round.
func FitOrbit(box scene.Box, turns float64, aspect, fov float32) scene.Camera {
	box = solid(box)
	distance := orbitDistance * box.Radius()
	if aspect < 1 || fov < orbitFOV {
		const steps = 18 // over a quarter turn, which the rest mirror
		for i := range steps + 1 {
			distance = max(distance, fitDistance(box, bearing(math.Pi/2*float64(i)/steps), aspect, fov))
		}
	}
	return lookAt(box, bearing(2*math.Pi*turns).Mul(distance), fov)
}

// FitPlanes returns c, whose eye and target are in world space, with near and
// far planes that suit the box's scale and leave it room to move. Depth is
// reversed and floating-point, so a wide range costs no precision.
func FitPlanes(c scene.Camera, box scene.Box) scene.Camera {
	box = solid(box)
	radius := box.Radius()
	c.Near = min(radius, c.Target.Sub(c.Eye).Len()) / 100
	c.Far = 10 * (box.Center().Sub(c.Eye).Len() + radius)
	return c
}

// lookAt returns the view of the box's centre from an offset in metres.
func lookAt(box scene.Box, offset mgl32.Vec3, fov float32) scene.Camera {
	centre := box.Center()
	return FitPlanes(scene.Camera{Eye: centre.Add(offset), Target: centre, Up: mgl32.Vec3{0, 1, 0}, FOV: fov}, box)
}

// bearing returns the unit vector to an eye at an azimuth in radians.
func bearing(azimuth float64) mgl32.Vec3 {
	rise, run := math.Sincos(mgl64.DegToRad(elevation))
	sin, cos := math.Sincos(azimuth)
	return mgl32.Vec3{float32(run * sin), float32(rise), float32(run * cos)}
}

// solid returns a box large enough to look at: the same one, unless it is empty
// or so near a point that float32 could not tell an eye from its centre.
func solid(box scene.Box) scene.Box {
	if box.Empty() {
		box = scene.Box{}
	}
	centre := box.Center()
	half := 1e-6 * centre.Len()
	switch radius := box.Radius(); {
	case radius > half:
		return box
	case radius == 0:
		half = max(half, 0.5)
	}
	reach := mgl32.Vec3{half, half, half}
	return scene.Box{Min: centre.Sub(reach), Max: centre.Add(reach)}
}
