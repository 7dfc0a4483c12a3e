package scene

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"
)

// Camera is the point of view.
type Camera struct {
	// Eye, Target (both in metres) and Up are in the space of Parent, or in
	// the world's if that is 0.
	Eye, Target, Up mgl32.Vec3
	Parent          ObjectID
	// FOV is the vertical field of view, in degrees.
	FOV float32
	// Height, if above 0, makes the view orthographic and this many metres tall.
	Height float32
	// Near and Far are in metres along the view axis.
	Near, Far float32
}

// DefaultCamera returns the camera of an empty scene.
func DefaultCamera() Camera {
	return Camera{Eye: mgl32.Vec3{0, 0, 5}, Up: mgl32.Vec3{0, 1, 0}, FOV: 45, Near: 0.1, Far: 1000}
}

// Op returns the op that sets every field of the camera.
func (c Camera) Op() *SetCamera {
	return &SetCamera{&c.Eye, &c.Target, &c.Up, &c.Parent, &c.FOV, &c.Height, &c.Near, &c.Far}
}

// SetCamera changes the fields of the [Camera] that are not nil.
type SetCamera struct {
	Eye    *mgl32.Vec3 `json:"eye,omitzero"`
	Target *mgl32.Vec3 `json:"target,omitzero"`
	Up     *mgl32.Vec3 `json:"up,omitzero"`
	Parent *ObjectID   `json:"parent,omitzero"`
	FOV    *float32    `json:"fov,omitzero"`
	Height *float32    `json:"height,omitzero"`
	Near   *float32    `json:"near,omitzero"`
	Far    *float32    `json:"far,omitzero"`
}

// Kind returns "camera".
func (*SetCamera) Kind() string { return "camera" }

// With returns c with the fields that op sets.
func (c Camera) With(op *SetCamera) Camera {
	assign(&c.Eye, op.Eye)
	assign(&c.Target, op.Target)
	assign(&c.Up, op.Up)
	assign(&c.Parent, op.Parent)
	assign(&c.FOV, op.FOV)
	assign(&c.Height, op.Height)
	assign(&c.Near, op.Near)
	assign(&c.Far, op.Far)
	return c
}

func (op *SetCamera) apply(s *Scene) error {
	c := s.camera.With(op)
	if err := c.Check(); err != nil {
		return err
	}
	if c.Parent != s.camera.Parent {
		s.pin(s.camera.Parent, -1)
		s.pin(c.Parent, 1)
	}
	s.camera = c
	return nil
}

// Check reports why a delta that sets c would be rejected.
func (c Camera) Check() error {
	distance, up := c.Target.Sub(c.Eye).Len(), c.Up.Len()
	switch {
	case !nonNegative(distance, up, c.Height, c.Far):
		return errors.New("eye, target, up, height and far must be finite, and the last two not negative")
	case distance == 0 || up == 0:
		return errors.New("eye must differ from target, and up from zero")
	case !(c.FOV > 0 && c.FOV < 180):
		return errors.New("fov must be between 0 and 180 degrees")
	case !(c.Far > c.Near && (c.Near > 0 || c.Near == 0 && c.Height > 0)):
		return errors.New("the planes must hold 0 < near < far")
	}
	return nil
}
