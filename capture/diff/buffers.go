package diff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/flip"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/scene"
)

// compareImages compares the files of each buffer. Equal bytes are not decoded.
func (c *comparison) compareImages(e *evidence, a, b *record) error {
	var ids *[2]*capture.Image // decoded for the first buffer that differs
	for buffer := range adapter.BufferCount {
		if !e.bothName(buffer, a, b) {
			continue
		}
		x, errA := a.picture(buffer)
		y, errB := b.picture(buffer)
		for _, err := range []error{errA, errB} {
			if errors.Is(err, capture.ErrOutside) {
				return err
			}
		}
		claimA, claimB := a.artifacts[buffer].SHA256, b.artifacts[buffer].SHA256
		claimed := claimA != "" && claimB != ""
		same := errA == nil && errB == nil && bytes.Equal(x.data, y.data)
		var in pixel.Input
		if !same {
			in = pixel.Input{Buffer: buffer, A: e.decoded("A", buffer, x, errA), B: e.decoded("B", buffer, y, errB)}
			if in.A == nil || in.B == nil {
				continue
			}
			same = sameSize(in.A, in.B) && bytes.Equal(in.A.Pixels, in.B.Pixels) && bytes.Equal(in.A.Low, in.B.Low)
		}
		if same {
			if claimed && claimA != claimB {
				e.context = append(e.context, fmt.Sprintf("equal %s images have records that claim different hashes", buffer))
			}
			continue
		}
		if ids == nil {
			ids = &[2]*capture.Image{a.image(adapter.ID), b.image(adapter.ID)}
		}
		if sameSize(ids[0], in.A) && sameSize(ids[1], in.B) {
			in.IDsA, in.IDsB = ids[0], ids[1]
		}
		verdict := e.compareBuffer(&c.options, in)
		if claimed && claimA == claimB && verdict != Identical {
			side := "B"
			if in.B.SHA256() == claimB {
				side = "A"
			}
			e.altered = true
			e.find(LayerPixels, verdict, "altered", "the %s image in %s was altered: it does not have the hash in its record", buffer, side)
		}
	}
	return nil
}

// bothName reports whether both records name a buffer, and notes it if just one does.
func (e *evidence) bothName(buffer adapter.Buffer, a, b *record) bool {
	inA, inB := a.artifacts[buffer] != nil, b.artifacts[buffer] != nil
	lacking := a
	if inA {
		lacking = b
	}
	switch {
	case inA == inB:
	case buffer == adapter.Color:
		e.find(LayerPixels, Different, "missing_buffer", "%s has no color image", lacking.from.side)
	default:
		e.context = append(e.context, fmt.Sprintf("%s has no %s buffer, so that is not compared", lacking.from.side, buffer))
	}
	return inA && inB
}

// decoded returns the image of a file that was read with err, or notes why there is none.
func (e *evidence) decoded(side string, buffer adapter.Buffer, p *picture, err error) (img *capture.Image) {
	if err == nil {
		img, err = p.decode()
	}
	if err != nil {
		e.find(LayerPixels, Different, "unreadable", "the %s image in %s is unreadable: %v", buffer, side, err)
	}
	return img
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
	in.Limit = t.limit()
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
	e.addBuffer(&out, stats.Pairs, in.IDsA != nil)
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
	if buffer != adapter.ID {
		out.PSNR = new(stats.PSNR)
	}
	return out
}

func (e *evidence) addBuffer(b *Buffer, pairs []pixel.Pair, withIDs bool) {
	e.grade(LayerPixels, b.Verdict)
	e.buffers = append(e.buffers, *b)
	if e.pairs == nil {
		e.pairs, e.shown, e.noIDs = pairs, b.Name, !withIDs
	}
}

func measureFLIP(a, b *capture.Image) *FLIP {
	m := flip.Compare(a.Width, a.Height, a.Pixels, b.Pixels)
	return &FLIP{m.Mean, m.Max}
}
