// Package facing finds the parts of a rigid mesh that face away from the eye, so
// that they need not be sent to the device. Vectors are in object space.
package facing

import (
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
	"rendercap/scene"
)

// clusterIndices is the greatest length of a cluster. Shorter ones cull more, but cost
// more calls, and shade the vertices at their seams again.
const clusterIndices = 3 * 128

// Mesh is what is known of how a mesh's triangles face.
type Mesh struct {
	// Solid is true if no back face can be seen from outside: the surface is
	// closed, and each triangle faces away from one point.
	Solid bool

	clusters []cluster
}

// cluster bounds a run of triangles by a sphere, and their normals by a cone.
type cluster struct {
	end          int // the index after its last
	centre, axis mgl32.Vec3
	radius       float32
	sine         float32 // of the cone's half angle; 1 if that is a right angle or more
}

// Analyse takes a list of counter-clockwise triangles, and the box around them.
// It also returns the triangles in the order that Runs counts them.
func Analyse(positions []mgl32.Vec3, indices []uint32, box scene.Box) (*Mesh, []uint32) {
	m := &Mesh{Solid: solid(positions, indices, box)}
	sorted, ends := sortByNormal(positions, indices)
	// On a rough surface the sort parts neighbours, and shading their vertices
	// again would cost more than culling saves.
	if 2*vertexWork(sorted) > 3*vertexWork(indices) {
		sorted, ends = indices, []int{len(indices)}
	}
	first := 0
	for _, end := range ends {
		for run := range slices.Chunk(sorted[first:end], clusterIndices) {
			first += len(run)
			c := bound(positions, run)
			c.end = first
			m.clusters = append(m.clusters, c)
		}
	}
	return m, sorted
}

// normal returns that of a triangle, times twice its area.
func normal(positions []mgl32.Vec3, triangle []uint32) mgl64.Vec3 {
	a := floats.Widen(positions[triangle[0]])
	return floats.Widen(positions[triangle[1]]).Sub(a).Cross(floats.Widen(positions[triangle[2]]).Sub(a))
}

func bound(positions []mgl32.Vec3, run []uint32) cluster {
	var centre, axis mgl64.Vec3
	for _, i := range run {
		centre = centre.Add(floats.Widen(positions[i]))
	}
	c := cluster{centre: floats.Narrow(centre.Mul(1 / float64(len(run)))), sine: 1}
	for _, i := range run {
		c.radius = max(c.radius, positions[i].Sub(c.centre).LenSqr())
	}
	c.radius = float32(math.Sqrt(float64(c.radius)))
	normals := make([]mgl64.Vec3, 0, clusterIndices/3)
	for triangle := range slices.Chunk(run, 3) {
		if n := normal(positions, triangle); n != (mgl64.Vec3{}) {
			normals = append(normals, n.Normalize())
			axis = axis.Add(normals[len(normals)-1])
		}
	}
	if axis.Len() < 1e-6 {
		return c
	}
	axis = axis.Normalize()
	cosine := 1.0
	for _, n := range normals {
		cosine = min(cosine, n.Dot(axis))
	}
	if cosine > 0 {
		c.axis, c.sine = floats.Narrow(axis), float32(math.Sqrt(1-cosine*cosine))+margin
	}
	return c
}

// margin keeps clusters that are nearly edge-on, whose facing rounding decides.
const margin = 0.01

// Runs yields the first index and the length of each run of triangles that may
// face the eye. That is a point if its w is 1, and the direction to a parallel
// view if it is 0.
func (m *Mesh) Runs(eye mgl32.Vec4) iter.Seq2[int, int] {
	return func(yield func(first, count int) bool) {
		first, end := 0, 0
		for i := range m.clusters {
			c := &m.clusters[i]
			ray := c.centre.Mul(eye[3]).Sub(eye.Vec3())
			if away := ray.Dot(c.axis) > c.sine*ray.Len()+c.radius*eye[3]; away {
				if end > first && !yield(first, end-first) {
					return
				}
				first = c.end
			}
			end = c.end
		}
		if end > first {
			yield(first, end-first)
		}
	}
}
