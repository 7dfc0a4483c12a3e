package sandbox

import (
	"time"

	"rendercap/adapter"
)

const (
	// settleFrames is how long TAA takes to converge: two cycles of its jitter.
	settleFrames = 32
	// idleInterval spaces the frames that leave the input where it is.
	idleInterval = time.Second / 120
	// patience is the longest that the user's change waits for the input's next frame.
	patience = 50 * time.Millisecond
)

// pace decides when to draw.
type pace struct {
	dirty  bool      // the user has changed something since the last frame
	settle int       // frames to draw before a still picture is final
	began  time.Time // of the last frame
	tick   time.Time // when the input's next frame is due
}

// frameDue returns when the next frame is to be drawn; zero if none is.
func (s *sandbox) frameDue() time.Time {
	p, soon := &s.pace, s.pace.began.Add(idleInterval)
	changed := !s.hidden() && (p.dirty || s.display.resumed || s.flying() || s.resized())
	switch {
	case s.loader.rewinding():
		if changed && !s.playback.passing {
			return soon
		}
	case s.playback.steps > 0 || s.playback.next != nil || s.playback.goal != nil:
		return soon
	case s.playing() && (!changed || p.tick.Sub(p.began) <= patience):
		return p.tick
	case changed || p.settle > 0 && !s.hidden():
		return soon
	}
	return time.Time{}
}

// playing reports whether frames follow one another at the input's rate.
func (s *sandbox) playing() bool {
	return !s.playback.paused && (s.playback.moving || s.live.Frames > 0)
}

// advances reports whether a frame that begins now is the input's next.
func (s *sandbox) advances(now time.Time) bool {
	switch p := &s.playback; {
	case s.loader.rewinding():
		return false
	case p.steps > 0 || p.next != nil:
		return true
	case p.goal != nil || s.atLoopsEnd():
		return false
	case s.playing():
		return !now.Before(s.pace.tick)
	}
	return !s.playback.paused
}

// ticked sets when the input's next frame is due. A late frame is never made up for.
func (p *pace) ticked(now time.Time, fps float64) {
	interval := time.Duration(float64(time.Second) / fps)
	if late := now.Sub(p.tick); late < 0 || late > interval {
		p.tick = now
	}
	p.tick = p.tick.Add(interval)
}

// drew takes note of a frame. Changed says that it differs from the one before,
// and frozen that it is to stay exactly as it is, history and motion included.
func (p *pace) drew(plan *adapter.Plan, changed, frozen bool) {
	p.dirty = false
	switch fresh := plan.History.Reset != ""; {
	case frozen && !fresh:
		p.settle = 0
	case !changed && !fresh:
		p.settle = max(p.settle-1, 0)
	case plan.AA == adapter.AATAA:
		p.settle = settleFrames
	default:
		p.settle = 1 // for the motion to end
	}
}
