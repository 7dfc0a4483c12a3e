package store

import (
	"bytes"
	"io"
	"math"
	"math/rand"
	"reflect"
	"slices"
	"testing"
	"testing/quick"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// appendRecord appends r through a spool, less the line end.
func appendRecord(b []byte, r *capture.Record) ([]byte, bool) {
	rest, out := *r, bytes.NewBuffer(b)
	rest.Draws = nil
	s := spool{to: out}
	ok := s.record(&rest, slices.Values(r.Draws)) == nil && s.flush() == nil
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), ok
}

// The draws are filled by reflection, so a field that appendDraw lacks fails this.
func TestRecordsEqualTheReflectedEncoding(t *testing.T) {
	const decoy = `,"draws":[`
	r := describe(&capture.Run{Mission: decoy, ModuleHashes: map[string]capture.SHA256{"a": "", "draws": decoy}}, result(0))
	rng := rand.New(rand.NewSource(1))
	for range 2000 { // more than a spool gathers
		value, _ := quick.Value(reflect.TypeFor[capture.Draw](), rng)
		d, _ := reflect.TypeAssert[capture.Draw](value)
		d.Phase = adapter.PhaseEffects.String()
		r.Draws = append(r.Draws, d)
	}
	all := r.Draws
	for _, r.Draws = range [][]capture.Draw{nil, all} {
		if got, ok := appendRecord(nil, r); !ok || !bytes.Equal(got, must(json.Marshal(r, layout.Encoding))) {
			t.Errorf("got %s\nwant %s", got, must(json.Marshal(r, layout.Encoding)))
		}
	}
	r.Draws[1].Transform[3] = float32(math.NaN())
	if _, ok := appendRecord(nil, r); ok {
		t.Error("a NaN was written")
	}
}

func TestLogLinesEqualTheReflectedEncoding(t *testing.T) {
	move := func(x float64) scene.Op {
		return &scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{float32(x)}, Scale: &mgl32.Vec3{1, 2, 3}}}
	}
	moved := func(x string) capture.Op {
		return capture.Op{Kind: "update", Fields: []byte(`{"id":1,"position":[` + x + `,0,0],"scale":[1,2,3]}`)}
	}
	all := []scene.Op{move(0.1), &scene.Remove{ID: 2}, move(math.Inf(1)), nil, move(-3), &scene.Spawn{Props: scene.Props{Name: new("\xff")}}}
	logged := []capture.Op{
		moved("0.1"), {Kind: "remove", Fields: []byte(`{"id":2}`)}, moved(`"+Inf"`), {}, moved("-3"),
		{Kind: "spawn", Fields: []byte(`{"id":0,"name":"\ufffd"}`)},
	}
	for _, ops := range [][]scene.Op{nil, all} {
		want := must(json.Marshal(&capture.Delta{Frame: 2, Status: capture.Applied, Version: 3, OpCount: len(ops), Ops: logged[:len(ops)]}, layout.Encoding))
		if got := must(appendLogLine(nil, 2, &scene.Delta{Ops: ops}, 3, nil)); string(got) != string(want)+"\n" {
			t.Errorf("got %swant %s", got, want)
		}
	}
}

func BenchmarkRecord(b *testing.B) {
	res := result(0)
	for i := range 10_000 {
		place := mgl32.Translate3D(float32(i)/7, 0.1, -0.3).Mul4(mgl32.HomogRotate3DY(float32(i)))
		res.Plan.Draws = append(res.Plan.Draws, adapter.Draw{ID: uint64(i), Object: scene.ObjectID(i), Count: 36, Transform: place})
	}
	r := describe(&capture.Run{}, res)
	r.Draws = slices.Collect(describeDraws(res.Plan.Draws))
	b.Run("direct", func(b *testing.B) {
		var text []byte
		for b.Loop() {
			text, _ = appendRecord(text[:0], r)
		}
	})
	b.Run("reflected", func(b *testing.B) {
		for b.Loop() {
			testkit.Must(b, json.MarshalWrite(io.Discard, r, layout.Encoding))
		}
	})
}
