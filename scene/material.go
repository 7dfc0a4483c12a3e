package scene

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
)

// AlphaMode says what a material's alpha does.
type AlphaMode string

// The alpha modes.
const (
	AlphaOpaque AlphaMode = "opaque"
	AlphaMask   AlphaMode = "mask"
	AlphaBlend  AlphaMode = "blend"
)

// Filter says how texels or mip levels are blended. Empty means FilterLinear.
type Filter string

// The filters. FilterNone is for Sampler.Mip alone.
const (
	FilterLinear  Filter = "linear"
	FilterNearest Filter = "nearest"
	FilterNone    Filter = "none"
)

// Wrap says what lies outside a texture. Empty means WrapRepeat.
type Wrap string

// The wrap modes.
const (
	WrapRepeat Wrap = "repeat"
	WrapClamp  Wrap = "clamp"
	WrapMirror Wrap = "mirror"
)

// Sampler says how a texture is read. The zero value is trilinear, repeating.
type Sampler struct {
	Mag   Filter `json:"mag,omitzero"`
	Min   Filter `json:"min,omitzero"`
	Mip   Filter `json:"mip,omitzero"`
	WrapU Wrap   `json:"wrap_u,omitzero"`
	WrapV Wrap   `json:"wrap_v,omitzero"`
}

// Map is a material's use of a texture.
type Map struct {
	Texture AssetID `json:"texture"`
	// UV is the set of texture coordinates, 0 or 1.
	UV int `json:"uv,omitzero"`
	Sampler
	// The coordinates are scaled, rotated (radians, anticlockwise) and then
	// offset, as in KHR_texture_transform. A nil Scale is 1.
	Scale    *mgl32.Vec2 `json:"scale,omitzero"`
	Rotation float32     `json:"rotation,omitzero"`
	Offset   mgl32.Vec2  `json:"offset,omitzero"`
}

// Material is glTF's metallic-roughness model. Start from [NewMaterial].
//
// Each factor and map has a row in [MaterialProperties]. A new one is omitted from
// JSON at its default, so that stored hashes hold: it is a pointer unless that is 0.
type Material struct {
	Name string `json:"name,omitzero"`
	// Color is linear RGBA; Emissive is linear RGB and may exceed 1.
	Color             mgl32.Vec4 `json:"color"`
	Emissive          mgl32.Vec3 `json:"emissive"`
	Metallic          float32    `json:"metallic"`
	Roughness         float32    `json:"roughness"`
	NormalScale       float32    `json:"normal_scale"`
	OcclusionStrength float32    `json:"occlusion_strength"`
	Alpha             AlphaMode  `json:"alpha"`
	Cutoff            float32    `json:"cutoff"`
	Unlit             bool       `json:"unlit"`
	DoubleSided       bool       `json:"double_sided"`

	ColorMap             *Map `json:"color_map,omitzero"`
	MetallicRoughnessMap *Map `json:"metallic_roughness_map,omitzero"`
	NormalMap            *Map `json:"normal_map,omitzero"`
	OcclusionMap         *Map `json:"occlusion_map,omitzero"`
	EmissiveMap          *Map `json:"emissive_map,omitzero"`

	// The rest follow the KHR_materials extensions of their names. A nil factor has its default.
	// An IOR of 0 is endless.
	IOR              *float32    `json:"ior,omitzero"`
	Specular         *float32    `json:"specular,omitzero"`
	SpecularColor    *mgl32.Vec3 `json:"specular_color,omitzero"`
	SpecularMap      *Map        `json:"specular_map,omitzero"`
	SpecularColorMap *Map        `json:"specular_color_map,omitzero"`

	Clearcoat             float32  `json:"clearcoat,omitzero"`
	ClearcoatRoughness    float32  `json:"clearcoat_roughness,omitzero"`
	ClearcoatNormalScale  *float32 `json:"clearcoat_normal_scale,omitzero"`
	ClearcoatMap          *Map     `json:"clearcoat_map,omitzero"`
	ClearcoatRoughnessMap *Map     `json:"clearcoat_roughness_map,omitzero"`
	ClearcoatNormalMap    *Map     `json:"clearcoat_normal_map,omitzero"`

	SheenColor        mgl32.Vec3 `json:"sheen_color,omitzero"`
	SheenRoughness    float32    `json:"sheen_roughness,omitzero"`
	SheenColorMap     *Map       `json:"sheen_color_map,omitzero"`
	SheenRoughnessMap *Map       `json:"sheen_roughness_map,omitzero"`

	Transmission    float32 `json:"transmission,omitzero"`
	TransmissionMap *Map    `json:"transmission_map,omitzero"`

	// Thickness is in the mesh's units, and 0 is a thin wall. AttenuationDistance is in metres; 0 is endless.
	Thickness           float32     `json:"thickness,omitzero"`
	AttenuationDistance float32     `json:"attenuation_distance,omitzero"`
	AttenuationColor    *mgl32.Vec3 `json:"attenuation_color,omitzero"`
	ThicknessMap        *Map        `json:"thickness_map,omitzero"`
	Dispersion          float32     `json:"dispersion,omitzero"`

	// The film's thicknesses are in nanometres.
	Iridescence             float32  `json:"iridescence,omitzero"`
	IridescenceIOR          *float32 `json:"iridescence_ior,omitzero"`
	IridescenceThicknessMin *float32 `json:"iridescence_thickness_min,omitzero"`
	IridescenceThicknessMax *float32 `json:"iridescence_thickness_max,omitzero"`
	IridescenceMap          *Map     `json:"iridescence_map,omitzero"`
	IridescenceThicknessMap *Map     `json:"iridescence_thickness_map,omitzero"`

	// AnisotropyRotation is in radians, anticlockwise from the tangent.
	Anisotropy         float32 `json:"anisotropy,omitzero"`
	AnisotropyRotation float32 `json:"anisotropy_rotation,omitzero"`
	AnisotropyMap      *Map    `json:"anisotropy_map,omitzero"`

	// SpecularGlossiness is a linear specular colour, and glossiness. Unless all four
	// are 0, it takes the place of Metallic, Roughness and the specular colour.
	SpecularGlossiness    mgl32.Vec4 `json:"specular_glossiness,omitzero"`
	SpecularGlossinessMap *Map       `json:"specular_glossiness_map,omitzero"`

	// Shader is a user's, of StageMaterial. It reads Params, and the four maps below as linear.
	Shader     *AssetID  `json:"shader,omitzero"`
	Params     []float32 `json:"params,omitempty"`
	Shader0Map *Map      `json:"shader0_map,omitzero"`
	Shader1Map *Map      `json:"shader1_map,omitzero"`
	Shader2Map *Map      `json:"shader2_map,omitzero"`
	Shader3Map *Map      `json:"shader3_map,omitzero"`

	sealed sealed
}

