package vulkan

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
	"rendercap/internal/floats"
	"rendercap/internal/srgb"
	"rendercap/scene"
	"rendercap/shaders"
)

// blockAlignment is the most that any device asks of a descriptor's offset.
const blockAlignment = 256

// rowsOf returns m followed by a move of origin to zero.
func rowsOf(m *mgl32.Mat4, origin mgl32.Vec3) shaders.Rows {
	return shaders.Rows{
		{m[0], m[4], m[8], m[12] - origin[0]},
		{m[1], m[5], m[9], m[13] - origin[1]},
		{m[2], m[6], m[10], m[14] - origin[2]},
	}
}

// splitView returns a view's rotation, and the eye in world space.
func splitView(view mgl32.Mat4) (rotation mgl32.Mat4, eye mgl32.Vec3) {
	r := view.Mat3()
	return r.Mat4(), r.Transpose().Mul3x1(view.Col(3).Vec3()).Mul(-1)
}

// backgroundOf is premultiplied, and whole half floats, so that a clear and a shader store it alike.
func backgroundOf(p *adapter.Plan) mgl32.Vec4 {
	c := floats.Premultiplied(p.Background)
	for i, v := range c {
		c[i] = half.ToFloat32(half.FromFloat32(v))
	}
	return c
}

// displayColor returns the stored form of a linear colour with straight alpha.
func displayColor(c mgl32.Vec4) mgl32.Vec4 {
	for i := range 3 {
		c[i] = float32(srgb.Byte(c[i])) / 255
	}
	return c
}

func setFrame(b *shaders.Frame, p *adapter.Plan) {
	c := &p.Camera
	rotation, eye := splitView(c.View)
	previousRotation, _ := splitView(c.PreviousView)
	b.ToClip, b.PreviousToClip, b.ToView = c.Projection.Mul4(rotation), c.PreviousProjection.Mul4(previousRotation), rotation
	b.Background, b.DisplayBackground = backgroundOf(p), displayColor(p.Background)
	b.Forward = rotation.Row(2).Vec3().Mul(-1).Vec4(c.Projection[15])
	b.Size = mgl32.Vec2{float32(p.Width), float32(p.Height)}
	b.Jitter = mgl32.Vec2{2 * c.Jitter[0] / float32(p.Width), -2 * c.Jitter[1] / float32(p.Height)}
	b.Exposure = float32(math.Exp2(float64(p.Exposure)))
	sin, cos := math.Sincos(float64(mgl32.DegToRad(p.Environment.Rotation)))
	b.Environment = mgl32.Vec3{float32(cos), float32(sin), p.Environment.Intensity}
	unproject := mgl32.Diag4(mgl32.Vec4{1 / c.Projection[0], 1 / c.Projection[5], -1, 0})
	b.SkyToPrevious = b.PreviousToClip.Mul4(rotation.Transpose()).Mul4(unproject)
	b.ToEye = eyeRays(c, &rotation, b.Size)
	b.Planes, b.History = mgl32.Vec2{c.Near, c.Far}, historyOf(p.History)
	b.HistoryLength = float32(p.History.Length)
	b.Eye, b.Times = eye.Vec4(1), mgl32.Vec4{float32(p.Time), float32(p.PreviousTime)}
	b.LightCount = uint32(len(p.Lights))
	for i := range p.Lights {
		b.Lights[i] = lightOf(&p.Lights[i], eye)
	}
}

// eyeRays returns the frame block's ToEye, for a frame's size in pixels.
func eyeRays(c *adapter.Camera, rotation *mgl32.Mat4, size mgl32.Vec2) shaders.Rows {
	perspective := 1 - c.Projection[15]
	across := rotation.Row(0).Mul(-2 * perspective / (c.Projection[0] * size[0]))
	down := rotation.Row(1).Mul(2 * perspective / (c.Projection[5] * size[1]))
	centre := size.Mul(0.5).Add(c.Jitter)
	return shaders.Rows{across, down, rotation.Row(2).Sub(across.Mul(centre[0])).Sub(down.Mul(centre[1]))}
}

func historyOf(h adapter.History) uint32 {
	switch {
	case h.Reset != "":
		return shaders.HistoryNone
	case h.Still:
		return shaders.HistoryStill
	}
	return shaders.HistoryChanged
}

func lightOf(l *adapter.Light, eye mgl32.Vec3) shaders.Light {
	b := shaders.Light{
		Position: l.Position.Sub(eye).Vec4(0), Direction: l.Direction.Mul(-1).Vec4(0),
		Color: l.Color.Mul(l.Intensity).Vec4(0), Cone: mgl32.Vec4{0, 1},
	}
	if l.Range > 0 {
		b.Position[3] = 1 / (l.Range * l.Range)
	}
	switch l.Type {
	case scene.Directional:
		b.Direction[3] = 1
	case scene.Spot:
		inner, outer := cosDegrees(l.InnerAngle), cosDegrees(l.OuterAngle)
		b.Cone[0] = 1 / max(inner-outer, 0.001)
		b.Cone[1] = -outer * b.Cone[0]
	case scene.Point:
	}
	return b
}

func cosDegrees(angle float32) float32 { return float32(math.Cos(float64(mgl32.DegToRad(angle)))) }
