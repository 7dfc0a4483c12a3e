package workload

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// objects is a lattice of n cubes, every one of which moves and turns in every frame.
func objects(n int) script {
	const spacing, sway = 2.5, 0.3 // metres
	cube, _ := scene.Shape("cube") // a known name
	side := int(math.Ceil(math.Cbrt(float64(n))))
	home := func(i int) mgl32.Vec3 {
		return mgl32.Vec3{float32(i % side), float32(i / side / side), float32(i / side % side)}.Mul(spacing)
	}
	far := spacing*float32(side-1) + 1
	s := script{setup: assets(cube), box: scene.Box{Min: mgl32.Vec3{-1, -1, -1}, Max: mgl32.Vec3{far, far, far}}}

	// Cubes share a few phases, so that a frame's delta is cheap to make.
	var turns [61]mgl32.Vec4
	var offsets [len(turns)]mgl32.Vec3
	homes, positions, updates := make([]mgl32.Vec3, n), make([]mgl32.Vec3, n), make([]scene.Update, n)
	for i := range n {
		id, props := scene.ObjectID(i+1), drawn(i)
		homes[i], props.Position, props.Rotation = home(i), &positions[i], &turns[i%len(turns)]
		updates[i] = scene.Update{ID: id, Props: scene.Props{Position: props.Position, Rotation: props.Rotation}}
		s.setup, s.step = append(s.setup, &scene.Spawn{ID: id, Props: props}), append(s.step, &updates[i])
	}
	s.advance = func(time float64) {
		for i := range turns {
			angle := 2*time + float64(i)
			sin, cos := math.Sincos(angle)
			turns[i], offsets[i] = spin(angle, mgl32.Vec3{0.6, 0.8, 0}), mgl32.Vec3{float32(cos), float32(sin), 0}.Mul(sway)
		}
		for i := range positions {
			positions[i] = homes[i].Add(offsets[i%len(offsets)])
		}
	}
	return s
}

// triangles is a turning torus of n triangles, rounded up to close it.
func triangles(n int) script {
	const ring, tube = 1, 0.4 // radii, in metres
	rows := max(3, int(math.Sqrt(float64(n)/2*tube/ring)))
	mesh := surface((n+2*rows-1)/(2*rows), rows, func(u, v float64) (position, normal mgl32.Vec3) {
		out, up := outward(u), outward(v)
		normal = out.Mul(up[0]).Add(mgl32.Vec3{0, up[2], 0})
		return out.Mul(ring).Add(normal.Mul(tube)), normal
	})

	props, turn := drawn(0), new(mgl32.Vec4)
	props.Rotation = turn
	return script{
		setup:   append(assets(mesh), &scene.Spawn{ID: 1, Props: props}),
		box:     scene.Box{Min: mgl32.Vec3{-1.4, -1.2, -1.2}, Max: mgl32.Vec3{1.4, 1.2, 1.2}},
		step:    []scene.Op{&scene.Update{ID: 1, Props: scene.Props{Rotation: turn}}},
		advance: func(time float64) { *turn = spin(time, mgl32.Vec3{1, 0, 0}) },
	}
}

// outward returns the unit vector in the xz plane at some turns from +z towards +x.
func outward(turns float64) mgl32.Vec3 {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return mgl32.Vec3{float32(sin), 0, float32(cos)}
}

// surface returns a grid whose u runs right and v down, from 0 to 1, seen from its front.
func surface(columns, rows int, at func(u, v float64) (position, normal mgl32.Vec3)) *scene.Mesh {
	vertices, stride := (columns+1)*(rows+1), uint32(columns+1)
	m := &scene.Mesh{
		Positions: make([]mgl32.Vec3, vertices), Normals: make([]mgl32.Vec3, vertices),
		Indices: make([]uint32, 0, 6*columns*rows),
	}
	for i := range uint32(vertices) {
		column, row := int(i%stride), int(i/stride)
		m.Positions[i], m.Normals[i] = at(float64(column)/float64(columns), float64(row)/float64(rows))
		if column < columns && row < rows {
			m.Indices = append(m.Indices, i+stride, i+1, i, i+stride, i+stride+1, i+1)
		}
	}
	return m
}
