package diff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/flip"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/internal/words"
	"rendercap/scene"
)

const noImages = "images (neither side has any)"

// idBuffers gives a frame's id buffers, which are decoded for the first image that differs.
type idBuffers func() (a, b *capture.Image)

// into gives in the id buffers, if both fit its images.
func (ids idBuffers) into(in pixel.Input) pixel.Input {
	if a, b := ids(); sameSize(a, in.A) && sameSize(b, in.B) {
		in.IDsA, in.IDsB = a, b
	}
	return in
}

// compareImages compares the files of each buffer that both records name.
func (c *comparison) compareImages(e *evidence, a, b *record, ids idBuffers) error {
	shared := 0
	for buffer := range adapter.BufferCount {
		if e.bothName(buffer, a, b) {
			shared++
			e.looks.see(buffer)
			if err := c.compareImage(e, buffer, a, b, ids); err != nil {
				return err
			}
		}
	}
	unknown := union(a.unknown, b.unknown)
	for _, name := range unknown {
		e.leftOut = append(e.leftOut, fmt.Sprintf("the %.40s buffer (unknown to this version)", name))
	}
	switch {
	case shared > 0, e.has("missing_buffer"):
	case len(e.onlyInA)+len(e.onlyInB)+len(unknown) > 0:
		e.find(LayerPixels, Different, "missing_buffer", "the sides have no buffer in common")
	default:
		e.leftOut = append(e.leftOut, noImages)
	}
	return nil
}

// compareImage holds each file of a buffer to its record, and then to the other.
func (c *comparison) compareImage(e *evidence, buffer adapter.Buffer, a, b *record, ids idBuffers) error {
	x, errA := a.picture(buffer)
	y, errB := b.picture(buffer)
	if err := outside(errA, errB); err != nil {
		return err
	}
	claimA, claimB := a.artifacts[buffer], b.artifacts[buffer]
	if errA == nil && errB == nil && bytes.Equal(x.data, y.data) {
		agree := claimA.SHA256 == claimB.SHA256 && claimA.Width == claimB.Width && claimA.Height == claimB.Height
		if agree && (buffer != adapter.ID || a.numbering == nil) && (claimA.sealed(x.data) || claimB.sealed(x.data)) {
			return nil
		}
		y.decoded, _ = x.decode() // a failure is met again below
	}
	in := pixel.Input{Buffer: buffer, A: e.verified(a, buffer, x, errA), B: e.verified(b, buffer, y, errB)}
	if buffer == adapter.ID {
		in.A = a.renumberIDs(in.A)
	}
	if in.A != nil && in.B != nil && !samePixels(in.A, in.B) {
		if e.pairs == nil { // this is the buffer that is explained
			in.Reach = reach(buffer, a.keys, b.keys)
		}
		e.compareBuffer(&c.options, ids.into(in))
	}
	return nil
}

// outside returns the first error that is of a path which may not be followed.
func outside(errs ...error) error {
	for _, err := range errs {
		if errors.Is(err, capture.ErrOutside) {
			return err
		}
	}
	return nil
}

// bothName reports whether both records name a buffer, and notes it if one should or just one does.
func (e *evidence) bothName(buffer adapter.Buffer, a, b *record) bool {
	inA, inB := a.artifacts[buffer] != nil, b.artifacts[buffer] != nil
	for _, r := range []*record{a, b} {
		promised := r.from.reader != nil && slices.Contains(r.from.reader.Run.Settings.Buffers, buffer.String())
		if r.artifacts[buffer] == nil && (promised || buffer == adapter.Color && inA != inB) {
			e.find(LayerPixels, Different, "missing_buffer", "%s has no %s image", r.from.side, buffer)
		}
	}
	if inA && !inB {
		e.onlyInA = append(e.onlyInA, buffer.String())
	} else if inB && !inA {
		e.onlyInB = append(e.onlyInB, buffer.String())
	}
	return inA && inB
}

// verified returns the image of a file that was read with err, or notes why there
// is none. It also notes an image that is not the one that its record describes.
func (e *evidence) verified(r *record, buffer adapter.Buffer, p *picture, err error) (img *capture.Image) {
	if err == nil {
		img, err = p.decode()
	}
	if err != nil {
		e.find(LayerPixels, Different, "unreadable", "the %s image in %s is unreadable: %v", buffer, r.from.side, err)
		return nil
	}
	if r.artifacts[buffer].sealed(p.data) {
		return img
	}
	if why := r.mismatch(p); why != "" {
		e.altered = true
		e.find(LayerPixels, Different, "altered", "the %s image in %s was altered: %s", buffer, r.from.side, why)
	}
	return img
}

func samePixels(a, b *capture.Image) bool {
	return sameSize(a, b) && slices.Equal(a.Floats, b.Floats) && bytes.Equal(a.Pixels, b.Pixels) && bytes.Equal(a.Low, b.Low)
}

func sameSize(a, b *capture.Image) bool {
	return a != nil && b != nil && a.Width == b.Width && a.Height == b.Height
}

