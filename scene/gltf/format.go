package gltf

import (
	"slices"

	"rendercap/internal/limit"
)

// component is a componentType.
type component = natural

const (
	signedByte    component = 5120
	unsignedByte  component = 5121
	signedShort   component = 5122
	unsignedShort component = 5123
	unsignedInt   component = 5125
	float         component = 5126
)

var (
	componentBytes = map[component]int{signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4}
	typeWidth      = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// format is what one use of an accessor allows.
type format struct {
	types      []string
	components []component
	normalized bool // what integer components must be
	count      limit.Limit
	// KHR_mesh_quantization also allows these components: the first list when
	// normalized, and the second when not.
	quantized, quantizedWhole []component
}

var (
	floatComponents  = []component{float}
	fractions        = []component{float, unsignedByte, unsignedShort}
	signedFractions  = []component{float, signedByte, unsignedByte, signedShort, unsignedShort}
	signedComponents = []component{signedByte, signedShort}
	smallComponents  = []component{signedByte, unsignedByte, signedShort, unsignedShort}
	indexComponents  = []component{unsignedByte, unsignedShort, unsignedInt}

	scalar, vec2, vec3, vec4 = []string{"SCALAR"}, []string{"VEC2"}, []string{"VEC3"}, []string{"VEC4"}

	positionFormat    = format{vec3, floatComponents, false, limit.Vertices, smallComponents, smallComponents}
	normalFormat      = format{vec3, floatComponents, false, limit.Vertices, signedComponents, nil}
	tangentFormat     = format{vec4, floatComponents, false, limit.Vertices, signedComponents, nil}
	uvFormat          = format{vec2, fractions, true, limit.Vertices, smallComponents, smallComponents}
	colorFormat       = format{types: []string{"VEC3", "VEC4"}, components: fractions, normalized: true, count: limit.Vertices}
	uvOffsetFormat    = format{vec2, signedFractions, true, limit.Vertices, smallComponents, smallComponents}
	colorOffsetFormat = format{types: colorFormat.types, components: signedFractions, normalized: true, count: limit.Vertices}
	jointFormat       = format{types: vec4, components: []component{unsignedByte, unsignedShort}, count: limit.Vertices}
	weightFormat      = format{types: vec4, components: fractions, normalized: true, count: limit.Vertices}
	indexFormat       = format{types: scalar, components: indexComponents, count: limit.Indices}

	matrixFormat           = format{types: []string{"MAT4"}, components: floatComponents, count: limit.Objects}
	instanceVectorFormat   = format{types: vec3, components: floatComponents, count: limit.Objects}
	instanceRotationFormat = format{types: vec4, components: signedFractions, normalized: true, count: limit.Objects}

	keyTimeFormat     = format{types: scalar, components: floatComponents, count: limit.KeyValues}
	keyVectorFormat   = format{types: vec3, components: floatComponents, count: limit.KeyValues}
	keyRotationFormat = format{types: vec4, components: signedFractions, normalized: true, count: limit.KeyValues}
	keyWeightFormat   = format{types: scalar, components: signedFractions, normalized: true, count: limit.KeyValues}
)

// quantizes reports whether KHR_mesh_quantization allows a's components.
func (f *format) quantizes(a *accessor) bool {
	if a.Normalized {
		return slices.Contains(f.quantized, a.ComponentType)
	}
	return slices.Contains(f.quantizedWhole, a.ComponentType)
}

// accessor returns an accessor that has the format f, and its place.
func (l *loader) accessor(index natural, f *format, from pointer) (*accessor, pointer, error) {
	a, at, err := l.findAccessor(index, from)
	switch {
	case err != nil:
	case !slices.Contains(f.types, a.Type):
		err = from.errorf("accessor %d has type %q; want one of %q", index, a.Type, f.types)
	case a.Count == 0:
		err = at.key("count").errorf("must be at least 1 here")
	case f.count.Check(int(a.Count)) != nil:
		err = at.key("count").wrap(f.count.Check(int(a.Count)))
	case f.quantizes(a) && l.quantized:
	case f == &jointFormat && (a.ComponentType == float || a.ComponentType == unsignedInt):
		l.flaw(from, "joint indices have componentType %d, not one of %d", a.ComponentType, f.components)
	case slices.Contains(f.components, a.ComponentType) && (a.ComponentType == float || a.Normalized == f.normalized):
	case f.quantizes(a):
		l.flaw(from, "accessor %d is quantized, but the file does not declare "+quantization, index%firstCopy)
	case !slices.Contains(f.components, a.ComponentType):
		err = from.errorf("accessor %d has componentType %d; want one of %d", index, a.ComponentType, f.components)
	default:
		l.flaw(from, "accessor %d must have normalized set to %t, and is read so", index%firstCopy, f.normalized)
		mended := *a
		a, mended.Normalized = &mended, f.normalized
	}
	return a, at, err
}
