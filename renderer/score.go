package renderer

import (
	"bytes"
	"encoding/binary"
	"math"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
)

// scoring is what it takes to measure a frame against its reference.
type scoring struct {
	report func(frame int, rmse float64) // nil if it is not to be
	// borrowed is true if the plan has the HDR buffer only for that.
	borrowed bool
	// bare and covered are one sample's HDR without the front layers and with them; empty if there are none.
	bare, covered []byte
}

// prepareScore has the frame in s yield what its score needs. Bare is the sampler's last sample.
func (r *Renderer) prepareScore(s *slot, bare []byte) error {
	c, p := &s.scoring, &r.sampler.plan
	if c.report = r.options.Score; c.report == nil || len(s.plan.Posts) > 0 {
		return nil
	}
	c.borrowed = !s.plan.Buffers.Has(adapter.HDR)
	s.plan.Buffers |= adapter.Buffers(adapter.HDR)
	if c.bare = c.bare[:0]; len(p.Draws) == len(s.plan.Draws) {
		return nil
	}
	if s.reference.Scale > 1 { // the layers cover pixels of the frame's size
		*p = samplePlan(&s.plan)
		var err error
		if bare, err = r.drawSample(s); err != nil {
			return err
		}
	}
	c.bare, p.Draws, p.Batches = append(c.bare, bare...), s.plan.Draws, s.plan.Batches
	covered, err := r.drawSample(s)
	c.covered = append(c.covered[:0], covered...)
	return err
}

// meanOver returns the reference's mean over a pixel of the frame.
func (s *slot) meanOver(pixel int) (mean [3]float32) {
	scale, width := s.reference.Scale, s.plan.Width
	first := (pixel/width*width*scale + pixel%width) * scale
	for i := range scale * scale {
		for c, v := range s.reference.Mean[3*(first+i/scale*width*scale+i%scale):][:3] {
			mean[c] += v / float32(scale*scale)
		}
	}
	return mean
}

// score returns the error of the finished frame.
func (s *slot) score(hdr []byte) float64 {
	c, stride := &s.scoring, adapter.HDR.PixelBytes()
	if len(s.plan.Posts) > 0 { // hdr has their work, and the reference does not
		return math.NaN()
	}
	if c.borrowed {
		s.plan.Buffers &^= adapter.Buffers(adapter.HDR)
	}
	var sum float64
	pixels := 0
	for i := range s.plan.Width * s.plan.Height {
		at := stride * i
		if len(c.bare) > 0 && !bytes.Equal(c.bare[at:][:stride], c.covered[at:][:stride]) {
			continue
		}
		pixels++
		for channel, want := range s.meanOver(i) {
			d := float64(finite(half.ToFloat32(binary.LittleEndian.Uint16(hdr[at+2*channel:]))) - want)
			sum += d * d
		}
	}
	return math.Sqrt(sum / float64(3*pixels))
}
