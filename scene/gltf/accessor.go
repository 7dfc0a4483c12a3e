package gltf

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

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

// number returns the function that reads one component of a.
func (a *accessor) number() func([]byte) float32 {
	size := componentBytes[a.ComponentType]
	if a.ComponentType == float {
		return func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
	}
	bits, spare := 8*size, 0
	if slices.Contains(signedComponents, a.ComponentType) {
		bits, spare = bits-1, 32-bits
	}
	one, least := float32(1), float32(math.MinInt16)
	if a.Normalized {
		one, least = float32(int(1)<<bits-1), -1
	}
	// The shifts extend the sign.
	return func(b []byte) float32 { return max(float32(int32(unsigned(b, size))<<spare>>spare)/one, least) }
}

// elements reads a checked accessor, sparse or not. It calls decode with the
// bytes from the start of each element.
func elements[T any](l *loader, a *accessor, at pointer, decode func([]byte) T) ([]T, error) {
	size := typeWidth[a.Type] * componentBytes[a.ComponentType]
	dense := strided{data: make([]byte, size)} // zeros, if there is no view
	if a.decoded != nil {
		dense = strided{a.decoded, size}
	} else if a.BufferView != nil {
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
	if a.Sparse.Count == 0 {
		l.flaw(at.key("sparse/count"), "the sparse part is empty, and is ignored")
		return out, nil
	}
	return out, l.eachSparse(a, size, at.key("sparse"), func(i int, value []byte) { out[i] = decode(value) })
}

// eachSparse calls put for each element, of size bytes, that a replaces.
func (l *loader) eachSparse(a *accessor, size int, at pointer, put func(i int, value []byte)) error {
	s, count := a.Sparse, int(a.Sparse.Count)
	if s.Count > a.Count {
		return at.key("count").errorf("%d is more than the accessor's count, %d", count, a.Count)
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
	[1]float32 | mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4 | mgl32.Mat4
}

// rawVectors reads a checked accessor. A component that the file lacks, which is
// a colour's alpha, is 1.
func rawVectors[V vector](l *loader, a *accessor, at pointer) ([]V, error) {
	width, size, number := typeWidth[a.Type], componentBytes[a.ComponentType], a.number()
	return elements(l, a, at, func(b []byte) (v V) {
		for c := width; c < len(v); c++ {
			v[c] = 1
		}
		for c := range width {
			v[c] = number(b[c*size:])
		}
		return v
	})
}

// vectors reads a checked accessor as finite vectors.
func vectors[V vector](l *loader, a *accessor, at pointer) ([]V, error) {
	out, err := rawVectors[V](l, a, at)
	if err != nil {
		return nil, err
	}
	for i, v := range out {
		if !finite(v) {
			return nil, at.errorf("element %d is not finite: %v", i, v)
		}
	}
	return out, nil
}

func finite[V vector](v V) bool {
	for c := range len(v) {
		if v[c]*0 != 0 {
			return false
		}
	}
	return true
}

// flat reads a checked accessor as one list of finite numbers.
func flat[V vector](l *loader, a *accessor, at pointer) ([]float32, error) {
	values, err := vectors[V](l, a, at)
	out := make([]float32, 0, len(values)*typeWidth[a.Type])
	for _, v := range values {
		for c := range len(v) {
			out = append(out, v[c])
		}
	}
	return out, err
}
