package native_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"weak"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer"
	"rendercap/renderer/rendertest"
	"rendercap/scene"
)

var small = options(4, 3, adapter.Color, adapter.ID)

// options leaves validation off, which the test libraries lack.
func options(width, height int, buffers ...adapter.Buffer) renderer.Options {
	o := rendertest.Options(width, height, buffers...)
	o.Validation = adapter.ValidationOff
	return o
}

// live calls each of an engine's functions, and returns the errors.
func live(engine adapter.Engine) error {
	r, err := renderer.New(engine, small)
	if err != nil {
		return err
	}
	applyErr := r.Apply(&scene.Delta{})
	_, pollErr := r.PollInput()
	_, drawErr := r.Draw()
	_, closeErr := r.Close()
	return errors.Join(applyErr, pollErr, drawErr, closeErr)
}

func TestFaultsAreNamed(t *testing.T) {
	for want, h := range map[string]hooks{
		"start: no device":                             {start: `FAIL("no device")`, stop: "abort()"},
		"start: the device type is 9":                  {start: "device->type = 9"},
		"start: the api fills its 64 bytes":            {start: "memset(device->api, 'x', 64)"},
		"commit: it failed, and gave no cause":         {commit: "return RC_FAILED"},
		"commit: xxxx":                                 {commit: "memset(report->error, 'x', 1024); return RC_FAILED"},
		"commit: it reported 257 messages":             {commit: "report->message_count = report->message_capacity + 1"},
		"commit: message 0 has the severity 0":         {commit: `SAY(0, "id")`},
		`commit: message 0: the id is "a\nb"`:          {commit: `SAY(1, "a\nb")`},
		"render of frame 0: it returned the status -1": {render: "return -1"},
		"outside the 48 bytes of the id buffer":        {render: "ids[12] = 0"},
		"outside the 48 bytes of the color buffer":     {render: "((char *)frame->pixels[RC_BUFFER_COLOR])[-1] = 0"},
		"poll_input for frame 0: unplugged":            {poll: `FAIL("unplugged")`},
		"it reported 257 actions":                      {poll: "input->action_count = input->action_capacity + 1"},
		"action 0: the name fills its 64 bytes":        {poll: `ACT("a", 1); memset(input->actions, 'x', 64)`},
		"the action jump stands twice":                 {poll: `ACT("jump", 1); ACT("jump", 0)`},
		"the action jump is NaN":                       {poll: `ACT("jump", NAN)`},
		`the action "two words" is misnamed`:           {poll: `ACT("two words", 1)`},
		"stop: leaked":                                 {stop: `FAIL("leaked")`},
	} {
		t.Run(want, func(t *testing.T) {
			h.describe = "if (engines) info->name[0] = 0"
			path := h.build(t)
			wantRefusal(t, live(open(t, path)), path, want)
			open(t, path) // fails unless each engine that started has stopped
		})
	}
}

func TestOnlyStopFollowsAFailure(t *testing.T) {
	engine := open(t, hooks{commit: `FAIL("lost")`, render: "abort()", poll: "abort()"}.build(t))
	plan := &adapter.Plan{Output: small.Output}
	if _, err := engine.Wait(0); err == nil || engine.Submit(0, plan) == nil {
		t.Error("it took work before Start")
	}
	_, err := engine.Start(adapter.Config{InFlight: 1})
	testkit.Must(t, err)
	if engine.Submit(1, plan) == nil {
		t.Error("it took a slot that it lacks")
	}
	wantRefusal(t, engine.Commit(&scene.Commit{Delta: &scene.Delta{}}), "lost")
	wantRefusal(t, engine.Submit(0, plan), "lost")
	_, err = engine.(adapter.InputSource).PollInput(0)
	wantRefusal(t, err, "lost")
	for range 2 {
		_, err = engine.Stop()
		testkit.Must(t, err)
	}
}

func TestDeviceMessagesAndInputComeBack(t *testing.T) {
	o := small
	o.Device, o.Validation = "second", adapter.ValidationOff
	r, err := renderer.New(open(t, hooks{
		start:  `strcpy(device->name, config->device); device->type = RC_DEVICE_CPU; device->validating = config->validation == RC_VALIDATION_OFF; SAY(RC_SEVERITY_WARNING, "start")`,
		commit: `SAY(RC_SEVERITY_ERROR, "commit")`, render: `SAY(RC_SEVERITY_WARNING, "render")`, stop: `SAY(RC_SEVERITY_ERROR, "stop")`,
		poll: `ACT("jump", frame); ACT("move_x", -0.5)`,
	}.build(t)), o)
	testkit.Must(t, err)
	said := func(s adapter.Severity, id string) adapter.Message {
		return adapter.Message{Severity: s, ID: id, Text: "text"}
	}
	want := adapter.Device{Name: "second", Type: "cpu", Validating: true, Startup: []adapter.Message{said("warning", "start")}}
	if !reflect.DeepEqual(r.Device(), want) {
		t.Errorf("the device is %+v; want %+v", r.Device(), want)
	}
	for frame, want := range []adapter.Input{{"move_x": -0.5}, {"move_x": -0.5, "jump": 1}} {
		testkit.Must(t, r.Apply(&scene.Delta{}))
		if got, err := r.PollInput(); err != nil || !maps.Equal(got, want) {
			t.Errorf("frame %d has the input %v, %v; want %v", frame, got, err, want)
		}
		result, err := r.Draw()
		testkit.Must(t, err)
		if got := result.Frame.Messages; !reflect.DeepEqual(got, []adapter.Message{said("error", "commit"), said("warning", "render")}) {
			t.Errorf("frame %d has the messages %v", frame, got)
		}
	}
	if got, err := r.Close(); err != nil || !reflect.DeepEqual(got, []adapter.Message{said("error", "stop")}) {
		t.Errorf("Close gave %v, %v", got, err)
	}
}

