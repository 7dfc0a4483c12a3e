package scene

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// The paths that drive something other than a pose. Angles are in degrees.
// [MaterialPath] makes those of a material's factors and maps.
const (
	PathVisible          ChannelPath = "visible"
	PathLightColor       ChannelPath = LightPrefix + "color"
	PathLightIntensity   ChannelPath = LightPrefix + "intensity"
	PathLightRange       ChannelPath = LightPrefix + "range"
	PathLightInnerAngle  ChannelPath = LightPrefix + "inner_angle"
	PathLightOuterAngle  ChannelPath = LightPrefix + "outer_angle"
	PathCameraFOV        ChannelPath = cameraPrefix + "fov"
	PathCameraHeight     ChannelPath = cameraPrefix + "height"
	PathCameraNear       ChannelPath = cameraPrefix + "near"
	PathCameraFar        ChannelPath = cameraPrefix + "far"
	PathEmissive         ChannelPath = materialPrefix + "emissive"
	PathEmissiveStrength ChannelPath = materialPrefix + "emissive_strength"
)

const cameraPrefix, materialPrefix = "camera.", "material."

// MaterialPath returns the path of a factor, or that of a map's "offset",
// "rotation" or "scale".
func MaterialPath(p *MaterialProperty, ofMap string) ChannelPath {
	return ChannelPath(strings.TrimSuffix(materialPrefix+p.Key+"."+ofMap, "."))
}

// property is what a path other than a pose's drives.
type property struct {
	width int
	// set writes a value, held to its range.
	set func(to *draft, v []float32)
}

// draft is a copy of what some channels drive, for them to write to.
type draft struct {
	visible  bool
	light    Light
	camera   Camera
	material *Material
}

// tiny stands in for 0 where that is not allowed, or has another meaning.
const tiny = 1e-6

func number(field func(*draft) *float32, low, high float32) property {
	return property{1, func(d *draft, v []float32) { *field(d) = mgl32.Clamp(v[0], low, high) }}
}

var properties = withMaterialPaths(map[ChannelPath]property{
	PathVisible: {1, func(d *draft, v []float32) { d.visible = v[0] != 0 }},
	PathLightColor: {3, func(d *draft, v []float32) {
		d.light.Color = mgl32.Vec3{max(v[0], 0), max(v[1], 0), max(v[2], 0)}
	}},
	PathLightIntensity:  number(func(d *draft) *float32 { return &d.light.Intensity }, 0, math.MaxFloat32),
	PathLightRange:      number(func(d *draft) *float32 { return &d.light.Range }, tiny, math.MaxFloat32),
	PathLightInnerAngle: number(func(d *draft) *float32 { return &d.light.InnerAngle }, 0, 90),
	PathLightOuterAngle: number(func(d *draft) *float32 { return &d.light.OuterAngle }, 0, 90),
	PathCameraFOV:       number(func(d *draft) *float32 { return &d.camera.FOV }, 0.01, 179),
	PathCameraHeight:    number(func(d *draft) *float32 { return &d.camera.Height }, tiny, math.MaxFloat32),
	PathCameraNear:      number(func(d *draft) *float32 { return &d.camera.Near }, tiny, math.MaxFloat32/2),
	PathCameraFar:       number(func(d *draft) *float32 { return &d.camera.Far }, tiny, math.MaxFloat32),

	PathEmissiveStrength: {1, func(*draft, []float32) {}}, // see emission
})

func withMaterialPaths(table map[ChannelPath]property) map[ChannelPath]property {
	for _, p := range MaterialFactors {
		table[MaterialPath(p, "")] = property{len(p.Default), func(d *draft, v []float32) {
			for i := range v {
				low, high := p.Range(i)
				v[i] = mgl32.Clamp(v[i], low, high)
			}
			d.material.SetFactor(p, v)
		}}
	}
	for _, p := range MaterialMaps {
		add := func(key string, width int, set func(*Map, []float32)) {
			table[MaterialPath(p, key)] = property{width, func(d *draft, v []float32) {
				if use := d.material.Map(p); use != nil {
					use = new(*use)
					set(use, v)
					d.material.SetMap(p, use)
				}
			}}
		}
		add("offset", 2, func(m *Map, v []float32) { m.Offset = mgl32.Vec2(v) })
		add("rotation", 1, func(m *Map, v []float32) { m.Rotation = v[0] })
		add("scale", 2, func(m *Map, v []float32) { m.Scale = new(mgl32.Vec2(v)) })
	}
	return table
}

// ChannelPaths lists all that a channel can drive.
func ChannelPaths() []ChannelPath {
	return append([]ChannelPath{PathTranslation, PathRotation, PathScale, PathWeights}, slices.Sorted(maps.Keys(properties))...)
}

// Width returns how many numbers make one value. It is 0 for weights, which vary.
func (p ChannelPath) Width() int {
	switch p {
	case PathTranslation, PathScale:
		return 3
	case PathRotation:
		return 4
	default:
		return properties[p].width
	}
}