func (t *Tolerance) limit() pixel.Limit {
	return pixel.Limit{Color: t.Color, Float: t.Float, Ratio: t.Ratio}
}

// compareBuffer measures and judges two decoded images.
func (e *evidence) compareBuffer(o *Options, in pixel.Input) Verdict {
	if !sameSize(in.A, in.B) {
		e.sizesDiffer(in.A.Width, in.A.Height, in.B.Width, in.B.Height)
		return Different
	}
	t := o.Tolerance
	judgeFLIP := t.FLIP > 0 && in.Buffer == adapter.Color
	if judgeFLIP && t.Color == 0 {
		t.Ratio = cmp.Or(t.Ratio, 1)
	}
	in.Limit, in.Local = t.limit(), o.Local
	if len(o.Objects) > 0 {
		in.Objects = make(map[scene.ObjectID]pixel.Limit, len(o.Objects))
		for id, own := range o.Objects {
			in.Objects[id] = own.limit()
		}
		if in.IDsA == nil {
			e.context = append(e.context, "tolerances by object need id buffers on both sides, so they are not used")
		}
	}
	stats := pixel.Compare(in)
	if stats.Changed == 0 {
		return Identical
	}
	out := describeBuffer(in.Buffer, in.A.Width, in.A.Height, &stats)
	if judgeFLIP && stats.Within {
		if out.FLIP = measureFLIP(in.A, in.B); out.FLIP.Mean > t.FLIP {
			out.Verdict = Different
		}
	}
	e.noteFaults(in.Buffer, stats.Faults)
	e.addBuffer(&out, &stats, in.IDsA != nil)
	return out.Verdict
}

func (e *evidence) sizesDiffer(widthA, heightA, widthB, heightB int) {
	if !e.has("size") {
		e.find(LayerPixels, Different, "size", "the images are %dx%d in A and %dx%d in B", widthA, heightA, widthB, heightB)
	}
}

func describeBuffer(buffer adapter.Buffer, width, height int, stats *pixel.Stats) Buffer {
	out := Buffer{
		Name: buffer.String(), Verdict: Different, Width: width, Height: height,
		Changed: stats.Changed, Beyond: stats.Beyond, ChangedRatio: float64(stats.Changed) / float64(width*height),
		Mean: stats.Mean, Max: stats.Max,
	}
	if stats.Within {
		out.Verdict = WithinTolerance
	}
	if buffer.Spec().Tolerance != adapter.ToleranceExact {
		out.PSNR = new(stats.PSNR)
	}
	return out
}

func (e *evidence) addBuffer(b *Buffer, stats *pixel.Stats, withIDs bool) {
	e.grade(LayerPixels, b.Verdict)
	e.looks.weighBuffer(b)
	e.buffers = append(e.buffers, *b)
	if e.pairs == nil {
		e.pairs, e.edges, e.shown, e.noIDs = stats.Pairs, stats.Edges, b.Name, !withIDs
	}
}

func measureFLIP(a, b *capture.Image) *FLIP {
	m := flip.Compare(a.Width, a.Height, a.Pixels, b.Pixels)
	return &FLIP{m.Mean, m.Max}
}

// localChange is the What of a change that [Options.Local] refuses.
const localChange = "local_change"

// noteFaults says why a buffer fails although few of its pixels differ, unless
// the frame is known to differ already.
func (e *evidence) noteFaults(buffer adapter.Buffer, faults []pixel.Fault) {
	if e.verdict == Different || faults == nil {
		return
	}
	e.faults = faults
	f := faults[0]
	text := fmt.Sprintf("a patch of %s changed in %s", words.Grouped(f.Strays, "pixel"), buffer)
	switch {
	case f.Area > 0:
		text = fmt.Sprintf("object %d changed in %s in %d of its %s", f.Object, buffer, f.Strays, words.Grouped(f.Area, "pixel"))
	case f.Object != 0:
		text = fmt.Sprintf("object %d changed in %s in a patch of %s", f.Object, buffer, words.Grouped(f.Strays, "pixel"))
	case f.Specks:
		text = fmt.Sprintf("specks of %s in all are on one side only in %s", words.Grouped(f.Strays, "pixel"), buffer)
	}
	text += fmt.Sprintf(", within %dx%d at (%d, %d)", f.Bounds.Dx(), f.Bounds.Dy(), f.Bounds.Min.X, f.Bounds.Min.Y)
	if len(faults) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(faults)-1)
	}
	e.find(LayerPixels, Different, localChange, "%s", text)
}

// leadWithFaults puts the objects that fail before those that merely show a driver's noise.
func (e *evidence) leadWithFaults(objects []Object) {
	place := map[scene.ObjectID]int{}
	for i, f := range slices.Backward(e.faults) {
		place[f.Object] = i - len(e.faults)
	}
	slices.SortStableFunc(objects, func(a, b Object) int { return place[a.ID] - place[b.ID] })
}
