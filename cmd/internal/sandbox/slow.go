package sandbox

import (
	"log/slog"
	"time"
)

const (
	// slowFrame is the time above which a frame is logged.
	slowFrame = 250 * time.Millisecond
	// slowInterval is the least time between two such lines.
	slowInterval = 30 * time.Second
)

// slowFrames sums up the frames that took too long.
type slowFrames struct {
	count        int
	total, worst time.Duration
	parts        []slog.Attr // of the worst
	logged       time.Time
}

// add counts a slow frame. The first is logged at once.
func (f *slowFrames) add(took time.Duration, parts ...slog.Attr) {
	f.count, f.total = f.count+1, f.total+took
	if took > f.worst {
		f.worst, f.parts = took, parts
	}
	if time.Since(f.logged) > slowInterval {
		f.flush()
	}
}

// flush logs those since the last line.
func (f *slowFrames) flush() {
	if f.count > 0 {
		slog.Warn("slow frames", "count", f.count, millis("mean", f.total/time.Duration(f.count)), slog.GroupAttrs("worst", f.parts...))
		*f = slowFrames{logged: time.Now()}
	}
}

func millis(name string, d time.Duration) slog.Attr {
	return slog.Duration(name, d.Round(time.Millisecond))
}
