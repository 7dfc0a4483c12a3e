package adapter

import "rendercap/scene"

// PipelineKey packs the state that a draw needs. Bits 0 to 5 are those of the
// fparkan capture format. Captures store keys, so a bit keeps its meaning.
type PipelineKey uint32

// The bits of a key. The zero key is opaque triangles without depth or culling.
const (
	KeyBlend PipelineKey = 1 << iota
	KeyDepthWrite
	KeyDepthRead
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
	KeyColorMap // the five maps, in the order of scene.Material.Maps
	KeyMetallicRoughnessMap
	KeyNormalMap
	KeyOcclusionMap
	KeyEmissiveMap
	KeySkinned
	KeyMorphed
	KeyParticles
	KeyLayer
)

// keyFeatures names the bits from KeyMirrored up.
var keyFeatures = [...]string{
	"mirrored", "unlit", "flat", "tangents", "vertex_color", "color_map", "metallic_roughness_map",
	"normal_map", "occlusion_map", "emissive_map", "skinned", "morphed", "particles", "layer",
}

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
		if k.Has(KeyMirrored << i) {
			s.Features = append(s.Features, name)
		}
	}
	return s
}
