package diff

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/pixel"
)

// comparePlain compares two image files, as frame 0.
func comparePlain(r *Report, o *Options) error {
	a, b, err := pixel.LoadPair(r.A, r.B)
	if err != nil {
		return err
	}
	if a.Buffer != b.Buffer {
		return fmt.Errorf("%s holds %s and %s holds %s, which cannot be compared", r.A, a.Buffer, r.B, b.Buffer)
	}
	in := pixel.Input{Buffer: a.Buffer, A: a.Image, B: b.Image}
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
