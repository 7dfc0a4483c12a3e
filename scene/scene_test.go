package scene

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func mustApply(t testing.TB, s *Scene, ops ...Op) *Commit {
	t.Helper()
	c, err := s.Apply(&Delta{Ops: ops})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func pointMesh(x float32) *Mesh { return &Mesh{Topology: Points, Positions: []mgl32.Vec3{{x}}} }

func whiteTexture() *Texture {
	return &Texture{Width: 1, Height: 1, Pixels: []byte{255, 255, 255, 255}}
}

// furnished has object 2, with mesh 1 and material 3 (which uses texture 2),
// below object 1, which carries the camera.
func furnished(t testing.TB) *Scene {
	s := New()
	mustApply(t, s, &SetMesh{1, pointMesh(0)}, &SetTexture{2, whiteTexture()}, &SetMaterial{3, &Material{ColorMap: &Map{Texture: 2}}},
		&Spawn{ID: 1}, &SetCamera{Parent: new(ObjectID(1))},
		&Spawn{ID: 2, Props: Props{Parent: new(ObjectID(1)), Mesh: new(AssetID(1)), Material: new(AssetID(3))}, Owns: []AssetID{2, 3}})
	return s
}

func TestRejectionCodes(t *testing.T) {
	nan := float32(math.NaN())
	for code, ops := range map[Code][]Op{
		CodeDuplicateID:   {&Spawn{ID: 2}},
		CodeUnknownObject: {&Update{ID: 9}, &Remove{9}, &SetCamera{Parent: new(ObjectID(9))}, &SetSkin{9, &Skin{Joints: []ObjectID{9}}}},
		CodeObjectInUse:   {&Remove{1}},
		CodeParentCycle:   {&Update{1, Props{Parent: new(ObjectID(2))}}, &Update{1, Props{Parent: new(ObjectID(1))}}},
		CodeUnknownAsset:  {&Release{9}, &Update{2, Props{Mesh: new(AssetID(9))}}, &SetMaterial{9, &Material{NormalMap: &Map{Texture: 8}}}},
		CodeAssetKind:     {&SetMesh{2, pointMesh(0)}, &Update{2, Props{Material: new(AssetID(1))}}},
		CodeAssetInUse:    {&Release{1}, &Release{2}},
		CodeLimit:         {&SetTexture{9, &Texture{Width: 1 << 20, Height: 1}}},
		CodeInvalidValue: {
			nil, &Spawn{}, &SetMesh{Asset: 9}, &SetMesh{9, pointMesh(nan)}, &SetMesh{NoAsset, pointMesh(0)},
			&SetMesh{9, &Mesh{Positions: make([]mgl32.Vec3, 3), Indices: []uint32{0, 1, 3}}},
			&SetTexture{9, &Texture{Width: 1, Height: 1}}, &SetMaterial{9, &Material{Roughness: 2}},
			&Update{2, Props{Position: &mgl32.Vec3{nan}}}, &Update{2, Props{Rotation: &mgl32.Vec4{}}},
			&Update{2, Props{Matrix: &mgl32.Mat4{}}}, &SetCamera{Near: new(float32(0))}, &SetLight{ID: 9},
		},
	} {
		for _, op := range ops {
			s := furnished(t)
			before := s.Hash()
			_, err := s.Apply(&Delta{Index: 7, Ops: []Op{&Spawn{ID: 50}, op}})
			if r, ok := errors.AsType[*Rejection](err); !ok || r.Code != code || r.Delta != 7 || r.Op != 1 {
				t.Errorf("%T%+[1]v: got %v, want %s", op, err, code)
			}
			if s.Hash() != before || s.Version() != 1 || s.Object(50) != nil {
				t.Errorf("%T%+[1]v changed the scene", op)
			}
		}
	}
}

func TestVersions(t *testing.T) {
	s := furnished(t)
	for _, c := range []struct {
		delta Delta
		ok    bool
		want  uint64
	}{{Delta{Base: new(uint64(0))}, false, 1}, {Delta{Derived: true}, true, 1}, {Delta{Base: new(uint64(1))}, true, 2}} {
		if _, err := s.Apply(&c.delta); (err == nil) != c.ok || s.Version() != c.want {
			t.Errorf("%+v: got %v at version %d", c.delta, err, s.Version())
		}
	}
}

func TestCommitListsNetChanges(t *testing.T) {
	mesh := pointMesh(2)
	got := mustApply(t, furnished(t), &SetMesh{1, pointMesh(1)}, &SetMesh{1, mesh}, &SetMesh{9, mesh}, &Release{9}, &Remove{2}).Assets
	if want := []AssetChange{{1, mesh}, {3, nil}, {2, nil}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func anyOp(rng *rand.Rand) Op {
	id, other, asset := ObjectID(1+rng.IntN(8)), ObjectID(rng.IntN(9)), AssetID(rng.IntN(3))
	ops := []Op{
		&Spawn{ID: id, Props: Props{Parent: &other}, Owns: []AssetID{asset, asset + 3}}, &Spawn{ID: id}, &Remove{id},
		&Update{id, Props{Parent: &other}}, &Update{id, Props{Mesh: &asset}}, &Update{id, Props{Material: new(asset + 3)}},
		&Update{id, Props{Position: &mgl32.Vec3{rng.Float32()}, Weights: slices.Repeat([]float32{rng.Float32()}, rng.IntN(3))}},
		&Update{id, Props{Matrix: new(mgl32.Translate3D(rng.Float32(), 0, 0)), Visible: new(asset == 0)}},
		&SetMesh{asset, pointMesh(rng.Float32())}, &SetTexture{asset + 6, whiteTexture()},
		&SetMaterial{asset + 3, &Material{ColorMap: &Map{Texture: AssetID(6 + rng.IntN(3))}}},
		&SetSkin{9, &Skin{Joints: []ObjectID{id}}}, &Release{AssetID(rng.IntN(10))},
		&SetLight{ID: id, Light: NewLight(Point)}, &SetCamera{Parent: &other},
	}
	return ops[rng.IntN(len(ops))]
}

// TestRejectedDeltasLeaveNoTrace compares a scene that sees every delta with one
// that sees only those accepted, and whose hash is asked for less often.
func TestRejectedDeltasLeaveNoTrace(t *testing.T) {
	rng, all, clean := rand.New(rand.NewPCG(5, 6)), New(), New()
	for i := range 20_000 {
		d := &Delta{}
		for range 1 + rng.IntN(5) {
			d.Ops = append(d.Ops, anyOp(rng))
		}
		if _, err := all.Apply(d); err == nil {
			mustApply(t, clean, d.Ops...)
		}
		if hash := all.Hash(); i%7 == 0 && hash != clean.Hash() || all.Version() != clean.Version() {
			t.Fatalf("the scenes differ after delta %d", i)
		}
		if !maps.Equal(all.uses, clean.uses) || !maps.Equal(all.pins, clean.pins) || all.lights != clean.lights {
			t.Fatalf("the reference counts differ after delta %d", i)
		}
		for o := range clean.Objects() {
			if all.World(o.ID) != clean.World(o.ID) {
				t.Fatalf("object %d is placed differently after delta %d", o.ID, i)
			}
		}
	}
	if clean.Version() < 1000 {
		t.Errorf("only %d deltas applied", clean.Version())
	}
}

func TestHashCoversContentNotHistory(t *testing.T) {
	a, b := New(), New()
	mustApply(t, a, &Spawn{ID: 1}, &Spawn{ID: 2}, &SetMesh{1, pointMesh(1)})
	mustApply(t, b, &SetMesh{1, pointMesh(5)}, &Spawn{ID: 3}, &Spawn{ID: 2})
	b.Hash()
	mustApply(t, b, &Remove{3}, &Spawn{ID: 1}, &SetMesh{1, pointMesh(1)})
	if a.Hash() != b.Hash() {
		t.Error("equal scenes have different hashes")
	}
	seen := map[Hash]bool{a.Hash(): true}
	for _, op := range []Op{
		&Update{1, Props{Name: new("a")}}, &Update{1, Props{Visible: new(false)}}, &Update{1, Props{Parent: new(ObjectID(2))}},
		&Update{1, Props{Mesh: new(AssetID(1))}}, &Update{1, Props{Scale: &mgl32.Vec3{}}}, &Update{1, Props{Weights: []float32{1}}},
		&SetLight{ID: 1, Light: NewLight(Spot)}, &SetMesh{1, pointMesh(2)}, &SetCamera{FOV: new(float32(30))},
	} {
		if mustApply(t, a, op); seen[a.Hash()] {
			t.Errorf("%+v left the hash alone", op)
		}
		seen[a.Hash()] = true
	}
}

func TestLocalMatchesMathgl(t *testing.T) {
	q := mgl32.QuatRotate(1, mgl32.Vec3{1, 2, 3}.Normalize())
	o := Object{Position: mgl32.Vec3{4, 5, 6}, Rotation: q.V.Vec4(q.W).Mul(3), Scale: mgl32.Vec3{2, -3, 4}}
	if want := mgl32.Translate3D(4, 5, 6).Mul4(q.Mat4()).Mul4(mgl32.Scale3D(2, -3, 4)); !o.Local().ApproxEqualThreshold(want, 1e-4) {
		t.Errorf("got %v, want %v", o.Local(), want)
	}
}

func TestShapesFaceOutwardsInTheUnitCube(t *testing.T) {
	for _, name := range []string{"quad", "plane", "cube", "sphere", "cylinder", "torus"} {
		m, err := Shape(name)
		if err != nil {
			t.Fatal(err)
		}
		mustApply(t, New(), &SetMesh{1, m})
		if b := m.Bounds(nil); b.Center().Len() > 1e-6 || abs(slices.Max(b.Max[:])-0.5) > 1e-6 {
			t.Errorf("%s spans %v", name, b)
		}
		for tri := range slices.Chunk(m.Indices, 3) {
			a, b, c := m.Positions[tri[0]], m.Positions[tri[1]], m.Positions[tri[2]]
			if b.Sub(a).Cross(c.Sub(a)).Dot(m.Normals[tri[0]]) < -1e-8 {
				t.Fatalf("%s: triangle %v winds against its normal", name, tri)
			}
		}
	}
}

// BenchmarkApplyAndHash should cost the same at every size of scene.
func BenchmarkApplyAndHash(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s, d := New(), &Delta{}
			for i := range n {
				mustApply(b, s, &Spawn{ID: ObjectID(i + 1)})
			}
			for i := range 10 {
				d.Ops = append(d.Ops, &Update{ObjectID(1 + i*n/10), Props{Position: &mgl32.Vec3{1}}})
			}
			s.Hash()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.Apply(d); err != nil {
					b.Fatal(err)
				}
				s.Hash()
			}
		})
	}
}
