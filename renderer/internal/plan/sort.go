package plan

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// farToNear returns a number that rises with a world point's z in view space.
func farToNear(view *mgl32.Mat4, p mgl32.Vec3) uint32 {
	bits := math.Float32bits(view.Row(2).Dot(p.Vec4(1)))
	if bits>>31 != 0 {
		return ^bits
	}
	return bits | 1<<31
}

// sorter is a stable radix sort, which keeps a frame linear in its draws.
type sorter struct{ keys, spare []sortKey }

type sortKey struct{ order, index uint32 }

func (s *sorter) add(order uint32) { s.keys = append(s.keys, sortKey{order, uint32(len(s.keys))}) }

// sorted yields, by ascending order, the place at which each key was added.
func (s *sorter) sorted() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for shift := 0; shift < 32 && len(s.keys) > 1; shift += 8 {
			s.pass(shift)
		}
		for _, k := range s.keys {
			if !yield(k.index) {
				return
			}
		}
	}
}

// pass sorts by one byte.
func (s *sorter) pass(shift int) {
	var next [256]int
	for _, k := range s.keys {
		next[byte(k.order>>shift)]++
	}
	start := 0
	for digit, n := range next {
		next[digit], start = start, start+n
	}
	s.spare = resize(s.spare, len(s.keys))
	for _, k := range s.keys {
		digit := byte(k.order >> shift)
		s.spare[next[digit]] = k
		next[digit]++
	}
	s.keys, s.spare = s.spare, s.keys
}
