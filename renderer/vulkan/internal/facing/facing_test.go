package facing

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/floats"
	"rendercap/scene"
)

var unitCube = scene.Box{Min: mgl32.Vec3{-0.5, -0.5, -0.5}, Max: mgl32.Vec3{0.5, 0.5, 0.5}}

func shape(t *testing.T, name string) *scene.Mesh {
	t.Helper()
	m, err := scene.Shape(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSolid(t *testing.T) {
	cube := shape(t, "cube")
	inverted := slices.Clone(cube.Indices)
	slices.Reverse(inverted)
	for name, c := range map[string]struct {
		mesh *scene.Mesh
		want bool
	}{
		"cube":       {cube, true},
		"sphere":     {shape(t, "sphere"), true},
		"torus":      {shape(t, "torus"), false},
		"quad":       {shape(t, "quad"), false},
		"open box":   {&scene.Mesh{Positions: cube.Positions, Indices: cube.Indices[3:]}, false},
		"inside out": {&scene.Mesh{Positions: cube.Positions, Indices: inverted}, false},
	} {
		if m, _ := Analyse(c.mesh.Positions, c.mesh.Indices, unitCube); m.Solid != c.want {
			t.Errorf("%s: solid is %t", name, m.Solid)
		}
	}
}

func TestRunsHoldEveryFrontFaceAndDropManyOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"sphere", "torus", "cylinder"} {
		s := shape(t, name)
		m, sorted := Analyse(s.Positions, s.Indices, unitCube)
		triangles := func(list []uint32) [][]uint32 {
			return slices.SortedFunc(slices.Chunk(list, 3), slices.Compare)
		}
		if !slices.EqualFunc(triangles(sorted), triangles(s.Indices), slices.Equal) {
			t.Fatalf("%s: the triangles have changed", name)
		}
		const eyes = 300
		dropped := 0
		for n := range eyes {
			far := func() float32 { return float32(random.NormFloat64()) * float32(1+n%7) }
			eye := mgl32.Vec4{far(), far(), far(), float32(n % 2)}
			kept := make([]bool, len(sorted))
			for first, count := range m.Runs(eye) {
				for i := range count {
					kept[first+i] = true
				}
			}
			for i := 0; i < len(sorted); i += 3 {
				toEye := eye.Vec3().Sub(s.Positions[sorted[i]].Mul(eye[3]))
				if !kept[i] && normal(s.Positions, sorted[i:]).Dot(floats.Widen(toEye)) > 0 {
					t.Fatalf("%s: triangle %d faces the eye %v, but is dropped", name, i/3, eye)
				} else if !kept[i] {
					dropped += 3
				}
			}
		}
		if share := float64(dropped) / float64(eyes*len(sorted)); name == "sphere" && share < 0.2 {
			t.Errorf("only %.2f of the sphere is dropped", share)
		}
	}
}
