// Package vulkan is the engine that draws through Vulkan 1.2. It needs no
// display unless it is to present, and no Vulkan type leaves it.
package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"rendercap/adapter"
	"rendercap/internal/platform"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

// Engine is an [adapter.Engine].
type Engine struct {
	log      messageLog
	instance *vk.Instance
	gpu      gpu
	upload   uploader
	targets  targets
	aside    targets // of the plans that are Aside
	slots    []*slot
	display  *display     // nil without a window
	floor    shaders.Mode // shaders.ModeFloor or none
	pipelines
	assets
	watchdog
	// finished is the serial of a frame that is done: the latest, or nearly.
	finished atomic.Uint64

	// recorded, if set, runs before each frame is submitted. Tests misuse
	// Vulkan in it.
	recorded func(*recorder)
	recorder recorder
	latest   frame // the last submitted
}

// New returns an engine that has not touched Vulkan yet.
func New() *Engine { return &Engine{} }

// Describe implements [adapter.Engine].
func (*Engine) Describe() adapter.Info {
	return adapter.Info{
		Name: "vulkan", Version: "1", Interface: adapter.Version,
		Capabilities: []adapter.Capability{adapter.CapValidation, adapter.CapMSAA, adapter.CapTAA, adapter.CapAnisotropy, adapter.CapSkybox, adapter.CapShadows, adapter.CapShaders},
		Buffers:      adapter.AllBuffers,
		Modules:      map[string]string{"shaders": shaders.Hash()},
	}
}

// Start implements [adapter.Engine].
func (e *Engine) Start(c adapter.Config) (adapter.Device, error) {
	listener, err := e.log.listener(c.Validation)
	if err != nil {
		return adapter.Device{}, err
	}
	e.timeout = cmp.Or(c.HangTimeout, adapter.DefaultHangTimeout)
	var physical *vk.PhysicalDevice
	markDriverThreads(func() {
		if physical, err = e.connect(listener, c.Device); err == nil {
			err = e.failure(e.openDevice(physical, c))
		}
	})
	if err != nil {
		_, _ = e.Stop() // it can only repeat err
		return adapter.Device{}, err
	}
	d := describeDevice(physical)
	d.Validating, d.Startup = listener != nil, e.log.take()
	return d, nil
}

// connect makes the instance and any window's surface, and chooses the device.
func (e *Engine) connect(listener vk.Listener, want string) (_ *vk.PhysicalDevice, err error) {
	var extensions []string
	if e.display != nil {
		extensions = e.display.window.Extensions()
	}
	if e.instance, err = vk.NewInstance(listener, extensions...); err != nil {
		return nil, explain(err)
	}
	var surface vk.Surface
	if e.display != nil {
		handle, err := e.display.window.CreateSurface(e.instance.Handle())
		if err != nil {
			return nil, e.failure(err)
		}
		surface = vk.Surface(handle)
		e.display.surface = surface
	}
	devices, best, err := chooseDevice(e.instance, want, surface)
	if err != nil {
		return nil, err
	}
	return devices[best], nil
}

func (e *Engine) openDevice(physical *vk.PhysicalDevice, c adapter.Config) (err error) {
	g := &e.gpu
	if g.Device, err = vk.NewDevice(physical); err != nil {
		return err
	}
	g.memory.device, e.upload.watchdog = g.Device, &e.watchdog
	if g.Software() {
		e.effort = driverTime
	}
	if err := e.startPipelines(); err != nil {
		return err
	}
	if e.upload.commands, err = g.NewCommands(); err != nil {
		return err
	}
	if e.upload.staging, err = g.newBuffer(stagingBytes, vk.BufferSource, forUpload); err != nil {
		return err
	}
	for range c.InFlight {
		s, err := e.newSlot()
		if err != nil {
			return err
		}
		e.slots = append(e.slots, s)
		if c.Profile {
			if s.stamps, err = g.NewStamps(maxStamps); err != nil {
				return err
			}
		}
	}
	if e.display != nil {
		if e.display.slot, err = e.newSlot(); err != nil {
			return err
		}
	}
	return e.startAssets()
}

