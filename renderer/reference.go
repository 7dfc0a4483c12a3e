package renderer

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
)

const referencePixelBytes = 4 * 4 // the mean's three channels, and the variance

// sampler draws references in an engine slot of its own.
type sampler struct {
	slot    int
	jitters []mgl32.Vec2
	plan    adapter.Plan
	asked   bool
}

// AskReference says whether the frames from now on have a Result.Reference
// whatever their AA, if Options.Reference gives it samples.
func (r *Renderer) AskReference(on bool) { r.sampler.asked = on }

// drawReference gives s its Reference, if it is to have one. It waits for every
// sample, because the next frame's deltas may release what this one draws.
func (r *Renderer) drawReference(s *slot, unseen bool) (err error) {
	s.messages, s.scoring.report = s.messages[:0], nil
	jitters, p, ref := r.sampler.jitters, &r.sampler.plan, &s.reference
	measured := !r.options.ReferenceOnRequest && !s.plan.Export && s.plan.AA == adapter.AATAA
	if wanted := s.plan.Temporal || !unseen && (measured || r.sampler.asked); !wanted || len(jitters) == 0 {
		return nil
	}
	scale := max(r.options.ReferenceScale, 1)
	*p = samplePlan(&s.plan)
	enlarge(p, scale)
	pixels := p.Width * p.Height
	*ref = adapter.Reference{Scale: scale, Mean: zeros(ref.Mean, 3*pixels), Variance: zeros(ref.Variance, pixels)}
	var hdr []byte
	for _, jitter := range jitters {
		p.Camera.Jitter, p.Camera.PreviousJitter = jitter, jitter
		if hdr, err = r.drawSample(s); err != nil {
			return err
		}
		accumulate(ref, hdr)
	}
	s.result.Reference = ref
	return r.prepareScore(s, hdr)
}

// drawSample draws the sampler's plan for the frame in s. The HDR buffer is valid until the next sample.
func (r *Renderer) drawSample(s *slot) (hdr []byte, err error) {
	if err := r.engine.Submit(r.sampler.slot, &r.sampler.plan); err != nil {
		return nil, err
	}
	frame, err := r.receive(r.sampler.slot, &r.sampler.plan)
	if err != nil {
		return nil, err
	}
	s.messages = append(s.messages, frame.Messages...)
	return frame.Pixels[adapter.HDR], nil
}

// samplePlan returns a plan of the frame's light alone, without AA, post shaders or front
// layers. It shares the frame's slices.
func samplePlan(frame *adapter.Plan) adapter.Plan {
	p := *frame
	p.AA, p.Export, p.Temporal, p.Buffers = adapter.AANone, false, false, adapter.Buffers(adapter.HDR)
	p.Posts, p.Resolve = nil, adapter.Pass{}
	front := slices.IndexFunc(p.Batches, func(b adapter.Batch) bool { return p.Draws[b.First].Phase == adapter.PhaseUI })
	if front >= 0 {
		p.Draws, p.Batches = p.Draws[:p.Batches[front].First], p.Batches[:front]
	}
	return p
}

// enlarge has p show the same view in scale times as many pixels each way.
func enlarge(p *adapter.Plan, scale int) {
	if scale == 1 {
		return
	}
	k := float32(scale)
	p.Width, p.Height, p.Aside = p.Width*scale, p.Height*scale, true
	p.Layers = slices.Clone(p.Layers)
	for i := range p.Layers {
		l := &p.Layers[i]
		l.Origin, l.Zoom = l.Origin.Mul(k), l.Zoom*k
		l.Min, l.Max = [2]int{l.Min[0] * scale, l.Min[1] * scale}, [2]int{l.Max[0] * scale, l.Max[1] * scale}
	}
}

// accumulate adds one sample, an HDR buffer, to ref. Welford's update needs no
// sums of squares, so float32 serves, and equal samples have no variance at all.
func accumulate(ref *adapter.Reference, hdr []byte) {
	ref.Samples++
	weight, stride := 1/float32(ref.Samples), adapter.HDR.PixelBytes()
	for i := range ref.Variance {
		mean, pixel := ref.Mean[3*i:][:3], hdr[stride*i:][:6]
		var spread float32
		for c := range mean {
			v := finite(half.ToFloat32(binary.LittleEndian.Uint16(pixel[2*c:])))
			step := v - mean[c]
			mean[c] += step * weight
			spread += step * (v - mean[c])
		}
		ref.Variance[i] += (spread/3 - ref.Variance[i]) * weight
	}
}

// finite returns v within the range of a half-float, or 0 for NaN.
func finite(v float32) float32 {
	switch {
	case v > half.Max:
		return half.Max
	case v >= -half.Max:
		return v
	case v < 0:
		return -half.Max
	}
	return 0
}

// boxJitters returns n offsets, in pixels, that cover a pixel evenly. They are
// Hammersley points, moved to the centres of n columns and n rows, so that
// their mean is the pixel's centre for any n.
func boxJitters(n int) []mgl32.Vec2 {
	columns := make([]uint, n)
	for i := range columns {
		columns[i] = uint(i)
	}
	slices.SortFunc(columns, func(a, b uint) int { return cmp.Compare(bits.Reverse(a), bits.Reverse(b)) })
	centre := func(i int) float32 { return (float32(i)+0.5)/float32(n) - 0.5 }
	jitters := make([]mgl32.Vec2, n)
	for row, column := range columns {
		jitters[row] = mgl32.Vec2{centre(int(column)), centre(row)}
	}
	return jitters
}

// zeros returns n zeros, in the memory of s if that is enough.
func zeros(s []float32, n int) []float32 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
