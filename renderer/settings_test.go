package renderer

import (
	"errors"
	"math"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

func TestClock(t *testing.T) {
	o := tiny()
	o.FPS, o.Start = 4, 10
	r := start(t, &fakeEngine{}, o)
	ops := map[int][]scene.Op{
		1: {&scene.SetClock{Rate: new(0.0)}},
		2: {&scene.Clear{}},
		3: {&scene.SetClock{Time: new(10.5)}}, // a step
		5: {&scene.Group{Ops: []scene.Op{&scene.SetClock{Rate: new(2.0)}}}},
		6: {&scene.SetClock{Time: new(99.0)}, &scene.Remove{ID: 1}}, // rejected
		8: {&scene.SetClock{Time: new(5.0), Rate: new(1.0)}, &scene.SetClock{Time: new(-1.0)}},
	}
	want := []float64{10, 10.25, 10.25, 10.5, 10.5, 10.5, 11, 11.5, -1, -0.75}
	got, hashes := make([]float64, len(want)), make([]scene.Hash, len(want))
	source := &script{delta: func(frame int) (*scene.Delta, error) { return &scene.Delta{Ops: ops[frame]}, nil }}
	testkit.Must(t, r.Run(t.Context(), source, len(want), hooks{
		delta: func(int, uint64, *adapter.Rejected) error { return nil },
		frame: func(f *adapter.Result) error {
			got[f.Plan.Frame], hashes[f.Plan.Frame] = f.Plan.Time, f.SceneHash
			return nil
		},
	}))
	if !slices.Equal(got, want) || r.Rate() != 1 || len(slices.Compact(hashes)) != 1 {
		t.Errorf("times %v at rate %v, want %v at 1, and one hash", got, r.Rate(), want)
	}
}

func TestRestartRepeatsTimesExactly(t *testing.T) {
	r := start(t, &fakeEngine{}, tiny())
	for range 2 {
		for frame := range 100 {
			if r.Time() != float64(frame)/60 {
				t.Fatalf("frame %d is at %v", r.NextFrame(), r.Time())
			}
			_, err := r.Draw()
			testkit.Must(t, err)
		}
		testkit.Must(t, r.Apply(&scene.Delta{Ops: []scene.Op{&scene.SetClock{Time: new(0.0)}}}))
	}
}

func TestPlayStartsAtTheTimeSet(t *testing.T) {
	r := start(t, &fakeEngine{}, tiny())
	clip := &scene.Clip{Channels: []scene.Channel{{Object: 1, Path: scene.PathScale, Times: []float32{0}, Values: []float32{1, 1, 1}}}}
	testkit.Must(t, r.Apply(&scene.Delta{Ops: []scene.Op{
		&scene.SetClip{Asset: 1, Clip: clip}, &scene.SetClock{Time: new(7.0)}, &scene.Play{Asset: new(scene.AssetID(1))},
	}}))
	if got := r.Scene().Asset(1).(*scene.Clip).Playback.Start; got != 7 {
		t.Errorf("the clip starts at %v, want 7", got)
	}
}

func TestOutputOp(t *testing.T) {
	r := start(t, &fakeEngine{}, tiny())
	apply := func(ops ...scene.Op) error { return r.Apply(&scene.Delta{Ops: ops}) }
	testkit.Must(t, apply(&scene.SetOutput{Size: &[2]int{3, 2}}, &scene.Clear{}))
	for _, bad := range []scene.Op{
		&scene.SetOutput{Size: &[2]int{0, 1}}, &scene.SetOutput{Size: &[2]int{1 << 20, 1}}, &scene.SetOutput{AA: new("")},
		&scene.SetClock{Rate: new(-1.0)}, &scene.SetClock{Rate: new(math.NaN())}, &scene.SetClock{Time: new(math.Inf(1))},
	} {
		err := apply(&scene.SetOutput{Size: &[2]int{9, 9}}, &scene.SetClock{Time: new(9.0)}, bad)
		if rejection, ok := errors.AsType[*scene.Rejection](err); !ok || rejection.Op != 2 {
			t.Errorf("%+v gave %v, want a rejection", bad, err)
		}
	}
	testkit.Must(t, apply())
	if o := r.Options(); o.Width != 3 || o.Height != 2 || r.Time() != 0 {
		t.Errorf("got %dx%d at %v s, want 3x2 at 0", o.Width, o.Height, r.Time())
	}
	if err := apply(&scene.SetOutput{AA: new("taa")}); !errors.As(err, new(*adapter.EnvironmentError)) {
		t.Errorf("an engine without TAA gave %v", err)
	}
}
