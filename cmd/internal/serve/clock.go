package serve

import "time"

// breath is the least time between free-running frames that the peer's messages
// get, so that a renderer that cannot keep up still answers them.
const breath = 2 * time.Millisecond

// pace says when free-running frames are due. A late frame is not made up for.
type pace struct {
	timer  *time.Timer
	period time.Duration
	due    time.Time
}

func newPace(fps float64) *pace {
	period := time.Duration(float64(time.Second) / fps)
	return &pace{timer: time.NewTimer(0), period: period, due: time.Now()}
}

// next sets the timer, after a frame has been drawn.
func (p *pace) next() {
	now := time.Now()
	wait := max(p.due.Add(p.period).Sub(now), min(breath, p.period/2))
	p.due = now.Add(wait)
	p.timer.Reset(wait)
}

// frameRate measures frames a second over the latest frames.
type frameRate struct {
	times  [61]time.Time // a ring
	frames int
}

func (r *frameRate) add(t time.Time) {
	r.times[r.frames%len(r.times)] = t
	r.frames++
}

// perSecond is 0 until two frames have been drawn.
func (r *frameRate) perSecond() float64 {
	n := min(r.frames, len(r.times))
	if n < 2 {
		return 0
	}
	span := r.times[(r.frames-1)%len(r.times)].Sub(r.times[(r.frames-n)%len(r.times)])
	return float64(n-1) / max(span, 1).Seconds()
}
