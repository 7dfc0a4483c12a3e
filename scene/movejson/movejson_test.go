package movejson

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/scene"
)

func TestAppendEqualsTheReflectedEncoding(t *testing.T) {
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
		if got, ok := Append([]byte("["), u); string(got) != want || ok != (err == nil) {
			t.Fatalf("got %s and %v; want %s", got, ok, want)
		}
	}
}

func TestAppendLeavesOtherOpsAlone(t *testing.T) {
	for _, op := range []scene.Op{nil, (*scene.Update)(nil), &scene.Spawn{ID: 1}, &scene.Update{Props: scene.Props{Visible: new(true)}}} {
		if got, ok := Append(nil, op); ok || len(got) > 0 {
			t.Errorf("%#v gave %s", op, got)
		}
	}
}
