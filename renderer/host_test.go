package renderer

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/null"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// BenchmarkMovingObjects is the host's share of a frame in which every object
// moves: applying, hashing and planning. An object should cost the same at each size.
func BenchmarkMovingObjects(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			options := tiny()
			options.Buffers = 0
			r, err := New(null.New(), options)
			testkit.Must(b, err)
			cube, err := scene.Shape("cube")
			testkit.Must(b, err)
			spawns, moves := &scene.Delta{Ops: []scene.Op{&scene.SetMesh{Mesh: cube}}}, &scene.Delta{}
			rng, places := rand.New(rand.NewPCG(1, 2)), make([]mgl32.Vec3, n)
			for i := range places {
				id := scene.ObjectID(i + 1)
				places[i] = mgl32.Vec3{rng.Float32(), rng.Float32(), -50 * rng.Float32()}
				spawns.Ops = append(spawns.Ops, &scene.Spawn{ID: id, Props: scene.Props{Mesh: new(scene.AssetID)}})
				moves.Ops = append(moves.Ops, &scene.Update{ID: id, Props: scene.Props{Position: &places[i]}})
			}
			frame := func(d *scene.Delta) {
				testkit.Must(b, r.Apply(d))
				_, err := r.Draw()
				testkit.Must(b, err)
			}
			frame(spawns)
			frame(moves)
			b.ReportAllocs()
			for b.Loop() {
				frame(moves)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/object")
		})
	}
}
