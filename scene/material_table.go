package scene

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// MaterialProperty describes a factor or a map of [Material].
type MaterialProperty struct {
	// Key is its name in a scenario, and the JSON name of its field.
	Key string
	// Words name it for people.
	Words string
	// GLTF is its path below a glTF material; empty if it has no single one.
	GLTF string
	// Default has the numbers of a factor, and is nil for a map. Each lies from
	// Min to Max, but a fourth is an alpha, from 0 to 1.
	Default  []float32
	Min, Max float32
	// SRGB is true for a map whose texture holds colours.
	SRGB bool
	// Feature names the bit that the property sets in a pipeline key, if it is
	// not at its default. For a map, that is its Key.
	Feature string
	// Needs is the Key of a property without whose use this one has no effect.
	Needs string

	field int
	needs *MaterialProperty
}

const (
	endless = math.MaxFloat32
	khr     = "extensions/KHR_materials_"
)

// MaterialProperties drives validation, loading, the planner, the diff's wording, C
// adapters and the shaders' block. Add rows at its end only: their order gives
// features their bits in stored pipeline keys.
var MaterialProperties = linked([]*MaterialProperty{
	{Key: "color", Words: "base colour", GLTF: "pbrMetallicRoughness/baseColorFactor", Default: []float32{1, 1, 1, 1}, Max: endless},
	{Key: "emissive", Words: "emission", GLTF: "emissiveFactor", Default: []float32{0, 0, 0}, Max: endless},
	{Key: "metallic", Words: "metalness", GLTF: "pbrMetallicRoughness/metallicFactor", Default: []float32{0}, Max: 1},
	{Key: "roughness", Words: "roughness", GLTF: "pbrMetallicRoughness/roughnessFactor", Default: []float32{0.5}, Max: 1},
	{Key: "normal_scale", Words: "normal scale", GLTF: "normalTexture/scale", Default: []float32{1}, Min: -endless, Max: endless},
	{Key: "occlusion_strength", Words: "occlusion strength", GLTF: "occlusionTexture/strength", Default: []float32{1}, Max: 1},
	{Key: "cutoff", Words: "alpha cutoff", GLTF: "alphaCutoff", Default: []float32{0.5}, Min: -endless, Max: endless},
	{Key: "color_map", Words: "base colour map", GLTF: "pbrMetallicRoughness/baseColorTexture", SRGB: true},
	{Key: "metallic_roughness_map", Words: "metallic-roughness map", GLTF: "pbrMetallicRoughness/metallicRoughnessTexture"},
	{Key: "normal_map", Words: "normal map", GLTF: "normalTexture"},
	{Key: "occlusion_map", Words: "occlusion map", GLTF: "occlusionTexture"},
	{Key: "emissive_map", Words: "emissive map", GLTF: "emissiveTexture", SRGB: true},
	{Key: "ior", Words: "index of refraction", GLTF: khr + "ior/ior", Default: []float32{1.5}, Max: endless, Feature: "ior"},
	{Key: "specular", Words: "specular strength", GLTF: khr + "specular/specularFactor", Default: []float32{1}, Max: 1, Feature: "specular"},
	{Key: "specular_color", Words: "specular colour", GLTF: khr + "specular/specularColorFactor", Default: []float32{1, 1, 1}, Max: endless, Feature: "specular"},
	{Key: "specular_map", Words: "specular map", GLTF: khr + "specular/specularTexture"},
	{Key: "specular_color_map", Words: "specular colour map", GLTF: khr + "specular/specularColorTexture", SRGB: true},
	{Key: "clearcoat", Words: "clear coat", GLTF: khr + "clearcoat/clearcoatFactor", Default: []float32{0}, Max: 1, Feature: "clearcoat"},
	{Key: "clearcoat_roughness", Words: "clear coat roughness", GLTF: khr + "clearcoat/clearcoatRoughnessFactor", Default: []float32{0}, Max: 1, Needs: "clearcoat"},
	{Key: "clearcoat_normal_scale", Words: "clear coat normal scale", GLTF: khr + "clearcoat/clearcoatNormalTexture/scale", Default: []float32{1}, Min: -endless, Max: endless, Needs: "clearcoat"},
	{Key: "clearcoat_map", Words: "clear coat map", GLTF: khr + "clearcoat/clearcoatTexture", Needs: "clearcoat"},
	{Key: "clearcoat_roughness_map", Words: "clear coat roughness map", GLTF: khr + "clearcoat/clearcoatRoughnessTexture", Needs: "clearcoat"},
	{Key: "clearcoat_normal_map", Words: "clear coat normal map", GLTF: khr + "clearcoat/clearcoatNormalTexture", Needs: "clearcoat"},
	{Key: "sheen_color", Words: "sheen colour", GLTF: khr + "sheen/sheenColorFactor", Default: []float32{0, 0, 0}, Max: 1, Feature: "sheen"},
	{Key: "sheen_roughness", Words: "sheen roughness", GLTF: khr + "sheen/sheenRoughnessFactor", Default: []float32{0}, Max: 1, Needs: "sheen_color"},
	{Key: "sheen_color_map", Words: "sheen colour map", GLTF: khr + "sheen/sheenColorTexture", SRGB: true, Needs: "sheen_color"},
	{Key: "sheen_roughness_map", Words: "sheen roughness map", GLTF: khr + "sheen/sheenRoughnessTexture", Needs: "sheen_color"},
	{Key: "transmission", Words: "transmission", GLTF: khr + "transmission/transmissionFactor", Default: []float32{0}, Max: 1, Feature: "transmission"},
	{Key: "transmission_map", Words: "transmission map", GLTF: khr + "transmission/transmissionTexture", Needs: "transmission"},
	{Key: "thickness", Words: "volume thickness", GLTF: khr + "volume/thicknessFactor", Default: []float32{0}, Max: endless, Feature: "volume", Needs: "transmission"},
	{Key: "attenuation_distance", Words: "attenuation distance", GLTF: khr + "volume/attenuationDistance", Default: []float32{0}, Max: endless, Needs: "thickness"},
	{Key: "attenuation_color", Words: "attenuation colour", GLTF: khr + "volume/attenuationColor", Default: []float32{1, 1, 1}, Max: 1, Needs: "thickness"},
	{Key: "thickness_map", Words: "thickness map", GLTF: khr + "volume/thicknessTexture", Needs: "thickness"},
	{Key: "dispersion", Words: "dispersion", GLTF: khr + "dispersion/dispersion", Default: []float32{0}, Max: endless, Feature: "dispersion", Needs: "thickness"},
	{Key: "iridescence", Words: "iridescence", GLTF: khr + "iridescence/iridescenceFactor", Default: []float32{0}, Max: 1, Feature: "iridescence"},
	{Key: "iridescence_ior", Words: "iridescence index of refraction", GLTF: khr + "iridescence/iridescenceIor", Default: []float32{1.3}, Min: 1, Max: endless, Needs: "iridescence"},
	{Key: "iridescence_thickness_min", Words: "least iridescence thickness", GLTF: khr + "iridescence/iridescenceThicknessMinimum", Default: []float32{100}, Max: endless, Needs: "iridescence"},
	{Key: "iridescence_thickness_max", Words: "greatest iridescence thickness", GLTF: khr + "iridescence/iridescenceThicknessMaximum", Default: []float32{400}, Max: endless, Needs: "iridescence"},
	{Key: "iridescence_map", Words: "iridescence map", GLTF: khr + "iridescence/iridescenceTexture", Needs: "iridescence"},
	{Key: "iridescence_thickness_map", Words: "iridescence thickness map", GLTF: khr + "iridescence/iridescenceThicknessTexture", Needs: "iridescence"},
	{Key: "anisotropy", Words: "anisotropy", GLTF: khr + "anisotropy/anisotropyStrength", Default: []float32{0}, Max: 1, Feature: "anisotropy"},
	{Key: "anisotropy_rotation", Words: "anisotropy rotation", GLTF: khr + "anisotropy/anisotropyRotation", Default: []float32{0}, Min: -endless, Max: endless, Needs: "anisotropy"},
	{Key: "anisotropy_map", Words: "anisotropy map", GLTF: khr + "anisotropy/anisotropyTexture", Needs: "anisotropy"},
	{Key: "specular_glossiness", Words: "specular colour and glossiness", Default: []float32{0, 0, 0, 0}, Max: 1, Feature: "specular_glossiness"},
	{Key: "specular_glossiness_map", Words: "specular-glossiness map", GLTF: khr + "pbrSpecularGlossiness/specularGlossinessTexture", SRGB: true, Needs: "specular_glossiness"},
	{Key: "shader0_map", Words: "shader's map 0"},
	{Key: "shader1_map", Words: "shader's map 1"},
	{Key: "shader2_map", Words: "shader's map 2"},
	{Key: "shader3_map", Words: "shader's map 3"},
})

