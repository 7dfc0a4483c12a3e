package renderer

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

var errBroken = errors.New("broken")

// fakeEngine draws 1x1 frames whose red is the frame's number. The method named
// by breaks fails once three frames have been submitted.
type fakeEngine struct {
	breaks                  string
	slots                   []fakeSlot
	submits, commits, stops int
	waits                   atomic.Int64
}

type fakeSlot struct {
	plan  *adapter.Plan
	pixel [4]byte
	frame adapter.Frame
}

func (*fakeEngine) Describe() adapter.Info {
	return adapter.Info{Name: "fake", Interface: 1, Buffers: adapter.Buffers(adapter.Color)}
}

func (e *fakeEngine) Start(c adapter.Config) (adapter.Device, error) {
	e.slots = make([]fakeSlot, c.InFlight)
	return adapter.Device{Name: "paper"}, nil
}

func (e *fakeEngine) Commit(*scene.Commit) error {
	e.commits++
	return e.fault("Commit", e.submits)
}

func (e *fakeEngine) Submit(slot int, p *adapter.Plan) error {
	if e.slots[slot].plan != nil {
		return errors.New("the slot is busy")
	}
	if err := e.fault("Submit", p.Frame); err != nil {
		return err
	}
	e.slots[slot].plan = p
	e.submits++
	return nil
}

func (e *fakeEngine) Wait(slot int) (*adapter.Frame, error) {
	e.waits.Add(1)
	s := &e.slots[slot]
	n := s.plan.Frame
	s.plan, s.pixel[0], s.frame.Pixels[adapter.Color] = nil, byte(n), s.pixel[:]
	return &s.frame, e.fault("Wait", n)
}

func (e *fakeEngine) Stop() ([]adapter.Message, error) {
	e.stops++
	return []adapter.Message{{ID: "bye"}}, nil
}

func (e *fakeEngine) fault(method string, frame int) error {
	if e.breaks == method && frame >= 3 {
		return errBroken
	}
	return nil
}

// script gives each frame one delta.
type script struct {
	next  int
	delta func(frame int) (*scene.Delta, error)
}

func (s *script) Next(frame int) (*scene.Delta, error) {
	if frame < s.next {
		return nil, nil
	}
	s.next = frame + 1
	return s.delta(frame)
}

// hooks is a sink.
type hooks struct {
	delta func(frame int, version uint64, rejected *adapter.Rejected) error
	frame func(*adapter.Result) error
}

func (h hooks) Frame(r *adapter.Result) error { return h.frame(r) }

func (h hooks) Delta(frame int, _ *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	return h.delta(frame, version, rejected)
}

func tiny() Options {
	return Options{Output: adapter.Output{Width: 1, Height: 1, Buffers: adapter.Buffers(adapter.Color)}, InFlight: 3}
}

