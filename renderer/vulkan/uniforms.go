package vulkan

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/srgb"
	"rendercap/scene"
)

// The blocks below mirror the shaders', where their fields are described.

// blockAlignment is the most that any device asks of a descriptor's offset.
const blockAlignment = 256

type lightBlock struct{ position, direction, color, cone mgl32.Vec4 }

type frameBlock struct {
	toClip, previousToClip, toView mgl32.Mat4
	skyToPrevious                  mgl32.Mat4
	toEye                          [3]mgl32.Vec4
	background, displayBackground  mgl32.Vec4
	forward                        mgl32.Vec4
	size, jitter                   mgl32.Vec2
	exposure                       float32
	lightCount                     uint32
	planes                         mgl32.Vec2
	environment                    mgl32.Vec3
	history                        uint32
	irradiance                     [9]mgl32.Vec4
	lights                         [maxLights]lightBlock
}

// maxLights keeps frameBlock within the 16 KiB that every device can bind.
const maxLights = 240

// batchBlock is exactly blockAlignment bytes.
type batchBlock struct {
	color                                               mgl32.Vec4
	emissive                                            mgl32.Vec3
	cutoff                                              float32
	metallic, roughness, normalScale, occlusionStrength float32
	uvRows                                              [5][2]mgl32.Vec4
	uvOffsets                                           [6]mgl32.Vec2
}

// rows is an affine transform.
type rows [3]mgl32.Vec4

// instance is the per-instance vertex input of mesh.vert.
type instance struct {
	object, joints, weights, _ uint32
	transform, previous        rows
}

// rowsOf returns m followed by a move of origin to zero.
func rowsOf(m *mgl32.Mat4, origin mgl32.Vec3) rows {
	return rows{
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

func premultiplied(c mgl32.Vec4) mgl32.Vec4 { return c.Vec3().Mul(c[3]).Vec4(c[3]) }

// displayColor returns the stored form of a linear colour with straight alpha.
func displayColor(c mgl32.Vec4) mgl32.Vec4 {
	for i := range 3 {
		c[i] = float32(srgb.Byte(c[i])) / 255
	}
	return c
}

func (b *frameBlock) set(p *adapter.Plan) {
	c := &p.Camera
	rotation, eye := splitView(c.View)
	previousRotation, _ := splitView(c.PreviousView)
	b.toClip, b.previousToClip, b.toView = c.Projection.Mul4(rotation), c.PreviousProjection.Mul4(previousRotation), rotation
	b.background, b.displayBackground = premultiplied(p.Background), displayColor(p.Background)
	b.forward = rotation.Row(2).Vec3().Mul(-1).Vec4(c.Projection[15])
	b.size = mgl32.Vec2{float32(p.Width), float32(p.Height)}
	b.jitter = mgl32.Vec2{2 * c.Jitter[0] / float32(p.Width), -2 * c.Jitter[1] / float32(p.Height)}
	b.exposure = float32(math.Exp2(float64(p.Exposure)))
	sin, cos := math.Sincos(float64(mgl32.DegToRad(p.Environment.Rotation)))
	b.environment = mgl32.Vec3{float32(cos), float32(sin), p.Environment.Intensity}
	unproject := mgl32.Diag4(mgl32.Vec4{1 / c.Projection[0], 1 / c.Projection[5], -1, 0})
	b.skyToPrevious = b.previousToClip.Mul4(rotation.Transpose()).Mul4(unproject)
	b.toEye = eyeRays(c, &rotation, b.size)
	b.planes, b.history = mgl32.Vec2{c.Near, c.Far}, historyOf(p.History)
	b.lightCount = uint32(len(p.Lights))
	for i := range p.Lights {
		b.lights[i] = lightOf(&p.Lights[i], eye)
	}
}

// eyeRays returns the frame block's toEye, for a frame's size in pixels.
func eyeRays(c *adapter.Camera, rotation *mgl32.Mat4, size mgl32.Vec2) [3]mgl32.Vec4 {
	perspective := 1 - c.Projection[15]
	across := rotation.Row(0).Mul(-2 * perspective / (c.Projection[0] * size[0]))
	down := rotation.Row(1).Mul(2 * perspective / (c.Projection[5] * size[1]))
	centre := size.Mul(0.5).Add(c.Jitter)
	return [...]mgl32.Vec4{across, down, rotation.Row(2).Sub(across.Mul(centre[0])).Sub(down.Mul(centre[1]))}
}

// historyOf returns one of the shaders' HISTORY_ values.
func historyOf(h adapter.History) uint32 {
	switch {
	case h.Reset != "":
		return 0
	case h.Still:
		return 2
	}
	return 1
}

func lightOf(l *adapter.Light, eye mgl32.Vec3) lightBlock {
	b := lightBlock{
		position: l.Position.Sub(eye).Vec4(0), direction: l.Direction.Mul(-1).Vec4(0),
		color: l.Color.Mul(l.Intensity).Vec4(0), cone: mgl32.Vec4{0, 1},
	}
	if l.Range > 0 {
		b.position[3] = 1 / (l.Range * l.Range)
	}
	switch l.Type {
	case scene.Directional:
		b.direction[3] = 1
	case scene.Spot:
		inner, outer := cosDegrees(l.InnerAngle), cosDegrees(l.OuterAngle)
		b.cone[0] = 1 / max(inner-outer, 0.001)
		b.cone[1] = -outer * b.cone[0]
	case scene.Point:
	}
	return b
}

func cosDegrees(angle float32) float32 { return float32(math.Cos(float64(mgl32.DegToRad(angle)))) }

// materialBlock returns a material's block for one mesh, and the mode it needs.
func materialBlock(m *scene.Material, mesh *scene.Mesh) (b batchBlock, needs mode) {
	b = batchBlock{
		color: m.Color, emissive: m.Emissive, cutoff: m.Cutoff, metallic: m.Metallic, roughness: m.Roughness,
		normalScale: m.NormalScale, occlusionStrength: m.OcclusionStrength,
	}
	if m.Unlit {
		b.emissive = mgl32.Vec3{}
	}
	sets := [...][]mgl32.Vec2{mesh.UV0, mesh.UV1}
	for i, use := range m.Maps() {
		if use == nil {
			continue
		}
		b.uvOffsets[i] = use.Offset
		// The rows stay zero for a set that the mesh lacks.
		if len(sets[use.UV]) > 0 {
			scale := mgl32.Vec2{1, 1}
			if use.Scale != nil {
				scale = *use.Scale
			}
			sin, cos := math.Sincos(float64(use.Rotation))
			u, v := &b.uvRows[i][0], &b.uvRows[i][1]
			u[2*use.UV], u[2*use.UV+1] = float32(cos)*scale[0], float32(sin)*scale[1]
			v[2*use.UV], v[2*use.UV+1] = float32(-sin)*scale[0], float32(cos)*scale[1]
		}
		if b.uvRows[i] != [2]mgl32.Vec4{{1, 0}, {0, 1}} || use.Offset != (mgl32.Vec2{}) {
			needs |= modeUVTransforms
		}
	}
	if mr, o := m.MetallicRoughnessMap, m.OcclusionMap; mr != nil && o != nil && *mr == *o {
		needs |= modeSharedORM
	}
	return b, needs
}
