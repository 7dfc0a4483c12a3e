package facing

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
	"rendercap/scene"
)

// weld is the share of a mesh's radius within which positions count as one. It
// closes seams that rounding has left, which are far thinner than a pixel.
const weld = 1.0 / (1 << 22)

// solid reports whether a surface is closed and faces away from the middle of
// its box all over. It then winds around no point a negative number of times, so
// a ray from outside meets a front face first.
func solid(positions []mgl32.Vec3, indices []uint32, box scene.Box) bool {
	middle, step := floats.Widen(box.Center()), weld*float64(box.Radius())
	hash := func(i uint32) (h uint64) {
		for _, v := range floats.Widen(positions[i]).Sub(middle) {
			h = mix(h + 1 + uint64(int64(math.Round(v/step))))
		}
		return h
	}
	var unpaired uint64 // each edge adds a hash, which the same edge reversed takes away
	for t := range slices.Chunk(indices, 3) {
		p, q, r := hash(t[0]), hash(t[1]), hash(t[2])
		if p == q || q == r || r == p {
			continue
		}
		if n := normal(positions, t); n != (mgl64.Vec3{}) && !(n.Dot(floats.Widen(positions[t[0]]).Sub(middle)) > 0) {
			return false
		}
		unpaired += edge(p, q) + edge(q, r) + edge(r, p)
	}
	return unpaired == 0 && step > 0
}

func edge(from, to uint64) uint64 { return mix(3*from+to) - mix(3*to+from) }

func mix(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}