func start(t *testing.T, e *fakeEngine, o Options) *Renderer {
	t.Helper()
	r, err := New(e, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNewRefusesBeforeStart(t *testing.T) {
	for want, spoil := range map[string]func(*Options){
		"size":                  func(o *Options) { o.Width = 0 },
		"limit":                 func(o *Options) { o.Height = 1 << 20 },
		"fps":                   func(o *Options) { o.FPS = -1 },
		"start":                 func(o *Options) { o.Start = math.NaN() },
		"tonemap":               func(o *Options) { o.Tonemap = "aces" },
		"exposure":              func(o *Options) { o.Exposure = 200 },
		"background":            func(o *Options) { o.Background[3] = 2 },
		"in flight":             func(o *Options) { o.InFlight = -1 },
		"want auto":             func(o *Options) { o.Validation = "yes" },
		"capability taa":        func(o *Options) { o.AA = adapter.AATAA },
		"export needs taa":      func(o *Options) { o.Export = true },
		"reference samples":     func(o *Options) { o.Reference = -1 },
		"unknown buffer":        func(o *Options) { o.Buffers = 1 << 20 },
		"buffer depth":          func(o *Options) { o.Buffers |= adapter.Buffers(adapter.Depth) },
		"capability validation": func(o *Options) { o.Validation = adapter.ValidationOn },
	} {
		e, o := &fakeEngine{}, tiny()
		spoil(&o)
		if _, err := New(e, o); err == nil || !strings.Contains(err.Error(), want) || e.slots != nil {
			t.Errorf("%s: got %v; started: %t", want, err, e.slots != nil)
		}
	}
}

func TestDefaultInFlight(t *testing.T) {
	for _, c := range []struct{ side, cpus, want int }{{512, 1, 3}, {512, 4, 5}, {512, 99, 12}, {5000, 99, 2}, {11000, 99, 1}} {
		out := adapter.Output{Width: c.side, Height: c.side, Buffers: adapter.Buffers(adapter.Color, adapter.HDR)}
		if got := defaultInFlight(Options{Output: out}, c.cpus); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestDrawAndClose(t *testing.T) {
	e, o := &fakeEngine{}, tiny()
	o.Start = 2
	r := start(t, e, o)
	for _, expect := range []scene.Code{"", scene.CodeAny, scene.CodeUnknownObject, scene.CodeLimit} {
		err := r.Apply(&scene.Delta{Expect: expect, Ops: []scene.Op{&scene.Remove{ID: 1}}})
		if _, ok := errors.AsType[*scene.Rejection](err); !ok || e.commits != 0 {
			t.Fatalf("got %v after %d commits", err, e.commits)
		}
	}
	for frame, want := range [][]bool{{false, true, true, false}, nil, nil} {
		result, err := r.Draw()
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(result.Rejected, want, func(r adapter.Rejected, expected bool) bool { return r.Expected == expected }) {
			t.Errorf("frame %d lists %+v", frame, result.Rejected)
		}
		if result.Plan.Time != 2+float64(frame)/60 || result.SceneHash != r.Scene().Hash() {
			t.Errorf("frame %d is %+v at %g s", frame, result, result.Plan.Time)
		}
	}
	for _, want := range []int{1, 0} {
		if messages, err := r.Close(); len(messages) != want || err != nil || e.stops != 1 {
			t.Errorf("Close gave %v, %v after %d stops", messages, err, e.stops)
		}
	}
	if _, err := r.Draw(); !errors.Is(err, ErrClosed) {
		t.Errorf("Draw after Close gave %v", err)
	}
}

func TestRunOverlapsFrames(t *testing.T) {
	r := start(t, &fakeEngine{}, tiny())
	// Each odd frame spawns the object of the frame before, and is rejected.
	src := &script{delta: func(frame int) (*scene.Delta, error) {
		return &scene.Delta{Index: frame, Ops: []scene.Op{&scene.Spawn{ID: scene.ObjectID(1 + frame/2)}}}, nil
	}}
	var together sync.WaitGroup
	together.Add(3)
	seen := make([]int, 50)
	err := r.Run(t.Context(), src, len(seen), hooks{
		func(frame int, version uint64, rejected *adapter.Rejected) error {
			if version != uint64(1+frame/2) || (rejected != nil) != (frame%2 == 1) {
				t.Errorf("the delta of frame %d: version %d, %v", frame, version, rejected)
			}
			return nil
		},
		func(res *adapter.Result) error {
			n := res.Plan.Frame
			if seen[n]++; n < 3 { // none returns until all three are here
				together.Done()
				together.Wait()
			}
			if int(res.Frame.Pixels[adapter.Color][0]) != n || res.SceneVersion != uint64(1+n/2) ||
				len(res.Rejected) != n%2 || n%2 == 1 && res.Rejected[0].Delta != n {
				t.Errorf("frame %d is %+v", n, res)
			}
			return nil
		},
	})
	if err != nil || slices.Min(seen) != 1 || slices.Max(seen) != 1 {
		t.Errorf("got %v; frames were seen %v times", err, seen)
	}
}

func TestRunFinishesFramesInFlight(t *testing.T) {
	for _, cause := range []string{"Commit", "Submit", "Wait", "Next", "Delta", "Frame", "cancel"} {
		t.Run(cause, func(t *testing.T) {
			e := &fakeEngine{breaks: cause}
			r := start(t, e, tiny())
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var sunk atomic.Int64
			src := &script{delta: func(frame int) (*scene.Delta, error) {
				if e.fault("cancel", frame) != nil {
					cancel()
				}
				return &scene.Delta{}, e.fault("Next", frame)
			}}
			err := r.Run(ctx, src, 100, hooks{
				func(frame int, _ uint64, _ *adapter.Rejected) error { return e.fault("Delta", frame) },
				func(res *adapter.Result) error { sunk.Add(1); return e.fault("Frame", res.Plan.Frame) },
			})
			wantErr, wantSunk := errBroken, e.submits
			switch cause {
			case "cancel":
				wantErr = context.Canceled
			case "Wait":
				wantSunk = 3
			}
			if !errors.Is(err, wantErr) || e.submits > 6 || int(e.waits.Load()) != e.submits || int(sunk.Load()) != wantSunk {
				t.Errorf("got %v; %d submitted, %d waited for, %d sunk", err, e.submits, e.waits.Load(), sunk.Load())
			}
			e.breaks = ""
			_, drawErr := r.Draw()
			for _, err := range []error{drawErr, r.Apply(&scene.Delta{}), r.Run(t.Context(), nil, 2, nil)} {
				if fatal := cause == "Commit" || cause == "Submit" || cause == "Wait"; (err != nil) != fatal {
					t.Errorf("later work gave %v", err)
				}
			}
		})
	}
}

func TestWrongPixelCountIsAnError(t *testing.T) {
	o := tiny()
	o.Width = 2
	if _, err := start(t, &fakeEngine{}, o).Draw(); err == nil || !strings.Contains(err.Error(), "4 bytes of color") {
		t.Errorf("got %v", err)
	}
}

func TestRunAllocatesNothingPerFrame(t *testing.T) {
	r := start(t, &fakeEngine{}, tiny())
	mesh, err := scene.Shape("cube")
	if err == nil {
		err = r.Apply(&scene.Delta{Ops: []scene.Op{&scene.SetMesh{Mesh: mesh}, &scene.Spawn{ID: 1, Props: scene.Props{Mesh: new(scene.AssetID)}}}})
	}
	d := &scene.Delta{Ops: []scene.Op{&scene.Update{ID: 1, Props: scene.Props{Position: &mgl32.Vec3{1}}}, scene.DefaultCamera().Op()}}
	src := &script{delta: func(int) (*scene.Delta, error) { return d, nil }}
	n := testing.AllocsPerRun(2, func() { err = errors.Join(err, r.Run(t.Context(), src, 1000, nil)) })
	if err != nil || n > 50 {
		t.Errorf("got %v, and %g allocations in 1000 frames", err, n)
	}
}
