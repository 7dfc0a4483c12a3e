package renderer

import (
	"cmp"
	"fmt"
	"runtime"

	"rendercap/adapter"
	"rendercap/scene"
)

// Time returns the time of the next frame, in seconds.
func (r *Renderer) Time() float64 { return r.clock.At(r.frame) }

// Rate returns how fast time runs: 1 until a [scene.SetClock] says otherwise, and 0 while paused.
func (r *Renderer) Rate() float64 { return r.clock.Rate() }

// SetOutput changes the output from the next frame on. It is checked as in [New],
// and an error changes nothing. A new size, AA or exposure resets the history.
func (r *Renderer) SetOutput(out adapter.Output) error {
	if r.refusal != nil {
		return r.refusal
	}
	o := r.options
	o.Output = out
	o, err := o.resolve()
	if err == nil {
		err = o.fit(r.info)
	}
	if err != nil {
		return err
	}
	r.options = o
	if r.budgeted {
		r.usable = defaultInFlight(o, runtime.GOMAXPROCS(0))
	}
	return nil
}

// follow takes up the clock and the output that an accepted delta sets.
func (r *Renderer) follow(c *scene.Commit) error {
	r.clock.Set(r.frame, c.Clock)
	if c.Output == (scene.SetOutput{}) {
		return nil
	}
	out := r.options.Output
	if size := c.Output.Size; size != nil {
		out.Width, out.Height = size[0], size[1]
	}
	out.AA, out.Tonemap = *cmp.Or((*adapter.AA)(c.Output.AA), &out.AA), *cmp.Or((*adapter.Tonemap)(c.Output.Tonemap), &out.Tonemap)
	out.Background, out.Exposure = *cmp.Or(c.Output.Background, &out.Background), *cmp.Or(c.Output.Exposure, &out.Exposure)
	if err := r.SetOutput(out); err != nil {
		return fmt.Errorf("frame %d: an output op: %w", r.frame, err)
	}
	return nil
}
