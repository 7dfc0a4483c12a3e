package gltf

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/scene"
	"rendercap/scene/internal/memo"
)

var alphaModes = map[string]scene.AlphaMode{
	"": scene.AlphaOpaque, "OPAQUE": scene.AlphaOpaque, "MASK": scene.AlphaMask, "BLEND": scene.AlphaBlend,
}

// materialExtensions names the extensions in which some property of a material stands.
func materialExtensions() (names []string) {
	for _, p := range scene.MaterialProperties {
		if path := strings.Split(p.GLTF, "/"); path[0] == "extensions" {
			names = append(names, path[1])
		}
	}
	return names
}

// surface is a checked material. A scene.Material holds the ids of its
// textures, so each placement makes its own from this.
type surface struct {
	// id and the textures of source are offsets from Placement.FirstAsset.
	id     scene.AssetID
	source *scene.Material
}

func (s *surface) usesUV(set int) bool {
	return slices.ContainsFunc(s.source.Maps(), func(m *scene.Map) bool { return m != nil && m.UV == set })
}

func (s *surface) op(id scene.AssetID, p Placement) scene.Op {
	m := s.source.Clone()
	for _, slot := range scene.MaterialMaps {
		if use := clone(m.Map(slot)); use != nil {
			use.Texture += p.FirstAsset
			m.SetMap(slot, use)
		}
	}
	return &scene.SetMaterial{Asset: id, Material: m}
}

// material returns a material, or glTF's default one if index is nil.
func (l *loader) material(index *natural, from pointer) (*surface, error) {
	return l.materials.Get(or(index, -1), func() (*surface, error) {
		s := &surface{source: scene.NewMaterial()}
		s.source.Metallic, s.source.Roughness = 1, 1
		if index != nil {
			text, at, err := follow(l.doc.Materials, "materials", index, from)
			if err == nil {
				err = l.readMaterial(s.source, &tree{text: *text, at: at})
			}
			if err != nil {
				return nil, err
			}
		}
		s.id = l.model.addAsset(s.op)
		return s, nil
	})
}

func (l *loader) readMaterial(m *scene.Material, t *tree) error {
	var mode string
	var unlit *struct{}
	strength := float32(1)
	if err := cmp.Or(t.read("name", &m.Name), t.read("alphaMode", &mode), t.read("doubleSided", &m.DoubleSided),
		t.read("extensions/KHR_materials_unlit", &unlit), t.read(emissiveStrengthAt, &strength)); err != nil {
		return err
	}
	var glossy *struct{}
	if err := t.read(glossyAt, &glossy); err != nil {
		return err
	}
	for _, p := range scene.MaterialFactors {
		if err := l.readFactor(t, m, placed(p, glossy != nil)); err != nil {
			return err
		}
	}
	if glossy != nil {
		if err := l.readGlossy(t, m); err != nil {
			return err
		}
	}
	if upper := strings.ToUpper(mode); upper != mode && alphaModes[upper] != "" {
		l.flaw(t.at.key("alphaMode"), "%q is taken as %q", mode, upper)
		mode = upper
	}
	if m.Cutoff < 0 {
		l.flaw(t.at.key("alphaCutoff"), outOfRange, m.Cutoff, 0)
		m.Cutoff = 0
	}
	m.Alpha, m.Unlit, m.Emissive = alphaModes[mode], unlit != nil, m.Emissive.Mul(strength)
	switch {
	case m.Alpha == "":
		return t.at.key("alphaMode").errorf("%q is not OPAQUE, MASK or BLEND", mode)
	case strength < 0:
		return t.at.key(emissiveStrengthAt).errorf("%v is negative", strength)
	case slices.Max(m.Emissive[:])*0 != 0:
		return t.at.key("emissiveFactor").errorf("times its strength, it does not fit a 32-bit float")
	}
	for _, p := range scene.MaterialMaps {
		if p = placed(p, glossy != nil); p.GLTF == "" {
			continue
		}
		var info *textureInfo
		if err := t.read(p.GLTF, &info); err != nil {
			return err
		}
		use, err := l.texture(info, t.at.key(p.GLTF))
		if err != nil {
			return err
		}
		m.SetMap(p, use)
	}
	return nil
}

