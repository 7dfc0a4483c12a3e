package gltf

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
)

// component is a componentType.
type component = natural

const (
	unsignedByte  component = 5121
	unsignedShort component = 5123
	unsignedInt   component = 5125
	float         component = 5126
)

var (
	componentBytes = map[component]int{unsignedByte: 1, unsignedShort: 2, unsignedInt: 4, float: 4}
	typeWidth      = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
)

// format is what one use of an accessor allows.
type format struct {
	types      []string
	components []component
	normalized bool // what integer components must be
	count      limit.Limit
}

var (
	floats          = []component{float}
	fractions       = []component{float, unsignedByte, unsignedShort}
	indexComponents = []component{unsignedByte, unsignedShort, unsignedInt}

	vec3Format    = format{[]string{"VEC3"}, floats, false, limit.Vertices}
	tangentFormat = format{[]string{"VEC4"}, floats, false, limit.Vertices}
	uvFormat      = format{[]string{"VEC2"}, fractions, true, limit.Vertices}
	colorFormat   = format{[]string{"VEC3", "VEC4"}, fractions, true, limit.Vertices}
	indexFormat   = format{[]string{"SCALAR"}, indexComponents, false, limit.Indices}
)

// accessor returns an accessor that has the format f, and its place.
func (l *loader) accessor(index natural, f *format, from pointer) (*accessor, pointer, error) {
	a, at, err := follow(l.doc.Accessors, "accessors", &index, from)
	switch {
	case err != nil:
	case !slices.Contains(f.types, a.Type):
		err = from.errorf("accessor %d has type %q; want one of %q", index, a.Type, f.types)
	case !slices.Contains(f.components, a.ComponentType):
		err = from.errorf("accessor %d has componentType %d; want one of %d", index, a.ComponentType, f.components)
	case a.ComponentType != float && a.Normalized != f.normalized:
		err = from.errorf("accessor %d must have normalized set to %t", index, f.normalized)
	case a.Count == 0:
		err = at.key("count").errorf("must be at least 1")
	default:
		err = at.key("count").wrap(f.count.Check(int(a.Count)))
	}
	return a, at, err
}

// unsigned reads a little-endian integer of size bytes.
func unsigned(b []byte, size int) uint32 {
	switch size {
	case 1:
		return uint32(b[0])
	case 2:
		return uint32(binary.LittleEndian.Uint16(b))
	}
	return binary.LittleEndian.Uint32(b)
}

// fraction reads a float, or a normalized unsigned byte or short, by its size.
func fraction(b []byte, size int) float32 {
	if size == 4 {
		return math.Float32frombits(binary.LittleEndian.Uint32(b))
	}
	return float32(unsigned(b, size)) / float32(int(1)<<(8*size)-1)
}

// elements reads a checked accessor, sparse or not. It calls decode with the
// bytes from the start of each element.
func elements[T any](l *loader, a *accessor, at pointer, decode func([]byte) T) ([]T, error) {
	size := typeWidth[a.Type] * componentBytes[a.ComponentType]
	dense := strided{data: make([]byte, size)} // zeros, if there is no view
	if a.BufferView != nil {
		var err error
		if dense, err = l.locate(a.span, int(a.Count), size, at); err != nil {
			return nil, err
		}
	}
	out := make([]T, a.Count)
	for i := range out {
		out[i] = decode(dense.from(i))
	}
	if a.Sparse == nil {
		return out, nil
	}
	return out, l.eachSparse(a, size, at.key("sparse"), func(i int, value []byte) { out[i] = decode(value) })
}

// eachSparse calls put for each element, of size bytes, that a replaces.
func (l *loader) eachSparse(a *accessor, size int, at pointer, put func(i int, value []byte)) error {
	s, count := a.Sparse, int(a.Sparse.Count)
	if count == 0 || s.Count > a.Count {
		return at.key("count").errorf("%d is not from 1 to the accessor's count, %d", count, a.Count)
	}
	if !slices.Contains(indexComponents, s.Indices.ComponentType) {
		return at.key("indices/componentType").errorf("%d is not one of %d", s.Indices.ComponentType, indexComponents)
	}
	indexSize := componentBytes[s.Indices.ComponentType]
	indices, err := l.locate(s.Indices.span, count, indexSize, at.key("indices"))
	if err != nil {
		return err
	}
	values, err := l.locate(s.Values, count, size, at.key("values"))
	if err != nil {
		return err
	}
	for k := range count {
		i := int(unsigned(indices.from(k), indexSize))
		if i >= int(a.Count) {
			return at.key("indices").errorf("index %d is %d, but the accessor has %d elements", k, i, a.Count)
		}
		put(i, values.from(k))
	}
	return nil
}

type vector interface {
	mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4
}

// vectors reads a checked accessor as finite vectors. A component that the file
// lacks, which is a colour's alpha, is 1.
func vectors[V vector](l *loader, a *accessor, at pointer) ([]V, error) {
	width, size := typeWidth[a.Type], componentBytes[a.ComponentType]
	out, err := elements(l, a, at, func(b []byte) (v V) {
		for c := width; c < len(v); c++ {
			v[c] = 1
		}
		for c := range width {
			v[c] = fraction(b[c*size:], size)
		}
		return v
	})
	if err != nil {
		return nil, err
	}
	for i, v := range out {
		for c := range width {
			if v[c]*0 != 0 {
				return nil, at.errorf("element %d is not finite: %v", i, v)
			}
		}
	}
	return out, nil
}
