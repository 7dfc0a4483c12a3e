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
	// longestWork bounds the wait for a software driver that keeps working, since
	// one that spins for ever looks the same.
	longestWork = time.Hour
	// glance is the longest single wait for a fence. Glances are counted, rather
	// than the clock read, so a process that was suspended does not see a hang.
	glance = 250 * time.Millisecond
)

// watchdog bounds every wait for the device, and remembers a loss or a hang so
// that no later wait sits it out again. It is safe for concurrent use.
type watchdog struct {
	// timeout is how long the device may go without finishing a submission.
	timeout time.Duration
	// effort returns the processor time that a software driver has used. It is nil for a GPU.
	effort func() time.Duration

	progress atomic.Uint64 // waits that have ended well
	lost     atomic.Bool
	// untrusted is set once a user's shader has come, whose endless loop would look like work.
	untrusted atomic.Bool
	stalled   atomic.Int64 // the time.Duration after which the device was given up as hung, or 0
}

// fence is what await needs of a [vk.Commands].
type fence interface{ Wait(time.Duration) error }

// await waits for the last submission of c. Its time does not run out while the
// submissions queued before it are finishing, or a software driver is working.
func (w *watchdog) await(c fence) error {
	seen := w.progress.Load()
	var idle, spent time.Duration // since the device last finished something; effort, when last read
	half := max((w.timeout / 2).Truncate(glance), glance)
	for limit := w.timeout; ; {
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
		idle += glance
		if now := w.progress.Load(); now != seen {
			seen, idle, limit = now, 0, w.timeout
		}
		switch {
		case w.effort == nil || w.untrusted.Load():
		case idle == half:
			spent = w.effort()
		case idle >= limit && idle < longestWork:
			// On a crowded machine, working may mean a small share of one processor.
			if now := w.effort(); now-spent >= half/100 {
				spent, limit = now, idle+half
			}
		}
		if idle >= limit || w.stalled.Load() != 0 {
			w.stalled.CompareAndSwap(0, int64(idle))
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
		err = fmt.Errorf("the device hangs: it has finished nothing in %v seconds (%w); if it is only slow, raise --hang-timeout",
			time.Duration(w.stalled.Load()).Seconds(), err)
	case errors.Is(err, vk.OutOfDeviceMemory):
		err = fmt.Errorf("out of GPU memory (%w); try a smaller size, fewer buffers or smaller assets", err)
	case errors.Is(err, vk.OutOfHostMemory):
		err = fmt.Errorf("the driver is out of host memory (%w)", err)
	}
	return adapter.Environmentf("vulkan: %w", err)
}
