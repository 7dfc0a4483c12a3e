package facing

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// sortByNormal groups triangles that face alike, and says where each group ends.
// The sort is stable, so those in one plane keep their order, and a tie in depth its winner.
func sortByNormal(positions []mgl32.Vec3, indices []uint32) (sorted []uint32, ends []int) {
	side := min(int(math.Sqrt(float64(len(indices))/(6*clusterIndices)))|1, 5) + 2
	groups, next := make([]uint16, len(indices)/3), make([]int, 6*side*side)
	for i := range groups {
		groups[i] = uint16(cubeCell(normal(positions, indices[3*i:]), side))
		next[groups[i]] += 3
	}
	end := 0
	for g, size := range next {
		next[g], end = end, end+size
	}
	sorted = make([]uint32, len(indices))
	for i, g := range groups {
		next[g] += copy(sorted[next[g]:], indices[3*i:3*i+3])
	}
	return sorted, slices.Compact(next)
}

// cubeCell numbers the cell that a direction meets on a cube of side by side
// cells to a face. An odd side keeps the axes clear of the cells' edges.
func cubeCell(d mgl64.Vec3, side int) int {
	axis := 0
	for i := range d {
		if math.Abs(d[i]) > math.Abs(d[axis]) {
			axis = i
		}
	}
	if d[axis] == 0 {
		return 0
	}
	cell := 2 * axis
	if d[axis] < 0 {
		cell++
	}
	for _, v := range [...]float64{d[(axis+1)%3], d[(axis+2)%3]} {
		cell = cell*side + min(int((v/d[axis]+1)/2*float64(side)), side-1)
	}
	return cell
}

// vertexWork counts the vertices that a device with a small cache would shade.
func vertexWork(indices []uint32) (misses int) {
	var cache [256]uint32
	for _, i := range indices {
		if slot := &cache[i%uint32(len(cache))]; *slot != i+1 {
			*slot = i + 1
			misses++
		}
	}
	return misses
}
