package diff

import (
	"fmt"

	"rendercap/adapter"
)

// Judge says which differences decide the verdict. The zero value is [JudgeAll].
type Judge string

// The judges.
const (
	// JudgeAll fails any difference beyond the tolerances.
	JudgeAll Judge = "all"
	// JudgePixels reports differences of the scene, the commands and the ids as within
	// tolerance. Other images, validation and damage still decide.
	JudgePixels Judge = "pixels"
)

func (j Judge) validate() error {
	if j == "" || j == JudgeAll || j == JudgePixels {
		return nil
	}
	return fmt.Errorf("unknown judge %q; want all or pixels", string(j))
}

// appearance is the part of a frame's evidence that [JudgePixels] goes by.
type appearance struct {
	// verdict is empty until something differs.
	verdict Verdict
	// seen is true if both sides have an image that shows colour.
	seen bool
	// passed is true once it has been judged good. What explaining then finds cannot fail the frame.
	passed bool
}

func (a *appearance) grade(v Verdict) {
	if v.rank() > a.verdict.rank() {
		a.verdict = v
	}
}

// weigh counts a finding, unless it is only of the scene or the commands.
func (a *appearance) weigh(layer Layer, v Verdict, what string) {
	switch {
	case what == localChange: // its buffer has the verdict, and may be the ids
	case layer == LayerPixels, layer == LayerValidation, what == "missing_frame", what == "unreadable":
		a.grade(v)
	}
}

// weighBuffer counts an image that differs, unless it is the ids.
func (a *appearance) weighBuffer(b *Buffer) {
	if b.Name != adapter.ID.String() {
		a.grade(b.Verdict)
	}
}

// see notes that both sides have a buffer.
func (a *appearance) see(b adapter.Buffer) { a.seen = a.seen || b == adapter.Color || b == adapter.HDR }

// judge gives a measured frame the verdict of the options' judge.
func (c *comparison) judge(e *evidence) {
	r := c.report
	if c.options.Judge != JudgePixels || e.looks.verdict == Different {
		return
	}
	if e.looks.passed = e.looks.seen; !e.looks.seen {
		r.Problems = addDistinct(r.Problems, []string{"there are no pixels to judge: both sides need a color or hdr image"})
	} else if e.verdict == Different {
		e.verdict = WithinTolerance
		r.note("pixels are the judge, so differences of the scene, the commands and the ids do not fail")
	}
}