// Each call comes from a thread of its own, and two engines run at once.
func TestAnEngineStaysOnOneThreadAndSlotsStayApart(t *testing.T) {
	path := hooks{render: `if (ids[5]) FAIL("not zeroed"); ids[5] = plan->frame + 1`}.build(t)
	var wg sync.WaitGroup
	for _, engine := range []adapter.Engine{open(t, path), open(t, path)} {
		elsewhere := func(call func() error) {
			done := make(chan error)
			go func() { runtime.LockOSThread(); done <- call() }()
			if err := <-done; err != nil {
				t.Error(err)
			}
		}
		wg.Go(func() {
			elsewhere(func() error { _, err := engine.Start(adapter.Config{InFlight: 2}); return err })
			for n := range 6 {
				out := small.Output
				out.Width += n / 4
				elsewhere(func() error { return engine.Submit(n%2, &adapter.Plan{Frame: n, Output: out}) })
				if n == 0 {
					continue
				}
				if f, err := engine.Wait((n - 1) % 2); err != nil || binary.LittleEndian.Uint32(f.Pixels[adapter.ID][20:]) != uint32(n) {
					t.Errorf("frame %d is %v, %v", n-1, f, err)
				}
			}
			elsewhere(func() error { _, err := engine.Stop(); return err })
		})
	}
	wg.Wait()
}

func TestAnAssetLastsUntilItIsReplacedAndNoLonger(t *testing.T) {
	rig := rendertest.New(t, open(t, hooks{
		commit: `if (commit->asset_count) s->kept = commit->assets[0].data; if (commit->op_count && commit->ops[0].json) FAIL("unasked")`,
		render: "ids[0] = s->kept->pixels[s->kept->width * s->kept->height * 4 - 1]",
	}.build(t)), small)
	var pixels []weak.Pointer[byte]
	for _, value := range []byte{7, 9} {
		texture := &scene.Texture{Width: 64, Height: 64, Pixels: bytes.Repeat([]byte{value}, 64*64*4)}
		pixels = append(pixels, weak.Make(&texture.Pixels[0]))
		rig.Do(&scene.SetTexture{Asset: 1, Texture: texture})
		runtime.GC()
		if got := rig.Shoot().ID(0, 0); got != scene.ObjectID(value) {
			t.Errorf("the kept texture holds %d; want %d", got, value)
		}
	}
	rig.Do(&scene.Release{Asset: 1})
	runtime.GC()
	for i, p := range pixels {
		if p.Value() != nil {
			t.Errorf("texture %d is still held", i)
		}
	}
}

func TestEveryFactorAndMapOfAMaterialArrives(t *testing.T) {
	r, err := renderer.New(open(t, hooks{commit: `for (uint32_t i = 0; i < commit->asset_count; i++) { ` +
		`const rc_material *m = commit->assets[i].data; if (commit->assets[i].kind != RC_ASSET_MATERIAL || !RC_HAS(m, named_maps)) continue; ` +
		`for (uint32_t k = 0; k < m->factor_count; k++) if (!strcmp(m->factors[k].name, "sheen_color")) { const rc_factor *f = m->factors + k; ` +
		`sprintf(report->error, "%u %g, %u %s %u %d", f->count, f->values[2], m->named_map_count, m->named_maps->name, m->named_maps->srgb, m->named_maps->use.texture); ` +
		`return RC_FAILED; } }`}.build(t)), small)
	testkit.Must(t, err)
	defer r.Close()
	m := scene.NewMaterial()
	m.SheenColor[2], m.SheenColorMap = 0.25, &scene.Map{Texture: 7}
	wantRefusal(t, r.Apply(&scene.Delta{Ops: []scene.Op{
		&scene.SetTexture{Asset: 7, Texture: &scene.Texture{Width: 1, Height: 1, Pixels: make([]byte, 4)}}, &scene.SetMaterial{Asset: 1, Material: m},
	}}), "3 0.25, 1 sheen_color_map 1 7")
}
