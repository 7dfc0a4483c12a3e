package scene

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

// BenchmarkDeltaScaling applies and hashes 10-op deltas in scenes of 1,000 and
// 100,000 objects, and reports the ratio of the costs, which should be below 2.
// The scenes take turns, so that a busy machine slows both. Targets are random
// and change with each delta, so the large scene pays for its cache misses.
func BenchmarkDeltaScaling(b *testing.B) {
	const batch = 100
	small, large := scalingWorkload(b, 1000), scalingWorkload(b, 100_000)
	var spent [2]time.Duration
	for b.Loop() {
		for i, step := range [...]func(){small, large} {
			start := time.Now()
			for range batch {
				step()
			}
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent[0])/float64(b.N*batch), "ns/delta-1k")
	b.ReportMetric(float64(spent[1])/float64(b.N*batch), "ns/delta-100k")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}

// scalingWorkload fills a scene with n objects, and returns a function that
// applies and hashes one delta: a removal, a spawn and eight moves.
func scalingWorkload(b *testing.B, n int) func() {
	s, rng := New(), rand.New(rand.NewPCG(1, 2))
	drawn := Props{Mesh: new(AssetID(1)), Material: new(AssetID(2))}
	mustApply(b, s, &SetMesh{1, pointMesh(0)}, &SetMaterial{2, NewMaterial()})
	for i := range n {
		mustApply(b, s, &Spawn{ID: ObjectID(i + 1), Props: drawn})
	}
	s.Hash()

	remove, spawn, moves := &Remove{}, &Spawn{Props: drawn}, make([]Update, 8)
	d := &Delta{Ops: []Op{remove, spawn}}
	for i := range moves {
		moves[i].Position = &mgl32.Vec3{}
		d.Ops = append(d.Ops, &moves[i])
	}
	return func() {
		remove.ID = ObjectID(1 + rng.IntN(n))
		spawn.ID = remove.ID
		for i := range moves {
			moves[i].ID, moves[i].Position[0] = ObjectID(1+rng.IntN(n)), rng.Float32()
		}
		if _, err := s.Apply(d); err != nil {
			b.Fatal(err)
		}
		s.Hash()
	}
}
