package vulkan

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

const (
	// hangTimeout is how long the device may go without finishing a submission. A
	// software driver needs seconds for a large frame on a busy machine.
	hangTimeout = 60 * time.Second
	// glance is the longest single wait for a fence. Glances are counted, rather
	// than the clock read, so a process that was suspended does not see a hang.
	glance = 250 * time.Millisecond
)

// watchdog bounds every wait for the device, and remembers a loss or a hang so
// that no later wait sits it out again. It is safe for concurrent use.
type watchdog struct {
	progress   atomic.Uint64 // waits that have ended well
	lost, hung atomic.Bool
}

// await waits for the last submission of c. Its time does not run out while the
// submissions queued before it are finishing.
func (w *watchdog) await(c *vk.Commands) error {
	seen := w.progress.Load()
	for idle := glance; ; idle += glance {
		err := c.Wait(glance)
		switch {
		case err == nil && w.lost.Load():
			return vk.DeviceLost // which may signal the fence of work that it never did
		case err == nil:
			w.progress.Add(1)
			return nil
		case !errors.Is(err, vk.Timeout):
			return err
		case w.lost.Load():
			return fmt.Errorf("%w, then %w", vk.DeviceLost, err)
		}
		if now := w.progress.Load(); now != seen {
			seen, idle = now, 0
		}
		if idle >= hangTimeout || w.hung.Load() {
			w.hung.Store(true)
			return err
		}
	}
}

// failure marks an error of the device as the environment's, and says what it means.
func (w *watchdog) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, vk.DeviceLost):
		w.lost.Store(true)
		err = fmt.Errorf("the device was lost (%w); its driver may have reset it, so see the kernel log", err)
	case errors.Is(err, vk.Timeout):
		err = fmt.Errorf("the device hangs: it has finished nothing in %v seconds (%w)", hangTimeout.Seconds(), err)
	case errors.Is(err, vk.OutOfDeviceMemory):
		err = fmt.Errorf("out of GPU memory (%w); try a smaller size, fewer buffers or smaller assets", err)
	case errors.Is(err, vk.OutOfHostMemory):
		err = fmt.Errorf("the driver is out of host memory (%w)", err)
	}
	return adapter.Environmentf("vulkan: %w", err)
}
