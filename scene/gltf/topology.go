package gltf

import (
	"slices"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// mode is a way to join vertices into primitives.
type mode struct {
	name     string
	topology scene.Topology
	corners  int
	// shared is how many fewer primitives there are than vertices, and corner
	// gives the vertices of primitive i of n. Lists have neither.
	shared int
	corner func(i, n int) [3]int
}

const defaultMode = 4

// modes is indexed by a primitive's mode.
var modes = [...]mode{
	{"points", scene.Points, 1, 0, nil},
	{"lines", scene.Lines, 2, 0, nil},
	{"a line loop", scene.Lines, 2, 0, func(i, n int) [3]int { return [3]int{i, (i + 1) % n} }},
	{"a line strip", scene.Lines, 2, 1, func(i, _ int) [3]int { return [3]int{i, i + 1} }},
	{"triangles", scene.Triangles, 3, 0, nil},
	{"a triangle strip", scene.Triangles, 3, 2, func(i, _ int) [3]int { return [3]int{i, i + 1 + i%2, i + 2 - i%2} }},
	{"a triangle fan", scene.Triangles, 3, 2, func(i, _ int) [3]int { return [3]int{i + 1, i + 2, 0} }},
}

// listKey is all that the index list of a primitive depends on.
type listKey struct {
	accessor natural // -1 if there is none
	mode     natural
	vertices int
}

// indices returns a primitive's indices as a list, or nil if the vertices are
// one already.
func (l *loader) indices(p *primitive, vertices int, at pointer) (scene.Topology, []uint32, error) {
	key := listKey{or(p.Indices, -1), or(p.Mode, defaultMode), vertices}
	if int(key.mode) >= len(modes) {
		return "", nil, at.key("mode").errorf("%d is not a primitive mode, from 0 to %d", key.mode, len(modes)-1)
	}
	m := &modes[key.mode]
	list, err := l.lists.Get(key, func() (list []uint32, err error) {
		count := vertices
		if p.Indices != nil {
			if list, err = l.readIndices(*p.Indices, vertices, at.key("indices")); err != nil {
				return nil, err
			}
			count = len(list)
		}
		if spare := count % m.corners; spare != 0 && m.corner == nil {
			l.flaw(at, "%d vertices do not make whole %s; the rest is not drawn", count, m.name)
			if list == nil {
				list = sequence(count)
			}
			list = list[:count-spare]
		}
		return m.list(list, count, at)
	})
	return m.topology, list, err
}

func (l *loader) readIndices(index natural, vertices int, from pointer) ([]uint32, error) {
	a, at, err := l.accessor(index, &indexFormat, from)
	if err != nil {
		return nil, err
	}
	size := componentBytes[a.ComponentType]
	list, err := elements(l, a, at, func(b []byte) uint32 { return unsigned(b, size) })
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list, func(v uint32) bool { return int(v) >= vertices }); i >= 0 {
		return nil, from.errorf("index %d of accessor %d is %d, but there are only %d vertices", i, index, list[i], vertices)
	}
	return list, nil
}

// list unrolls count indices, which are 0, 1, 2... if indices is nil. They make
// at least one primitive.
func (m *mode) list(indices []uint32, count int, at pointer) ([]uint32, error) {
	if m.corner == nil {
		return indices, nil
	}
	n := count - m.shared
	if err := limit.Indices.Check(n * m.corners); err != nil {
		return nil, at.wrap(err)
	}
	out := make([]uint32, 0, n*m.corners)
	for i := range n {
		corners := m.corner(i, n)
		for _, v := range corners[:m.corners] {
			if indices != nil {
				v = int(indices[v])
			}
			out = append(out, uint32(v))
		}
	}
	return out, nil
}
