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
	// GLTF is its path below a glTF material.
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

const endless = math.MaxFloat32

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

// Check refuses numbers that lie outside a factor's range.
func (p *MaterialProperty) Check(values []float32) error {
	for i, v := range values {
		low, high := p.Min, p.Max
		if i == 3 {
			low, high = 0, 1
		}
		switch {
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
