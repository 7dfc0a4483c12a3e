package renderer

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"rendercap/adapter"
	"rendercap/scene"
)

// animated starts at 1 s and 4 fps, with a cube whose x and morph weight are
// the seconds since then.
func animated(t *testing.T) *Renderer {
	t.Helper()
	o := tiny()
	o.Start, o.FPS = 1, 4
	r := start(t, &fakeEngine{}, o)
	mesh, err := scene.Shape("cube")
	if err != nil {
		t.Fatal(err)
	}
	times := []float32{0, 8}
	clip := &scene.Clip{Channels: []scene.Channel{
		{Object: 1, Path: scene.PathTranslation, Times: times, Values: []float32{0, 0, 0, 8, 0, 0}},
		{Object: 1, Path: scene.PathWeights, Times: times, Values: times},
	}}
	err = r.Apply(&scene.Delta{Ops: []scene.Op{
		&scene.SetMesh{Mesh: mesh}, &scene.Spawn{ID: 1, Props: scene.Props{Mesh: new(scene.AssetID)}},
		&scene.SetClip{Asset: 1, Clip: clip}, &scene.Play{Asset: new(scene.AssetID(1))},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestBoundsAndCullingFollowThePose(t *testing.T) {
	r := animated(t)
	for frame := range 32 {
		res, err := r.Draw()
		if err != nil {
			t.Fatal(err)
		}
		if x := Bounds(r.Scene()).Center().X(); x != float32(frame)/4 || res.SceneVersion != 1 || res.SceneHash != r.Scene().Hash() {
			t.Errorf("frame %d: x is %g in %+v", frame, x, res)
		}
		if draws := len(res.Plan.Draws); frame == 0 && draws != 1 || frame == 31 && draws != 0 {
			t.Errorf("frame %d has %d draws", frame, draws)
		}
	}
}

func TestFramesInFlightKeepTheirPoses(t *testing.T) {
	var together sync.WaitGroup
	together.Add(3)
	deltas := 0
	err := animated(t).Run(t.Context(), nil, 3, hooks{
		func(int, uint64, *adapter.Rejected) error { deltas++; return nil },
		func(res *adapter.Result) error {
			together.Done()
			together.Wait()
			n := res.Plan.Frame
			want := float32(n) / 4
			if len(res.Poses) != 1 || res.Poses[0].Position.X() != want || res.Poses[0].Weights[0] != want || res.Deltas != []int{2, 1, 1}[n] {
				t.Errorf("frame %d is %+v", n, res)
			}
			return nil
		},
	})
	if err != nil || deltas != 3 {
		t.Errorf("got %v and %d deltas", err, deltas)
	}
}

func TestPosingAllocatesNothingPerFrame(t *testing.T) {
	r := animated(t)
	var err error
	n := testing.AllocsPerRun(2, func() { err = errors.Join(err, r.Run(t.Context(), nil, 1000, nil)) })
	if err != nil || n > 50 {
		t.Errorf("got %v, and %g allocations in 1000 frames", err, n)
	}
}

func TestAAOption(t *testing.T) {
	o := tiny()
	if got := start(t, &fakeEngine{}, o).Options().AA; got != adapter.AANone {
		t.Errorf("the default is %q", got)
	}
	for aa, want := range map[adapter.AA]string{"fxaa": "want none, msaa or taa", adapter.AAMSAA: "capability msaa"} {
		o.AA = aa
		if _, err := New(&fakeEngine{}, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", aa, err)
		}
	}
}