func (p ChannelPath) poses() bool {
	return p == PathTranslation || p == PathRotation || p == PathScale || p == PathWeights
}

// target returns the part that the path drives, given the id that its channel names, and the field.
func (p ChannelPath) target(id int64) (Part, string) {
	if field, ok := strings.CutPrefix(string(p), materialPrefix); ok {
		return Part{Class: ClassAsset, ID: id}, field
	}
	if field, ok := strings.CutPrefix(string(p), cameraPrefix); ok {
		return Part{Class: ClassCamera}, field
	}
	if p == PathTranslation {
		p = "position"
	}
	return Part{Class: ClassObject, ID: id}, string(p)
}

// id returns that of the material or the object that c names.
func (c *Channel) id() int64 {
	if c.Material != nil {
		return int64(*c.Material)
	}
	return int64(c.Object)
}

// Target returns the object, material or camera that c drives.
func (c *Channel) Target() Part {
	part, _ := c.Path.target(c.id())
	return part
}

func (c *Channel) checkTarget() error {
	ofMaterial := c.Target().Class == ClassAsset
	with := map[ChannelPath]int{PathEmissive: 1, PathEmissiveStrength: 3}[c.Path]
	switch {
	case !c.Path.poses() && c.Path.Width() == 0:
		return fmt.Errorf("path is %.80q; want translation, rotation, scale, weights, visible, or a key such as %s, %s or material.color",
			c.Path, PathLightIntensity, PathCameraFOV)
	case ofMaterial && (c.Material == nil || c.Object != 0):
		return fmt.Errorf("%s needs a material, and no object", c.Path)
	case !ofMaterial && (c.Material != nil || c.Object == 0):
		return fmt.Errorf("%s needs an object, and no material", c.Path)
	case len(c.With) != 0 && len(c.With) != with || !nonNegative(c.With...):
		return errors.New("with is a strength for material.emissive, or a colour for material.emissive_strength, and is not negative")
	}
	return nil
}

// rests reports whether s lacks what c drives.
func (c *Channel) rests(s *Scene) bool {
	if c.Material != nil {
		_, ok := s.assets[*c.Material].(*Material)
		return !ok
	}
	o := s.Object(c.Object)
	return o == nil || o.Light == nil && strings.HasPrefix(string(c.Path), LightPrefix) ||
		s.camera.Parent != c.Object && strings.HasPrefix(string(c.Path), cameraPrefix)
}

// driven is an object, a material or the camera, with the tracks that drive more
// than its pose. A later track wins.
type driven struct {
	part   Part
	tracks []track
}

// appendOps appends the ops that give the part its tracks' values, unless it has them.
func (d *driven) appendOps(ops []Op, s *Scene) []Op {
	to := &draft{camera: s.camera}
	switch d.part.Class {
	case ClassAsset:
		old := s.assets[AssetID(d.part.ID)].(*Material)
		to.material = old.Clone()
		d.write(to, s)
		d.emission(to.material)
		if to.material.Digest() != old.Digest() {
			ops = append(ops, &SetMaterial{AssetID(d.part.ID), to.material})
		}
	case ClassObject:
		o := s.Object(ObjectID(d.part.ID))
		to.visible = !o.Hidden
		assign(&to.light, o.Light)
		d.write(to, s)
		if to.visible == o.Hidden {
			ops = append(ops, &Update{o.ID, Props{Visible: &to.visible}})
		}
		to.light.InnerAngle = min(to.light.InnerAngle, to.light.OuterAngle)
		if o.Light != nil && to.light != *o.Light {
			ops = append(ops, &SetLight{ID: o.ID, Light: to.light})
		}
	default:
		d.write(to, s)
		c := &to.camera
		if c.Far <= c.Near {
			c.Far = min(max(c.Near*1.001, c.Near+tiny), math.MaxFloat32)
		}
		if *c != s.camera {
			ops = append(ops, &SetCamera{FOV: &c.FOV, Height: &c.Height, Near: &c.Near, Far: &c.Far})
		}
	}
	return ops
}

func (d *driven) write(to *draft, s *Scene) {
	for _, t := range d.tracks {
		if !t.channel.rests(s) {
			properties[t.channel.Path].set(to, t.out)
		}
	}
}

// emission gives m the product of a colour and a strength, if a track drives either.
func (d *driven) emission(m *Material) {
	var color, strength *track
	for i, t := range d.tracks {
		switch t.channel.Path {
		case PathEmissive:
			color = &d.tracks[i]
		case PathEmissiveStrength:
			strength = &d.tracks[i]
		}
	}
	by := []float32{1}
	switch {
	case color != nil && strength != nil:
		by = strength.out
	case color != nil:
		copy(by, color.channel.With)
	case strength != nil:
		m.Emissive, by = mgl32.Vec3{1, 1, 1}, strength.out
		copy(m.Emissive[:], strength.channel.With)
	}
	for i, v := range m.Emissive {
		m.Emissive[i] = min(v*max(by[0], 0), math.MaxFloat32)
	}
}