// The properties of each kind, in order.
var (
	MaterialFactors = slices.DeleteFunc(slices.Clone(MaterialProperties), func(p *MaterialProperty) bool { return p.Default == nil })
	MaterialMaps    = slices.DeleteFunc(slices.Clone(MaterialProperties), func(p *MaterialProperty) bool { return p.Default != nil })
)

// linked finds each row's field, and the row that it needs.
func linked(table []*MaterialProperty) []*MaterialProperty {
	fields := slices.Collect(reflect.TypeFor[Material]().Fields())
	for _, p := range table {
		p.field = slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.HasPrefix(f.Tag.Get("json")+",", p.Key+",") })
		if p.Default == nil {
			p.Feature = p.Key
		}
		if p.Needs != "" {
			p.needs = table[slices.IndexFunc(table, func(q *MaterialProperty) bool { return q.Key == p.Needs })]
		}
	}
	return table
}

func (p *MaterialProperty) in(m *Material) reflect.Value {
	return reflect.ValueOf(m).Elem().Field(p.field)
}

// numbers returns the memory of a number or a vector.
func numbers(v reflect.Value) []float32 {
	return unsafe.Slice((*float32)(v.Addr().UnsafePointer()), v.Type().Size()/4)
}

// Factor returns the numbers of a factor. Do not change them.
func (m *Material) Factor(p *MaterialProperty) []float32 {
	v := reflect.Indirect(p.in(m))
	if !v.IsValid() {
		return p.Default
	}
	return numbers(v)
}

