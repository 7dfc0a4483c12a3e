package native

/*
#include "rendercap_adapter.h"

// The engine crosses as an integer: it need not be a pointer that Go could hold.
static rc_status start(const rc_adapter *a, const rc_config *config, uintptr_t *engine, rc_device *device, rc_report *report) {
	void *made = NULL;
	rc_status status = a->start(config, &made, device, report);
	*engine = (uintptr_t)made;
	return status;
}

static rc_status stop(const rc_adapter *a, uintptr_t engine, rc_report *report) { return a->stop((void *)engine, report); }
*/
import "C"

import (
	"fmt"
	"runtime"

	"rendercap/adapter"
	"rendercap/scene"
)

// engine is one instance of a library's engine.
type engine struct {
	path      string
	table     C.rc_adapter
	info      adapter.Info
	wantsJSON bool
	slots     []slot
	*running  // nil before Start and after Stop
}

// running is the state between Start and Stop.
type running struct {
	handle C.uintptr_t
	calls  chan func() // run on the engine's thread
	done   chan struct{}
	failed error

	assets          map[scene.AssetID]*asset
	lasting         loan // until Stop
	defaultMaterial *C.rc_material
	kinds           map[string]*C.char // the names of ops

	draws    []C.rc_draw       // reused from frame to frame
	inbox    []C.rc_message    // lent to each call
	messages []adapter.Message // not yet handed on
}

func (e *engine) Describe() adapter.Info { return e.info }

var deviceTypes = [...]string{
	C.RC_DEVICE_OTHER: "other", C.RC_DEVICE_DISCRETE: "discrete", C.RC_DEVICE_INTEGRATED: "integrated",
	C.RC_DEVICE_VIRTUAL: "virtual", C.RC_DEVICE_CPU: "cpu",
}

func (e *engine) Start(c adapter.Config) (adapter.Device, error) {
	switch {
	case e.running != nil:
		return adapter.Device{}, fmt.Errorf("adapter %s is already started", e.path)
	case c.InFlight < 1:
		return adapter.Device{}, fmt.Errorf("adapter %s: %d frames in flight; want at least 1", e.path, c.InFlight)
	}
	e.begin(c.InFlight)
	config := C.rc_config{
		size: C.sizeof_rc_config, device: lendText(&e.lasting, c.Device),
		validation: enum(c.Validation, adapter.ValidationAuto, adapter.ValidationOn, adapter.ValidationOff),
	}
	raw := C.rc_device{size: C.sizeof_rc_device}
	var handle C.uintptr_t
	var status C.rc_status
	err := e.call("start", func(report *C.rc_report) C.rc_status {
		status = C.start(&e.table, &config, &handle, &raw, report)
		return status
	})
	if status != C.RC_OK {
		e.end()
		return adapter.Device{}, err
	}
	e.handle = handle
	var device adapter.Device
	if err == nil {
		device, err = e.readDevice(&raw)
	}
	if err != nil {
		_, _ = e.Stop() // the first error is the cause
		return adapter.Device{}, err
	}
	return device, nil
}

func (e *engine) readDevice(raw *C.rc_device) (adapter.Device, error) {
	var read reader
	device := adapter.Device{
		Name: read.label("device name", raw.name[:]), Driver: read.label("driver", raw.driver[:]), API: read.label("api", raw.api[:]),
		Validating: raw.validating != 0, Startup: e.takeMessages(),
	}
	if read.err != nil {
		return device, e.fail("start", read.err)
	}
	if int(raw._type) >= len(deviceTypes) {
		return device, e.fail("start", fmt.Errorf("the device type is %d; want 0 to %d", raw._type, len(deviceTypes)-1))
	}
	device.Type = deviceTypes[raw._type]
	if device.Name == "" {
		device.Name = e.info.Name
	}
	return device, nil
}

func (e *engine) Stop() ([]adapter.Message, error) {
	if e.running == nil {
		return nil, nil
	}
	defer e.end()
	err := e.call("stop", func(report *C.rc_report) C.rc_status { return C.stop(&e.table, e.handle, report) })
	return e.takeMessages(), err
}

// begin starts the thread that makes all of the engine's calls.
func (e *engine) begin(slots int) {
	r := &running{
		calls: make(chan func()), done: make(chan struct{}), inbox: make([]C.rc_message, maxMessages),
		assets: map[scene.AssetID]*asset{}, kinds: map[string]*C.char{},
	}
	r.defaultMaterial = lendMaterial(&r.lasting, scene.NewMaterial())
	r.lasting.Pin(&r.inbox[0])
	e.running, e.slots = r, make([]slot, slots)
	go func() {
		// Never unlocked: the thread ends here, with whatever the library left on it.
		runtime.LockOSThread()
		for call := range r.calls {
			call()
			r.done <- struct{}{}
		}
	}()
}

// end ends the thread, and takes back all that was lent.
func (e *engine) end() {
	close(e.calls)
	for _, a := range e.assets {
		a.loan.Unpin()
	}
	e.lasting.Unpin()
	e.running = nil
}

// ready returns why the library may not be called, or nil.
func (e *engine) ready() error {
	if e.running == nil {
		return fmt.Errorf("adapter %s is not started", e.path)
	}
	return e.failed
}

// fail names a fault of the library, after which only its stop is called.
func (e *engine) fail(step string, cause error) error {
	e.failed = adapter.Environmentf("adapter %s: %s: %w", e.path, step, cause)
	return e.failed
}
