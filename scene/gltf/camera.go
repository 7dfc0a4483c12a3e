package gltf

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// Camera is a camera of the file. It looks along -z from the origin of Parent,
// which is the first node of the scene that carries it, numbered as under the
// zero [Placement]. Parent is 0 if no node does.
type Camera struct {
	Name string
	scene.Camera
	// Aspect is the width of its view over the height, or 0 if the file leaves that open.
	Aspect float32
}

// infiniteFar stands for an infinite far plane, in metres or in multiples of
// the near plane, whichever is farther.
const infiniteFar = 1e6

func (l *loader) readCameras() error {
	for i, c := range l.doc.Cameras {
		if p := c.Perspective; p != nil && or(p.ZFar, 1) == 0 {
			l.flaw(pointer("/cameras").item(i), "zfar is 0, and is taken as infinite")
			p.ZFar = nil
		}
		view, err := c.convert(pointer("/cameras").item(i))
		if err != nil {
			return err
		}
		l.model.Cameras = append(l.model.Cameras, Camera{c.Name, view, c.aspect()})
	}
	return nil
}

// aspect is for a camera that converts.
func (c *camera) aspect() float32 {
	if c.Type == "orthographic" {
		return mgl32.Abs(c.Orthographic.XMag / c.Orthographic.YMag)
	}
	return max(c.Perspective.Aspect, 0)
}

func (c *camera) convert(at pointer) (scene.Camera, error) {
	out := scene.DefaultCamera()
	out.Eye, out.Target = mgl32.Vec3{}, mgl32.Vec3{0, 0, -1}
	var optics *lens
	switch {
	case c.Type == "perspective" && c.Perspective != nil:
		optics = c.Perspective
		out.FOV = mgl32.RadToDeg(optics.YFOV)
	case c.Type == "orthographic" && c.Orthographic != nil:
		optics = c.Orthographic
		if out.Height = 2 * mgl32.Abs(optics.YMag); out.Height == 0 {
			return out, at.key("orthographic/ymag").errorf("must not be 0")
		}
	default:
		return out, at.errorf(`type must be "perspective" or "orthographic", with a property of that name`)
	}
	out.Near, out.Far = optics.ZNear, or(optics.ZFar, infiniteFar*max(1, optics.ZNear))
	return out, at.key(c.Type).wrap(out.Check())
}
