package scene

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
)

// LightType is the shape of a light.
type LightType string

// The light types, as in KHR_lights_punctual.
const (
	Directional LightType = "directional"
	Point       LightType = "point"
	Spot        LightType = "spot"
)

// Light is a lamp that an object carries. Start from [NewLight].
type Light struct {
	Type LightType `json:"type"`
	// Color is linear RGB. Intensity is in lux for a directional light, and in
	// candela for the others.
	Color     mgl32.Vec3 `json:"color"`
	Intensity float32    `json:"intensity"`
	// Direction is the way the light travels, in the object's space.
	Direction mgl32.Vec3 `json:"direction"`
	// Range is where the light ends, in metres; 0 is nowhere.
	Range float32 `json:"range,omitzero"`
	// A spot fades from InnerAngle to OuterAngle, in degrees from its axis.
	InnerAngle float32 `json:"inner_angle"`
	OuterAngle float32 `json:"outer_angle"`
	// Shadows says whether the light casts them; nil leaves that to the run.
	Shadows *bool `json:"shadows,omitzero"`
}

// NewLight returns a white light of intensity 1 that shines along -z.
func NewLight(t LightType) Light {
	return Light{Type: t, Color: mgl32.Vec3{1, 1, 1}, Intensity: 1, Direction: mgl32.Vec3{0, 0, -1}, OuterAngle: 45}
}

// SetLight gives an object a light, and spawns the object if there is none.
type SetLight struct {
	ID ObjectID `json:"id"`
	Props
	Light
}

// Kind returns "light".
func (*SetLight) Kind() string { return "light" }

func (op *SetLight) apply(s *Scene) error {
	l := op.Light
	if err := l.check(); err != nil {
		return err
	}
	n, err := s.upsert(op.ID, &op.Props)
	if err != nil {
		return err
	}
	if l.Shadows != nil {
		l.Shadows = new(*l.Shadows) // the op's memory is its sender's
	}
	o := n.Object
	o.Light = &l
	s.putObject(n, &o)
	return limit.Lights.Check(s.lights)
}

// upsert updates an object, or spawns it.
func (s *Scene) upsert(id ObjectID, p *Props) (*node, error) {
	var op Op = &Update{id, *p}
	if s.nodes[id] == nil {
		op = &Spawn{ID: id, Props: *p}
	}
	err := op.apply(s)
	return s.nodes[id], err
}

func (l *Light) check() error {
	length := float64(l.Direction.Len())
	switch {
	case l.Type == "":
		return errors.New("a light needs a type")
	case !nonNegative(l.Color[:]...) || !nonNegative(l.Intensity, l.Range):
		return errors.New("color, intensity and range must be finite and not negative")
	case !(length > 0) || math.IsInf(length, 0):
		return errors.New("direction must be finite and not zero")
	case !(l.InnerAngle >= 0 && l.InnerAngle <= l.OuterAngle && l.OuterAngle <= 90):
		return errors.New("angles must hold 0 <= inner_angle <= outer_angle <= 90 degrees")
	}
	return oneOf("type", l.Type, Directional, Point, Spot)
}
