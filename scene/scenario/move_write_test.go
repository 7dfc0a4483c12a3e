package scenario

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

func TestAppendMoveEqualsTheReflectedEncoding(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	edges := []float32{0, float32(math.Copysign(0, -1)), 1, -1, 1e-6, 1e-7, 1e21, float32(math.Inf(1)), float32(math.NaN())}
	number := func() float32 {
		if rng.IntN(3) == 0 {
			return edges[rng.IntN(len(edges))]
		}
		return math.Float32frombits(rng.Uint32())
	}
	for i := range 4000 {
		u := &scene.Update{ID: scene.ObjectID(rng.Uint32())}
		if i&1 != 0 {
			u.Position = &mgl32.Vec3{number(), number(), number()}
		}
		if i&2 != 0 {
			u.Rotation = &mgl32.Vec4{number(), number(), number(), number()}
		}
		if i&4 != 0 {
			u.Scale = &mgl32.Vec3{number(), number(), number()}
		}
		want := "["
		fields, err := json.Marshal(u)
		if err == nil {
			want += `{"op":"update",` + string(fields[1:])
		}
		if got, ok := appendMove([]byte("["), u); string(got) != want || ok != (err == nil) {
			t.Fatalf("got %s and %v; want %s", got, ok, want)
		}
	}
}

func TestAppendMoveLeavesOtherOpsAlone(t *testing.T) {
	for _, op := range []scene.Op{nil, (*scene.Update)(nil), &scene.Spawn{ID: 1}, &scene.Update{Props: scene.Props{Visible: new(true)}}} {
		if got, ok := appendMove(nil, op); ok || len(got) > 0 {
			t.Errorf("%#v gave %s", op, got)
		}
	}
}

// BenchmarkMoves writes and reads one move by hand, and with the library alone.
func BenchmarkMoves(b *testing.B) {
	op := tagged[scene.Update]{"update", scene.Update{ID: 1234, Props: scene.Props{
		Position: &mgl32.Vec3{1.2345678, -20.5, 0.33333334}, Rotation: &mgl32.Vec4{0, 0.38268343, 0, 0.9238795},
	}}}
	text, _ := appendMove(nil, &op.Wire)
	out := make([]byte, 0, 2*len(text))
	for _, c := range []struct {
		name string
		run  func() bool
	}{
		{"write/hand", func() bool { _, ok := appendMove(out, &op.Wire); return ok }},
		{"write/library", func() bool { _, err := json.Marshal(&op); return err == nil }},
		{"read/hand", func() bool { return new(moves).decode(text) != nil && jsontext.Value(text).IsValid() }},
		{"read/library", func() bool { return json.Unmarshal(text, new(tagged[scene.Update])) == nil }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if !c.run() {
					b.Fatal("the move was refused")
				}
			}
		})
	}
}
