package scene

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Shape returns a centred mesh that fits the unit cube: "quad" (in the xy
// plane, facing +z), "plane" (in the xz plane, facing +y), "cube", "sphere",
// "cylinder" or "torus" (both around the y axis).
func Shape(name string) (*Mesh, error) {
	m := &Mesh{}
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	switch name {
	case "quad":
		m.addFace(x, y, 0)
	case "plane":
		m.addFace(x, z.Mul(-1), 0)
	case "cube":
		for _, f := range [][2]mgl32.Vec3{{x, y}, {x.Mul(-1), y}, {z, y}, {z.Mul(-1), y}, {x, z}, {x, z.Mul(-1)}} {
			m.addFace(f[0], f[1], 0.5)
		}
	case "sphere":
		m.addLathe(32, func(v float32) (p, n mgl32.Vec2) {
			n = turn(v / 2)
			return n.Mul(0.5), n
		})
	case "torus":
		m.addLathe(24, func(v float32) (p, n mgl32.Vec2) {
			n = turn(v)
			return n.Mul(0.125).Add(mgl32.Vec2{0.375, 0}), n
		})
	case "cylinder":
		m.addLathe(1, func(v float32) (p, n mgl32.Vec2) { return mgl32.Vec2{v / 2, 0.5}, mgl32.Vec2{0, 1} })
		m.addLathe(1, func(v float32) (p, n mgl32.Vec2) { return mgl32.Vec2{0.5, 0.5 - v}, mgl32.Vec2{1, 0} })
		m.addLathe(1, func(v float32) (p, n mgl32.Vec2) { return mgl32.Vec2{(1 - v) / 2, -0.5}, mgl32.Vec2{0, -1} })
	default:
		return nil, fmt.Errorf("shape %q is not quad, plane, cube, sphere, cylinder or torus", name)
	}
	return m, nil
}

// turn returns the sine and cosine of t whole turns.
func turn(t float32) mgl32.Vec2 {
	sin, cos := math.Sincos(2 * math.Pi * float64(t))
	return mgl32.Vec2{float32(sin), float32(cos)}
}

func (m *Mesh) addFace(right, up mgl32.Vec3, offset float32) {
	n := right.Cross(up)
	m.addGrid(1, 1, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		return n.Mul(offset).Add(right.Mul(u - 0.5)).Add(up.Mul(0.5 - v)), n
	})
}

// addLathe spins a profile of (radius, height) points and normals around y.
func (m *Mesh) addLathe(rows int, profile func(v float32) (p, n mgl32.Vec2)) {
	m.addGrid(64, rows, func(u, v float32) (mgl32.Vec3, mgl32.Vec3) {
		p, n := profile(v)
		t := turn(u)
		return mgl32.Vec3{p[0] * t[0], p[1], p[0] * t[1]}, mgl32.Vec3{n[0] * t[0], n[1], n[0] * t[1]}
	})
}

// addGrid adds a surface whose u runs right and v down, seen from its front.
func (m *Mesh) addGrid(columns, rows int, at func(u, v float32) (position, normal mgl32.Vec3)) {
	for row := range rows + 1 {
		for column := range columns + 1 {
			uv := mgl32.Vec2{float32(column) / float32(columns), float32(row) / float32(rows)}
			p, n := at(uv[0], uv[1])
			if row < rows && column < columns {
				i := uint32(len(m.Positions))
				below := i + uint32(columns) + 1
				m.Indices = append(m.Indices, i, below, below+1, i, below+1, i+1)
			}
			m.Positions, m.Normals, m.UV0 = append(m.Positions, p), append(m.Normals, n), append(m.UV0, uv)
		}
	}
}
