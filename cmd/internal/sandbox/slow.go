package sandbox

import (
	"fmt"
	"log/slog"
	"time"

	"rendercap/internal/platform"
)

const (
	// slowFrame is the time above which a frame is logged.
	slowFrame = 250 * time.Millisecond
	// slowInterval is the least time between two such lines.
	slowInterval = 30 * time.Second
)

// slowTimes is where one frame's time went.
type slowTimes struct {
	frame                                              int
	whole, deltas, pose, plan, submit, device, present time.Duration
}

func (t slowTimes) String() string {
	return fmt.Sprintf("frame %d took %d ms (deltas %d, posing %d, planning %d, submitting %d, the device %d, presenting %d)",
		t.frame, t.whole.Milliseconds(), t.deltas.Milliseconds(), t.pose.Milliseconds(), t.plan.Milliseconds(),
		t.submit.Milliseconds(), t.device.Milliseconds(), t.present.Milliseconds())
}

// slowFrames sums up the frames that took too long.
type slowFrames struct {
	count  int
	total  time.Duration
	worst  slowTimes
	logged time.Time
}

// add counts a slow frame. The first is logged at once.
func (f *slowFrames) add(t slowTimes) {
	f.count, f.total = f.count+1, f.total+t.whole
	if t.whole > f.worst.whole {
		f.worst = t
	}
	if platform.Since(f.logged) > slowInterval {
		f.flush()
	}
}

// flush logs those since the last line.
func (f *slowFrames) flush() {
	if f.count == 0 {
		return
	}
	text := "1 slow frame: "
	if f.count > 1 {
		text = fmt.Sprintf("%d slow frames, of %d ms on average; at worst, ", f.count, f.total.Milliseconds()/int64(f.count))
	}
	slog.Warn(text + f.worst.String())
	*f = slowFrames{logged: platform.Now()}
}
