package adapter

import (
	"slices"

	"rendercap/scene"
)

// PipelineKey packs the state that a draw needs. Bits 0 to 5 are those of the
// fparkan capture format. Captures store keys, so a bit keeps its meaning.
// None is above bit 52, so that a key survives as a JSON number anywhere.
type PipelineKey uint64

// The bits of a key. The zero key is opaque triangles without depth or culling.
const (
	KeyBlend      PipelineKey = 1 << iota
	KeyDepthWrite             // test and write
	KeyDepthRead              // test only
	KeyCullBack
	KeyCullFront
	KeyAlphaTest
	KeyLines
	KeyPoints
	KeyMirrored // the transform turns front faces clockwise
	KeyUnlit
	KeyFlat // the mesh has no normals
	KeyTangents
	KeyVertexColor
	KeyColorMap
	KeyMetallicRoughnessMap
	KeyNormalMap
	KeyOcclusionMap
	KeyEmissiveMap
	KeySkinned
	KeyMorphed
	KeyParticles
	KeyLayer
	KeyUnshadowed // no shadow falls on it
	KeyShader     // its material has a user's shader
	KeyDisplaced  // which moves its vertices
)

// KeyMaterialFeatures covers the bits that [FeatureKey] gives to the features of
// materials that have no constant.
const KeyMaterialFeatures = ^PipelineKey(1<<26 - 1)

// keyFeatures names the bits from KeyMirrored up.
var keyFeatures = func() []string {
	names := []string{
		"mirrored", "unlit", "flat", "tangents", "vertex_color", "color_map", "metallic_roughness_map",
		"normal_map", "occlusion_map", "emissive_map", "skinned", "morphed", "particles", "layer", "unshadowed", "shader", "displaced",
	}
	for KeyMirrored<<len(names)&KeyMaterialFeatures == 0 {
		names = append(names, "") // free for more constants
	}
	for _, p := range scene.MaterialProperties {
		if p.Feature != "" && !slices.Contains(names, p.Feature) {
			names = append(names, p.Feature)
		}
	}
	return names
}()

// FeatureKey returns the bit that has a name in [PipelineState].Features, or 0.
func FeatureKey(name string) PipelineKey {
	if i := slices.Index(keyFeatures, name); i >= 0 && name != "" {
		return KeyMirrored << i
	}
	return 0
}

// KeyNeedsTangents holds the features that depend on the direction of a surface's tangent.
var KeyNeedsTangents = KeyNormalMap | FeatureKey("clearcoat_normal_map") | FeatureKey("anisotropy")

// Has reports whether any of bits is set.
func (k PipelineKey) Has(bits PipelineKey) bool { return k&bits != 0 }

// PipelineState is a key spelt out.
type PipelineState struct {
	Key       PipelineKey    `json:"key"`
	Blend     string         `json:"blend"`
	Depth     string         `json:"depth"`
	Cull      string         `json:"cull"`
	AlphaTest bool           `json:"alpha_test"`
	Topology  scene.Topology `json:"topology"`
	Features  []string       `json:"features"`
}

// State spells the key out.
func (k PipelineKey) State() PipelineState {
	s := PipelineState{
		Key:       k,
		Blend:     [...]string{"Opaque", "SourceAlpha"}[k&1],
		Depth:     [...]string{"Disabled", "TestWrite", "TestReadOnly", "Invalid"}[k>>1&3],
		Cull:      [...]string{"Disabled", "BackFace", "FrontFace", "Invalid"}[k>>3&3],
		AlphaTest: k.Has(KeyAlphaTest),
		Topology:  [...]scene.Topology{scene.Triangles, scene.Lines, scene.Points, "invalid"}[k>>6&3],
	}
	for i, name := range keyFeatures {
		if k.Has(KeyMirrored<<i) && name != "" {
			s.Features = append(s.Features, name)
		}
	}
	return s
}

var keyTransmission = FeatureKey("transmission")

// Transmits reports whether a draw is of glass, which has its id wherever it is drawn.
func (k PipelineKey) Transmits() bool { return k.Has(keyTransmission) }

// Veils reports whether a draw is of a mesh that is blended, and is not glass. It has
// its id, depth, normal and motion only where its alpha is at least a half.
func (k PipelineKey) Veils() bool {
	return k.Has(KeyBlend) && !k.Has(KeyLayer|KeyParticles) && !k.Transmits()
}

// SeeThrough reports whether other objects may show in the pixels that have a mesh's id.
func (k PipelineKey) SeeThrough() bool { return k.Transmits() || k.Veils() }