// SetFactor sets a factor of a material that no scene holds yet.
func (m *Material) SetFactor(p *MaterialProperty, values []float32) {
	v := p.in(m)
	if v.Kind() == reflect.Pointer {
		if v.SetZero(); slices.Equal(values, p.Default) {
			return
		}
		v.Set(reflect.New(v.Type().Elem()))
	}
	copy(numbers(reflect.Indirect(v)), values)
}

// Map returns a map, or nil if the material lacks it.
func (m *Material) Map(p *MaterialProperty) *Map {
	use, _ := reflect.TypeAssert[*Map](p.in(m))
	return use
}

// SetMap sets a map of a material that no scene holds yet.
func (m *Material) SetMap(p *MaterialProperty, use *Map) { p.in(m).Set(reflect.ValueOf(use)) }

// Uses reports whether a property is away from its default, and has what it needs.
func (m *Material) Uses(p *MaterialProperty) bool {
	switch {
	case p.needs != nil && !m.Uses(p.needs):
		return false
	case p.Default == nil:
		return m.Map(p) != nil
	}
	return !slices.Equal(m.Factor(p), p.Default)
}

// Range returns the least and the greatest value of a factor's number i.
func (p *MaterialProperty) Range(i int) (low, high float32) {
	if i == 3 {
		return 0, 1
	}
	return p.Min, p.Max
}

// Check refuses numbers that lie outside a factor's range.
func (p *MaterialProperty) Check(values []float32) error {
	for i, v := range values {
		switch low, high := p.Range(i); {
		case v*0 != 0:
			return fmt.Errorf("%v is not finite", v)
		case v < 0 && low == 0:
			return fmt.Errorf("%v is negative", v)
		case v < low:
			return fmt.Errorf("%v is less than %v", v, low)
		case v > high:
			return fmt.Errorf("%v is more than %v", v, high)
		}
	}
	return nil
}
