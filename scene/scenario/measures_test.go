package scenario

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

func TestAMeshKeepsItsEssenceOnlyWithItsTriangles(t *testing.T) {
	p := []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}
	quad := []uint32{0, 1, 2, 0, 2, 3}
	want := measureMesh(&scene.Mesh{Positions: p, Indices: quad}).Essence
	for name, c := range map[string]struct {
		mesh *scene.Mesh
		same bool
	}{
		"unwelded":  {&scene.Mesh{Positions: []mgl32.Vec3{p[0], p[1], p[2], p[0], p[2], p[3]}}, true},
		"reordered": {&scene.Mesh{Positions: p, Indices: []uint32{2, 3, 0, 1, 2, 0}}, true},
		"flipped":   {&scene.Mesh{Positions: p, Indices: []uint32{0, 2, 1, 0, 2, 3}}, false},
		"moved":     {&scene.Mesh{Positions: []mgl32.Vec3{p[0], p[1], p[2], {0, 2, 0}}, Indices: quad}, false},
		"mapped":    {&scene.Mesh{Positions: p, Indices: quad, UV0: make([]mgl32.Vec2, 4)}, false},
	} {
		if same := measureMesh(c.mesh).Essence == want; same != c.same {
			t.Errorf("%s: the same essence: %t", name, same)
		}
	}
}