// Commit implements [adapter.Engine]. New assets are on the device on return.
func (e *Engine) Commit(c *scene.Commit) error {
	if c.Slots != nil {
		e.glyphSlots = append(e.glyphSlots[:0], c.Slots...)
	}
	e.gpu.collect(e.finished.Load()) // deltas may keep coming with no frame between them
	if err := e.commitAssets(c.Assets); err != nil {
		return e.failure(err)
	}
	return e.failure(e.upload.flush())
}

// Submit implements [adapter.Engine].
func (e *Engine) Submit(index int, plan *adapter.Plan) error {
	s, began := e.slots[index], platform.Now()
	e.gpu.collect(s.serial)
	s.number = plan.Frame
	if err := e.fitAssets(&plan.Output); err != nil {
		return e.frameFailure(s, err)
	}
	e.findExtent(&e.latest.extent, plan)
	e.latest.build(plan, e.floor|e.relayMode(plan))
	e.recorder = recorder{Engine: e, slot: s, frame: &e.latest}
	if err := e.recorder.record(); err != nil {
		return e.frameFailure(s, err)
	}
	if e.recorded != nil {
		e.recorded(&e.recorder)
	}
	s.result.Recording = platform.Since(began)
	err := s.commands.Submit()
	e.gpu.submitted++
	s.serial, s.result.Messages = e.gpu.submitted, e.log.take()
	return e.frameFailure(s, err)
}

// Wait implements [adapter.Engine].
func (e *Engine) Wait(index int) (*adapter.Frame, error) {
	s := e.slots[index]
	if err := e.await(s.commands); err != nil {
		return nil, e.frameFailure(s, err)
	}
	e.finished.Store(s.serial)
	return &s.result, e.frameFailure(s, s.receive())
}

func (e *Engine) frameFailure(s *slot, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("frame %d: %w", s.number, e.failure(err))
}

// Stop implements [adapter.Engine]. What a hung device may still be using cannot
// be destroyed, and is left for the end of the process.
func (e *Engine) Stop() ([]adapter.Message, error) {
	err := e.settle()
	if err == nil {
		e.release()
	}
	return e.log.take(), e.failure(err)
}

// settle waits until the device runs none of the engine's commands, as a lost one does not.
func (e *Engine) settle() error {
	all := []*vk.Commands{e.upload.commands}
	for _, s := range e.slots {
		all = append(all, s.commands)
	}
	if d := e.display; d != nil && d.slot != nil {
		all = append(all, d.slot.commands)
	}
	for _, c := range all {
		if c == nil {
			continue
		}
		if err := e.await(c); errors.Is(err, vk.Timeout) || err != nil && !errors.Is(err, vk.DeviceLost) {
			return err
		}
	}
	return nil
}

// release destroys whatever part of an idle engine exists.
func (e *Engine) release() {
	if g := &e.gpu; g.Device != nil {
		if e.display != nil {
			e.stopDisplay()
		}
		e.stopAssets()
		e.targets.resize(g, 0, 0)
		e.aside.resize(g, 0, 0)
		g.collect(math.MaxUint64)
		for _, s := range e.slots {
			s.destroy(g)
		}
		if e.upload.commands != nil {
			g.Destroy(e.upload.commands)
		}
		g.freeBuffer(e.upload.staging)
		e.stopPipelines()
		g.Close()
	}
	if d := e.display; d != nil && d.surface != 0 {
		e.instance.DestroySurface(d.surface)
		d.surface = 0
	}
	if e.instance != nil {
		e.instance.Destroy()
	}
	e.instance, e.gpu, e.upload, e.slots, e.pipelines, e.assets = nil, gpu{}, uploader{}, nil, pipelines{}, assets{}
	e.watchdog, e.finished = watchdog{}, atomic.Uint64{}
}