const outOfRange = "the factor %v is out of range, and is taken as %v"

func (l *loader) readFactor(t *tree, m *scene.Material, p *scene.MaterialProperty) error {
	if p.GLTF == "" {
		return nil
	}
	values := slices.Clone(m.Factor(p))
	var err error
	if len(values) == 1 {
		err = t.read(p.GLTF, &values[0])
	} else if err = t.read(p.GLTF, &values); err == nil && len(values) != len(p.Default) {
		if min(len(values), len(p.Default)) != 3 || len(values) > 4 {
			return t.at.key(p.GLTF).errorf("want %d numbers, got %d", len(p.Default), len(values))
		}
		l.flaw(t.at.key(p.GLTF), "the colour has %d numbers, not %d; only red, green and blue are read", len(values), len(p.Default))
		values = append(values, 1)[:len(p.Default)]
	}
	if err != nil {
		return err
	}
	for i, v := range values {
		if low, high := p.Range(i); v < low || v > high {
			values[i] = min(max(v, low), high)
			l.flaw(t.at.key(p.GLTF), outOfRange, v, values[i])
		}
	}
	m.SetFactor(p, values)
	return t.at.key(p.GLTF).wrap(p.Check(values))
}

const glossyAt = "extensions/KHR_materials_pbrSpecularGlossiness"

// placed returns a property with the path that it has in a specular-glossiness material, if glossy.
// The metallic-roughness part of such a material is only a fallback.
func placed(p *scene.MaterialProperty, glossy bool) *scene.MaterialProperty {
	if !glossy || !strings.HasPrefix(p.GLTF, "pbrMetallicRoughness/") {
		return p
	}
	moved := *p
	moved.GLTF = map[string]string{"color": glossyAt + "/diffuseFactor", "color_map": glossyAt + "/diffuseTexture"}[p.Key]
	return &moved
}

func (l *loader) readGlossy(t *tree, m *scene.Material) error {
	specular, glossiness := mgl32.Vec3{1, 1, 1}, float32(1)
	if err := cmp.Or(t.read(glossyAt+"/specularFactor", &specular), t.read(glossyAt+"/glossinessFactor", &glossiness)); err != nil {
		return err
	}
	for i, v := range specular.Vec4(glossiness) {
		if m.SpecularGlossiness[i] = mgl32.Clamp(v, 0, 1); m.SpecularGlossiness[i] != v {
			l.flaw(t.at.key(glossyAt), outOfRange, v, m.SpecularGlossiness[i])
		}
	}
	if m.Metallic = 0; m.SpecularGlossiness == (mgl32.Vec4{}) {
		m.SpecularColor = new(mgl32.Vec3) // the same surface, since all zeros mean none
	}
	return nil
}

// tree is a JSON object that is read by paths.
type tree struct {
	text    jsontext.Value
	at      pointer
	objects memo.Map[string, map[string]jsontext.Value]
}

// read decodes what stands at a path. If nothing does, or null, it leaves v alone.
func (t *tree) read(path string, v any) error {
	text, at := t.text, t.at
	if path != "" {
		slash := strings.LastIndexByte(path, '/')
		parent := path[:max(slash, 0)]
		members, err := t.objects.Get(parent, func() (m map[string]jsontext.Value, err error) {
			err = t.read(parent, &m)
			return m, err
		})
		if err != nil {
			return err
		}
		text, at = members[path[slash+1:]], at.key(path)
	}
	if text == nil || text.Kind() == 'n' {
		return nil
	}
	err := jsonx.Unmarshal(text, v, finiteFloats)
	if e, ok := errors.AsType[*jsonx.Error](err); ok {
		return (at + pointer(e.Pointer)).errorf("%s", e.Cause)
	}
	return err
}
