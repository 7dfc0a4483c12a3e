package vulkan

import (
	"errors"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/faultlayer"
	rt "rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

const never = 1000 * time.Hour

// slowFence is signalled at a time on a clock that only its waits advance.
type slowFence struct{ now, done time.Duration }

func (f *slowFence) Wait(timeout time.Duration) error {
	if f.now += timeout; f.now < f.done {
		return vk.Timeout
	}
	return nil
}

func TestOnlyAStuckDeviceIsHung(t *testing.T) {
	const second, minute = time.Second, time.Minute
	for name, c := range map[string]struct {
		timeout, done time.Duration
		// A software driver has this share of a processor until it stops. A GPU has none.
		share       float64
		stops, ends time.Duration
	}{
		"a slow GPU":                  {minute, 59 * second, 0, 0, 59 * second},
		"a silent GPU":                {minute, never, 0, 0, minute},
		"a GPU given longer":          {5 * minute, 4 * minute, 0, 0, 4 * minute},
		"a GPU given less":            {second, never, 0, 0, second},
		"a slow driver":               {minute, 20 * minute, 2, never, 20 * minute},
		"a slow driver, crowded out":  {second, 20 * minute, 0.02, never, 20 * minute},
		"a driver stuck at once":      {minute, never, 2, second, minute},
		"a driver stuck later":        {minute, never, 2, 10 * minute, 10*minute + 30*second},
		"a driver that only polls":    {minute, never, 0.001, never, minute},
		"a driver that spins":         {minute, never, 1, never, time.Hour},
		"a driver given over an hour": {2 * time.Hour, never, 1, never, 2 * time.Hour},
	} {
		f, w := &slowFence{done: c.done}, &watchdog{timeout: c.timeout}
		if c.share > 0 {
			w.effort = func() time.Duration { return time.Duration(c.share * float64(min(f.now, c.stops))) }
		}
		if err := w.await(f); f.now != c.ends || errors.Is(err, vk.Timeout) != (c.done == never) {
			t.Errorf("%s: %v after %v; want the end after %v", name, err, f.now, c.ends)
		}
	}
}

// The frame grows until it outlasts the timeout, so the machine's speed does not matter.
func TestASoftwareDriverAtWorkIsNotHung(t *testing.T) {
	o := rt.Options(512, 512, adapter.Color)
	o.Validation, o.HangTimeout = adapter.ValidationOff, time.Second
	e := New()
	r := rt.New(t, e, o)
	if !e.gpu.Software() {
		e.timeout = time.Minute // a GPU shows no effort, and this only draws
	}
	r.Do(rt.Shape(t, 1, "quad"), rt.Unlit(2, white.Mul(0.5), scene.AlphaBlend))
	for n, took := 0, time.Duration(0); took < 1500*time.Millisecond && n < 1<<14; {
		var ops []scene.Op
		for range n + 8 {
			n++
			ops = append(ops, rt.Spawn(scene.ObjectID(n), 1, 2, origin, 9))
		}
		r.Do(ops...)
		result, err := r.Draw()
		testkit.Must(t, err)
		took = result.Timings.Wait
	}
}

func TestTheHostsOwnWorkIsNotTheDrivers(t *testing.T) {
	rt.New(t, New(), rt.Options(1, 1))
	_, host := threadTime("/proc/self/stat")
	driver := driverTime()
	for now := host; now-host < 300*time.Millisecond; {
		_, now = threadTime("/proc/self/stat")
	}
	if grown := driverTime() - driver; grown > 100*time.Millisecond {
		t.Errorf("an idle driver is charged %v", grown)
	}
}

func TestWaitingAllocatesNothing(t *testing.T) {
	layer := faultlayer.Build(t).Install(t)
	layer.Arm(t, faultlayer.Fault{Call: faultlayer.Execution, Skip: 1, Result: faultlayer.Timeout})
	e := New()
	_, err := e.Start(adapter.Config{Validation: adapter.ValidationOff, InFlight: 1})
	testkit.Must(t, err)
	testkit.Must(t, e.Submit(0, &adapter.Plan{Output: rt.Options(4, 4, adapter.Color).Output}))
	if n := testing.AllocsPerRun(100, func() { err = e.slots[0].commands.Wait(glance) }); n > 0 || !errors.Is(err, vk.Timeout) {
		t.Errorf("a glance gives %v, with %v allocations", err, n)
	}
	_, err = e.Stop()
	wantEnvironment(t, err, "60 seconds", "--hang-timeout")
}
