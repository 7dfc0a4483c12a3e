package diff

import (
	"cmp"
	"fmt"
	"sync"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/pixel"
)

// comparePlain compares two image files, as frame 0.
func comparePlain(r *Report, o *Options) error {
	var in pixel.Input
	var other adapter.Buffer
	var errA, errB error
	var loading sync.WaitGroup
	loading.Go(func() { in.A, in.Buffer, errA = pixel.Load(r.A) })
	in.B, other, errB = pixel.Load(r.B)
	loading.Wait()
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	if in.Buffer != other {
		return fmt.Errorf("%s holds %s and %s holds %s, which cannot be compared", r.A, in.Buffer, r.B, other)
	}
	e := &evidence{verdict: Identical}
	e.compareBuffer(o, in)
	r.FramesCompared = 1
	r.note(e.context...)
	if !o.NoFLIP && in.Buffer == adapter.Color && sameSize(in.A, in.B) {
		if e.buffers == nil {
			r.FLIP = new(FLIP)
		} else if e.buffers[0].FLIP == nil {
			e.buffers[0].FLIP = measureFLIP(in.A, in.B)
		}
	}
	if e.verdict != Identical {
		f := Frame{Verdict: e.verdict, Layer: e.layer, Buffers: e.buffers}
		for _, c := range e.findings {
			f.Findings = append(f.Findings, c.Finding)
		}
		for _, b := range e.buffers {
			f.Unexplained = b.Changed
		}
		r.Frames = []Frame{f}
	}
	r.conclude()
	r.Summary = r.plainSummary()
	return nil
}
