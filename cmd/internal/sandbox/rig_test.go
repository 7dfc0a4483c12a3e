package sandbox

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
	"rendercap/renderer/vulkan"
)

// slide is a scenario in which object 7 is at x = frame, up to frame 3.
const slide = `{"scenario": 1, "size": [48, 32], "fps": 500, "time": 2}
{"frame": 0, "base": 0, "ops": [
  {"op": "camera", "eye": [0, 0, 20], "target": [0, 0, 0]},
  {"op": "mesh", "asset": 1, "shape": "quad"},
  {"op": "spawn", "id": 7, "mesh": 1}]}
{"frame": 1, "base": 1, "ops": [{"op": "update", "id": 7, "position": [1, 0, 0]}]}
{"frame": 2, "base": 2, "ops": [{"op": "update", "id": 7, "position": [2, 0, 0]}]}
{"frame": 3, "base": 3, "ops": [{"op": "update", "id": 7, "position": [3, 0, 0]}]}
`

// rig runs a visit as a coroutine, which gives way to the test in each Wait. It
// is the visit's window.
type rig struct {
	screen.Window
	t    *testing.T
	path string

	state  screen.State
	events []screen.Event
	woken  chan struct{}
	held   screen.Key
	refuse bool          // every picture
	delay  time.Duration // of each picture

	plans    []adapter.Plan
	color    []byte // of the last frame
	presents int
	waits    int

	yield  func(time.Duration) bool
	resume func() (time.Duration, bool)
}

// visit shows a scenario until the test ends, which must be without an error.
func visit(t *testing.T, text string, o Options) *rig {
	r := &rig{t: t, woken: make(chan struct{}, 1), path: filepath.Join(t.TempDir(), "input.json")}
	if strings.HasPrefix(text, `{"asset"`) {
		r.path += ".gltf"
	}
	r.write(text)
	o.Path, o.Out, o.Shots = r.path, new(strings.Builder), t.TempDir()
	o.Settings.Validation, o.Settings.Environment = new(adapter.ValidationOff), new("none")
	var err error
	var stop func()
	r.resume, stop = iter.Pull(func(yield func(time.Duration) bool) {
		r.yield = yield
		_, err = Run(t.Context(), o, func(_ string, size job.Size) (screen.Window, screen.Presenter, error) {
			r.state = screen.State{Width: size[0], Height: size[1], Scale: 1}
			return r, presenter{vulkan.New(), r}, nil
		})
	})
	t.Cleanup(func() {
		stop()
		testkit.Must(t, err)
	})
	return r
}

func (r *rig) Wait(timeout time.Duration) []screen.Event {
	r.waits++
	r.state.Closing = !r.yield(timeout)
	events := r.events
	if r.events = nil; events == nil && !r.state.Closing {
		select {
		case <-r.woken:
		case <-time.After(min(timeout, 100*time.Millisecond)):
		}
	}
	return events
}

func (r *rig) State() screen.State    { return r.state }
func (r *rig) Held(k screen.Key) bool { return k == r.held }
func (*rig) SetTitle(string)          {}
func (*rig) Close()                   {}

func (r *rig) Wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

// presenter is a real engine that tells the rig of its frames and pictures.
type presenter struct {
	adapter.Engine
	r *rig
}

func (p presenter) Submit(slot int, plan *adapter.Plan) error {
	kept := *plan
	kept.Draws = slices.Clone(plan.Draws)
	p.r.plans = append(p.r.plans, kept)
	return p.Engine.Submit(slot, plan)
}

func (p presenter) Wait(slot int) (*adapter.Frame, error) {
	frame, err := p.Engine.Wait(slot)
	if err == nil {
		p.r.color = slices.Clone(frame.Pixels[adapter.Color])
	}
	return frame, err
}

func (p presenter) Present(picture screen.Picture) (screen.Shown, error) {
	if picture.Width < 1 || picture.Height < 1 {
		p.r.t.Error("a window without pixels was given a picture")
	}
	p.r.presents++
	time.Sleep(p.r.delay)
	return screen.Shown{OK: !p.r.refuse}, nil
}

// until lets the visit run until done, which is told how long it would now wait.
func (r *rig) until(what string, done func(timeout time.Duration) bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		timeout, running := r.resume()
		if !running {
			break
		}
		if done(timeout) {
			return
		}
	}
	r.t.Fatalf("the visit never came to %s", what)
}

// rest lets the visit run until it has nothing to do.
func (r *rig) rest() *adapter.Plan {
	r.t.Helper()
	r.until("rest", func(timeout time.Duration) bool { return timeout > time.Second })
	return r.last()
}

// draw lets the visit run for some frames.
func (r *rig) draw(frames int) {
	r.t.Helper()
	frames += len(r.plans)
	r.until("draw", func(time.Duration) bool { return len(r.plans) >= frames })
}

// look lets the visit run for some waits.
func (r *rig) look() *adapter.Plan {
	r.t.Helper()
	for range 4 {
		r.rest()
	}
	return r.last()
}

func (r *rig) last() *adapter.Plan { return &r.plans[len(r.plans)-1] }

func (r *rig) send(events ...screen.Event) *rig {
	r.events = append(r.events, events...)
	return r
}

func (r *rig) press(key screen.Key) *rig { return r.send(screen.Event{Kind: screen.Press, Key: key}) }

func (r *rig) write(text string) { testkit.Must(r.t, os.WriteFile(r.path, []byte(text), 0o600)) }

// shows checks a frame's one object, and its x in metres.
func shows(t *testing.T, p *adapter.Plan, object int, x float32) {
	t.Helper()
	if len(p.Draws) != 1 {
		t.Fatalf("frame %d has %d draws; want 1", p.Frame, len(p.Draws))
	}
	if d := p.Draws[0]; int(d.Object) != object || d.Transform[12] != x {
		t.Errorf("frame %d has object %d at %g; want %d at %g", p.Frame, d.Object, d.Transform[12], object, x)
	}
}
