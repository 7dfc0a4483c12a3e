package sandbox

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// The functions here move a camera that is in world space and has a unit Up.

// poleGap is the least angle between the view and Up, in radians.
const poleGap = 0.01

// detach returns the camera of a drawn frame in world space. View is that frame's matrix.
func detach(c scene.Camera, view mgl32.Mat4) scene.Camera {
	right, up, back := view.Row(0).Vec3(), view.Row(1).Vec3(), view.Row(2).Vec3()
	if c.Parent != 0 {
		distance := c.Target.Sub(c.Eye).Len()
		c.Eye = view.Mat3().Transpose().Mul3x1(view.Col(3).Vec3()).Mul(-1)
		c.Target, c.Up, c.Parent = c.Eye.Sub(back.Mul(distance)), mgl32.Vec3{0, 1, 0}, 0
	}
	// An Up along the view, or a parent's roll, would not give the same picture.
	if c.Up = c.Up.Normalize(); c.Up.Cross(back).Dot(right) < poleGap/2 || mgl32.Abs(c.Up.Dot(right)) > 1e-3 {
		c.Up = up
	}
	return c
}

// axes returns the unit vectors of the view, in world space.
func axes(c scene.Camera) (right, up, back mgl32.Vec3) {
	back = c.Eye.Sub(c.Target).Normalize()
	right = c.Up.Cross(back).Normalize()
	return right, back.Cross(right), back
}

// orbit turns the eye about the target: yaw about Up, and pitch towards it. Both are in radians.
func orbit(c scene.Camera, yaw, pitch float32) scene.Camera {
	right, _, back := axes(c)
	fromUp := float32(math.Acos(float64(mgl32.Clamp(back.Dot(c.Up), -1, 1))))
	pitch = fromUp - mgl32.Clamp(fromUp-pitch, poleGap, math.Pi-poleGap)
	turn := mgl32.QuatRotate(yaw, c.Up).Mul(mgl32.QuatRotate(-pitch, right))
	c.Eye = c.Target.Add(turn.Rotate(c.Eye.Sub(c.Target)))
	return c
}

// pan has the point at the target follow a drag, which is in window heights, x right and y down.
func pan(c scene.Camera, drag mgl32.Vec2) scene.Camera {
	height := c.Height
	if height == 0 {
		height = 2 * c.Eye.Sub(c.Target).Len() * float32(math.Tan(float64(mgl32.DegToRad(c.FOV))/2))
	}
	return shift(c, mgl32.Vec3{-drag[0], drag[1], 0}.Mul(height))
}

// zoom makes things at the target larger by a factor.
func zoom(c scene.Camera, factor float32) scene.Camera {
	if c.Height > 0 {
		c.Height /= factor
	} else {
		c.Eye = c.Target.Add(c.Eye.Sub(c.Target).Mul(1 / factor))
	}
	return c
}

// shift moves eye and target by metres in view space: x right, y up, z back.
func shift(c scene.Camera, by mgl32.Vec3) scene.Camera {
	move := mgl32.Mat3FromCols(axes(c)).Mul3x1(by)
	c.Eye, c.Target = c.Eye.Add(move), c.Target.Add(move)
	return c
}
