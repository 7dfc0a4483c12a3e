package plan

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/scene"
)

func TestObjectsCannotMultiplyPosesWithoutBound(t *testing.T) {
	const each, skin = 1 << 16, spare + 1
	for name, mesh := range map[string]*scene.Mesh{
		"joints":  {Influences: []scene.Influences{{Joints: [][4]uint16{{each - 1}}, Weights: []mgl32.Vec4{{1}}}}},
		"targets": {Targets: make([]scene.Target, each)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			mesh.Topology, mesh.Positions = scene.Points, []vec{{}}
			r.frame(&scene.SetMesh{Asset: spare, Mesh: mesh}, spawn(1, cube, solid, vec{}), &scene.Spawn{ID: 2},
				&scene.SetSkin{Asset: skin, Skin: &scene.Skin{Joints: slices.Repeat([]scene.ObjectID{1}, each)}})
			for i := range scene.ObjectID(poseLimit.Max/each + 1) {
				r.apply(&scene.Spawn{ID: 3 + i, Props: scene.Props{Parent: new(scene.ObjectID(2)), Mesh: new(spare), Skin: new(skin)}})
			}
			err := r.planner.Fill(&r.plan, r.scene)
			if past, ok := errors.AsType[*limit.Error](err); !ok || past.Value != poseLimit.Max+each || !Bounds(r.scene).Empty() {
				t.Fatalf("got %v", err)
			}
			if n := cap(r.plan.Joints) + cap(r.planner.before.weights); n > 0 {
				t.Errorf("room for %d values was made before the refusal", n)
			}
			if got := drawn(r.frame(&scene.Remove{ID: 2})); !slices.Equal(got, []scene.ObjectID{1}) {
				t.Errorf("afterwards it draws %v", got)
			}
		})
	}
}

func TestTallyCountsAsAMapDoes(t *testing.T) {
	random, want := rand.New(rand.NewPCG(1, 2)), map[scene.ObjectID]int{}
	var counts tally
	for range 2000 {
		id := scene.ObjectID(random.Int32N(1000) - 500) // either end of the range
		want[id]++
		if got := counts.add(id); got != want[id] {
			t.Fatalf("id %d counts %d, want %d", id, got, want[id])
		}
	}
}
