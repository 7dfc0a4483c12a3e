package gltf

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// slots lists the maps of a material: the place of each in a file, and its
// field in the file's material and in the scene's.
var slots = [...]struct {
	key  string
	from func(*material) *textureInfo
	to   func(*scene.Material) **scene.Map
}{
	{
		"pbrMetallicRoughness/baseColorTexture",
		func(m *material) *textureInfo { return m.PBR.BaseColorTexture },
		func(m *scene.Material) **scene.Map { return &m.ColorMap },
	},
	{
		"pbrMetallicRoughness/metallicRoughnessTexture",
		func(m *material) *textureInfo { return m.PBR.MetallicRoughnessTexture },
		func(m *scene.Material) **scene.Map { return &m.MetallicRoughnessMap },
	},
	{
		"normalTexture",
		func(m *material) *textureInfo { return m.NormalTexture },
		func(m *scene.Material) **scene.Map { return &m.NormalMap },
	},
	{
		"occlusionTexture",
		func(m *material) *textureInfo { return m.OcclusionTexture },
		func(m *scene.Material) **scene.Map { return &m.OcclusionMap },
	},
	{
		"emissiveTexture",
		func(m *material) *textureInfo { return m.EmissiveTexture },
		func(m *scene.Material) **scene.Map { return &m.EmissiveMap },
	},
}

var alphaModes = map[string]scene.AlphaMode{
	"": scene.AlphaOpaque, "OPAQUE": scene.AlphaOpaque, "MASK": scene.AlphaMask, "BLEND": scene.AlphaBlend,
}

// surface is a checked material. A scene.Material holds the ids of its
// textures, so each placement makes its own from this.
type surface struct {
	source material
	// id and the maps' textures are offsets from Placement.FirstAsset.
	id   scene.AssetID
	maps [len(slots)]*scene.Map
}

func (s *surface) usesUV(set int) bool {
	return slices.ContainsFunc(s.maps[:], func(m *scene.Map) bool { return m != nil && m.UV == set })
}

func (s *surface) op(id scene.AssetID, p Placement) scene.Op {
	m := s.source.factors()
	for i, use := range s.maps {
		if use != nil {
			placed := *use
			placed.Texture += p.FirstAsset
			*slots[i].to(m) = &placed
		}
	}
	return &scene.SetMaterial{Asset: id, Material: m}
}

// material returns a material, or glTF's default one if index is nil.
func (l *loader) material(index *natural, from pointer) (*surface, error) {
	return l.materials.Get(or(index, -1), func() (*surface, error) {
		s := &surface{}
		if index != nil {
			m, at, err := follow(l.doc.Materials, "materials", index, from)
			if err != nil {
				return nil, err
			}
			if err := m.check(at); err != nil {
				return nil, err
			}
			s.source = *m
			for i, slot := range slots {
				if s.maps[i], err = l.texture(slot.from(m), at.key(slot.key)); err != nil {
					return nil, err
				}
			}
		}
		s.id = l.model.addAsset(s.op)
		return s, nil
	})
}

// factors returns the material without its maps.
func (m *material) factors() *scene.Material {
	return &scene.Material{
		Name:              m.Name,
		Color:             or(m.PBR.BaseColorFactor, mgl32.Vec4{1, 1, 1, 1}),
		Emissive:          m.EmissiveFactor.Mul(m.Extensions.emissiveStrength()),
		Metallic:          or(m.PBR.MetallicFactor, 1),
		Roughness:         or(m.PBR.RoughnessFactor, 1),
		NormalScale:       or(or(m.NormalTexture, textureInfo{}).Scale, 1),
		OcclusionStrength: or(or(m.OcclusionTexture, textureInfo{}).Strength, 1),
		Alpha:             alphaModes[m.AlphaMode],
		Cutoff:            or(m.AlphaCutoff, 0.5),
		Unlit:             m.Extensions.Unlit != nil,
		DoubleSided:       m.DoubleSided,
	}
}

func (m *material) check(at pointer) error {
	f := m.factors()
	if f.Alpha == "" {
		return at.key("alphaMode").errorf("%q is not OPAQUE, MASK or BLEND", m.AlphaMode)
	}
	within := func(key string, most float32, values ...float32) error {
		if low := slices.Min(values); low < 0 {
			return at.key(key).errorf("%v is negative", low)
		}
		if high := slices.Max(values); high > most {
			return at.key(key).errorf("%v is more than %v", high, most)
		}
		return nil
	}
	return cmp.Or(
		within("pbrMetallicRoughness/baseColorFactor", math.MaxFloat32, f.Color[:3]...),
		within("pbrMetallicRoughness/baseColorFactor/3", 1, f.Color[3]),
		within("pbrMetallicRoughness/metallicFactor", 1, f.Metallic),
		within("pbrMetallicRoughness/roughnessFactor", 1, f.Roughness),
		within("occlusionTexture/strength", 1, f.OcclusionStrength),
		within("extensions/KHR_materials_emissive_strength/emissiveStrength", math.MaxFloat32, m.Extensions.emissiveStrength()),
		within("emissiveFactor", math.MaxFloat32, f.Emissive[:]...),
		within("alphaCutoff", math.MaxFloat32, f.Cutoff))
}