// NewMaterial returns the default material: white, opaque, half-rough plastic.
func NewMaterial() *Material {
	m := &Material{Alpha: AlphaOpaque}
	for _, p := range MaterialFactors {
		m.SetFactor(p, p.Default)
	}
	return m
}

// Clone returns a copy that may be changed. It shares its maps and Params with m.
func (m *Material) Clone() *Material {
	c := &Material{Name: m.Name, Alpha: m.Alpha, Unlit: m.Unlit, DoubleSided: m.DoubleSided, Shader: m.Shader, Params: m.Params}
	for _, p := range MaterialFactors {
		c.SetFactor(p, m.Factor(p))
	}
	for _, p := range MaterialMaps {
		c.SetMap(p, m.Map(p))
	}
	return c
}

// Maps returns the maps in the order of [MaterialMaps]. Absent ones are nil.
func (m *Material) Maps() []*Map {
	maps := make([]*Map, len(MaterialMaps))
	for i, p := range MaterialMaps {
		maps[i] = m.Map(p)
	}
	return maps
}

// SetMaterial adds or replaces a material. Its textures must exist already.
type SetMaterial struct {
	Asset AssetID `json:"asset"`
	*Material
}

// Kind returns "material".
func (*SetMaterial) Kind() string { return "material" }

func (op *SetMaterial) apply(s *Scene) error {
	if err := setAsset(s, op.Asset, op.Material); err != nil {
		return err
	}
	for _, m := range op.Maps() {
		if m == nil {
			continue
		}
		if _, err := findAsset[*Texture](s, m.Texture); err != nil {
			return err
		}
	}
	return s.checkShader(op.Material)
}

func (*Material) noun() string       { return "material" }
func (m *Material) op(id AssetID) Op { return &SetMaterial{id, m} }

// Digest returns the SHA-256 of the content.
func (m *Material) Digest() Hash { return m.sealed.sum(m.seal()) }

func (m *Material) seal() error {
	// A clone spells each default one way, and leaves out those of optional factors.
	return m.sealed.do(m.check, func(d *digester) { d.json(m.Clone()) })
}

func (m *Material) check() error {
	for _, p := range MaterialFactors {
		if err := p.Check(m.Factor(p)); err != nil {
			return fmt.Errorf("%s: %w", p.Key, err)
		}
	}
	for _, use := range m.Maps() {
		if err := use.check(); err != nil {
			return err
		}
	}
	return cmp.Or(checkName(m.Name), checkParams(m.Params), oneOf("alpha", m.Alpha, AlphaOpaque, AlphaMask, AlphaBlend))
}

func (m *Map) check() error {
	switch {
	case m == nil:
		return nil
	case m.UV != 0 && m.UV != 1:
		return fmt.Errorf("uv is %d; there are sets 0 and 1", m.UV)
	case !floats.Finite([]float32{m.Rotation, m.Offset[0], m.Offset[1]}) || m.Scale != nil && !floats.Finite(m.Scale[:]):
		return errors.New("a map's scale, rotation and offset must be finite")
	}
	return cmp.Or(
		oneOf("mag", m.Mag, FilterLinear, FilterNearest), oneOf("min", m.Min, FilterLinear, FilterNearest),
		oneOf("mip", m.Mip, FilterLinear, FilterNearest, FilterNone),
		oneOf("wrap_u", m.WrapU, WrapRepeat, WrapClamp, WrapMirror),
		oneOf("wrap_v", m.WrapV, WrapRepeat, WrapClamp, WrapMirror))
}

func (s *Scene) countTextures(a Asset, n int) {
	if material, ok := a.(*Material); ok {
		if material.Shader != nil {
			count(s.uses, *material.Shader, n)
		}
		for _, m := range material.Maps() {
			if m != nil {
				count(s.uses, m.Texture, n)
			}
		}
	}
}
