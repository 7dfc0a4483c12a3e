package diff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/diff/internal/program"
	"rendercap/internal/jsonx"
)

// comparePrograms compares what another program submitted in two frames.
func (e *evidence) comparePrograms(a, b jsondiff.Object) {
	x, y := a["program"], b["program"]
	if x == nil || y == nil {
		if len(x)+len(y) > 0 {
			e.leftOut = append(e.leftOut, "a program's commands (one side has none)")
		}
		return
	}
	e.ofProgram = true
	if bytes.Equal(x, y) {
		return
	}
	var p, q capture.Program
	for i, err := range []error{jsonx.Decode(x, &p), jsonx.Decode(y, &q)} {
		if err != nil {
			e.find(LayerCommands, Different, "unreadable", "the commands in %c are unreadable: %v", "AB"[i], err)
			return
		}
	}
	if p.Format != q.Format {
		e.find(LayerCommands, Different, "format", "the swapchain's format changed from %s to %s", p.Format, q.Format)
	}
	for _, c := range program.Compare(&p, &q) {
		text := c.Commands[0] + " " + c.Text
		if len(c.Commands) > 1 {
			text += "; likewise " + listed(c.Commands[1:])
		}
		e.find(LayerCommands, Different, c.What, "%s", text).Harmless = c.Harmless()
	}
	if text := setChange(p.Unseen, q.Unseen); text != "" {
		e.context = append(e.context, "what the records cannot show differs: "+text)
	}
}

// clockFlags says how the flags differ that decide which moment of a program a frame shows; it is empty if none does.
func (c *comparison) clockFlags() string {
	if c.a.reader == nil || c.b.reader == nil {
		return ""
	}
	a, b := &c.a.reader.Run.Settings, &c.b.reader.Run.Settings
	var parts []string
	if a.Skip != b.Skip {
		parts = append(parts, fmt.Sprintf("--skip is %d in A and %d in B", a.Skip, b.Skip))
	}
	switch {
	case a.FixedClock && !b.FixedClock:
		parts = append(parts, "only A has --fixed-clock")
	case b.FixedClock && !a.FixedClock:
		parts = append(parts, "only B has --fixed-clock")
	case a.FixedClock && a.FPS != b.FPS:
		parts = append(parts, fmt.Sprintf("--fps is %g in A and %g in B", a.FPS, b.FPS))
	}
	return strings.Join(parts, ", and ")
}

// explainClock says why a program's time differs, ahead of the draws, which may only have followed it.
func (c *comparison) explainClock(e *evidence) {
	i := slices.IndexFunc(e.findings, func(f clue) bool { return f.What == "time" })
	if flags := c.clockFlags(); i >= 0 && flags != "" {
		time := e.findings[i]
		time.Text += ", since " + flags
		e.findings = slices.Insert(slices.Delete(e.findings, i, i+1), 0, time)
	}
}

// explainProgram finishes a frame of another program. Nothing says which draw
// made a pixel, so none is laid to one. It returns how many no change may explain.
func (x *explainer) explainProgram(e *evidence) (unexplained int) {
	x.explainClock(e)
	if e.pairs == nil || e.altered {
		return changed(e.pairs)
	}
	if e.harmless(nil) {
		causes := "the contents of a buffer or an image, a clear or a copy, or an earlier frame"
		if flags := x.clockFlags(); flags != "" {
			causes = "that " + flags + ", or " + causes
		}
		if len(x.platform) > 0 {
			causes = "the changed " + strings.Join(x.platform, ", ") + ", or " + causes
		}
		e.find(LayerPixels, Identical, "unrecorded", "equal draws gave different pixels; the cause is not in the record, and may be %s", causes).Pixels = changed(e.pairs)
	}
	return 0
}
