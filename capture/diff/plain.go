package diff

import (
	"fmt"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/internal/words"
)

// comparePlain compares two image files, as frame 0.
func comparePlain(r *Report, o *Options) error {
	files, err := pixel.LoadPair(r.A, r.B)
	if err != nil {
		return err
	}
	in := pixel.Input{Buffer: files.Buffer, A: files.A, B: files.B}
	e := newEvidence(0)
	if a, b := files.Sizes[0], files.Sizes[1]; a != b {
		e.sizesDiffer(a.X, a.Y, b.X, b.Y)
	}
	e.noteChannels(files)
	if in.A != nil {
		e.compareBuffer(o, in)
	}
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

// noteChannels says what float files do not share, and where the rest differs.
func (e *evidence) noteChannels(f *pixel.Files) {
	for i, side := range []string{"A", "B"} {
		if f.Only[i] != nil {
			e.find(LayerPixels, Different, "missing_channel", "only %s has %s", side, channels(f.Only[i]))
		}
		if f.Opaque[i] {
			e.context = append(e.context, fmt.Sprintf("%s has no alpha channel, so it is compared as opaque", side))
		}
	}
	if f.Differing != nil && f.Buffer == adapter.HDR {
		e.find(LayerPixels, Identical, "channels", "changed %s", channels(f.Differing))
	}
	if f.Overscan > 0 {
		e.find(LayerPixels, Identical, "overscan", "%s changed outside the display window", words.Grouped(f.Overscan, "pixel"))
	}
}

func channels(names []string) string {
	if len(names) == 1 {
		return "channel " + names[0]
	}
	return "channels " + strings.Join(names, ", ")
}

func (r *Report) plainSummary() string {
	f, text := r.first(), strings.ReplaceAll(string(r.Verdict), "_", " ")
	if f == nil {
		return text
	}
	joint := ": "
	for _, c := range f.Findings {
		text, joint = text+joint+c.Text, "; "
	}
	for _, b := range f.Buffers {
		text += "; " + b.sentence()
	}
	return text
}
