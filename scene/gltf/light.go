package gltf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/scene"
)

type light struct {
	Type      scene.LightType `json:"type"`
	Color     *mgl32.Vec3     `json:"color"`
	Intensity *float32        `json:"intensity"`
	Range     float32         `json:"range"` // metres
	Spot      struct {
		Inner float32  `json:"innerConeAngle"` // radians
		Outer *float32 `json:"outerConeAngle"`
	} `json:"spot"`

	carriers []int // the scene's nodes that have it
}

// light returns the light that a node carries, or nil.
func (l *loader) light(index int, from pointer) (*scene.Light, error) {
	n := &l.doc.Nodes[index]
	const extension = "extensions/KHR_lights_punctual"
	if n.Extensions.Punctual == nil {
		return nil, nil
	}
	from = from.key(extension + "/light")
	source, at, err := follow(l.doc.Extensions.Punctual.Lights, extension+"/lights", n.Extensions.Punctual.Light, from)
	if err != nil {
		return nil, err
	}
	l.lights, source.carriers = l.lights+1, append(source.carriers, index)
	if err := limit.Lights.Check(l.lights); err != nil {
		return nil, from.wrap(err)
	}
	if outer := or(source.Spot.Outer, math.Pi/4); source.Type == scene.Spot && source.Spot.Inner > outer {
		l.flaw(at.key("spot"), "the inner cone is wider than the outer, and is narrowed to it")
		source.Spot.Inner = outer
	}
	return source.convert(at)
}

func (s *light) convert(at pointer) (*scene.Light, error) {
	out := scene.NewLight(s.Type)
	out.Color, out.Intensity, out.Range = or(s.Color, out.Color), or(s.Intensity, 1), s.Range
	if min(slices.Min(out.Color[:]), out.Intensity, out.Range) < 0 {
		return nil, at.errorf("color, intensity and range must not be negative")
	}
	switch s.Type {
	case scene.Directional:
		out.Range = 0
	case scene.Point:
	case scene.Spot:
		const rightAngle = math.Pi/2 + 1e-3 // exporters round it up
		inner, outer := s.Spot.Inner, or(s.Spot.Outer, math.Pi/4)
		if inner < 0 || inner > outer || outer > rightAngle {
			return nil, at.key("spot").errorf("the angles are %v and %v; want 0 <= innerConeAngle <= outerConeAngle <= pi/2", inner, outer)
		}
		out.InnerAngle, out.OuterAngle = min(mgl32.RadToDeg(inner), 90), min(mgl32.RadToDeg(outer), 90)
	default:
		return nil, at.key("type").errorf("%q is not directional, point or spot", s.Type)
	}
	return &out, nil
}
