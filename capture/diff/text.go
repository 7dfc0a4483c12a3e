package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rendercap/internal/jsonx"
	"rendercap/internal/words"
)

// textDetail is the most findings, objects, and changes of an object, that the text lists.
const textDetail = 5

// WriteJSON writes the report as docs/schema/diff.schema.json describes it.
func (r *Report) WriteJSON(w io.Writer) error {
	return jsonx.WriteIndented(w, r)
}

// WriteText writes a short account for people: the context, then the first frame that differs.
func (r *Report) WriteText(w io.Writer) error {
	var lines []string
	for _, text := range r.Context {
		lines = append(lines, "note: "+text)
	}
	for _, text := range r.Problems {
		if !strings.HasSuffix(r.Summary, text) {
			lines = append(lines, "problem: "+text)
		}
	}
	lines = append(lines, r.Summary)
	if r.Images != nil {
		lines = append(lines, r.imageLines()...)
	} else if f := r.first(); f != nil {
		lines = append(lines, f.details(r.Summary)...)
		if r.FramesCompared > 1 {
			lines = append(lines, r.tally())
		}
	}
	for i, line := range lines {
		lines[i] = words.Printable(line)
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

// details lists what the summary has not said.
func (f *Frame) details(summary string) (lines []string) {
	add := func(indent, text string) {
		if !strings.Contains(summary, text) {
			lines = append(lines, indent+text)
		}
	}
	for _, o := range head(f.Objects, textDetail) {
		add("  ", o.sentence())
		for i, c := range head(o.Changes, textDetail) {
			if i > 0 {
				add("    and ", c.sentence())
			}
		}
	}
	if more := max(0, len(f.Objects)-textDetail) + f.MoreObjects; more > 0 {
		add("  ", "and "+words.Grouped(more, "more object"))
	}
	findings, last := f.Findings, ""
	if n := len(findings) - 1; n >= 0 && findings[n].What == renumbered {
		findings, last = findings[:n], findings[n].sentence()
	}
	for _, c := range head(findings, textDetail) {
		add("  ", c.sentence())
	}
	if more := len(findings) - textDetail; more > 0 {
		add("  ", "and "+words.Grouped(more, "more finding"))
	}
	for i := range f.Buffers {
		add("  ", f.Buffers[i].sentence())
	}
	add("  ", last)
	return lines
}

func head[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// tally counts the frames by verdict, and names the worst.
func (r *Report) tally() string {
	different := 0
	for i := range r.Frames {
		if r.Frames[i].Verdict == Different {
			different++
		}
	}
	text := fmt.Sprintf("%s: %d different, %d within tolerance, %d identical",
		words.Grouped(r.FramesCompared, "frame"), different, len(r.Frames)-different, r.FramesCompared-len(r.Frames))
	if worst := r.worst(); worst != nil && worst != r.first() {
		text += fmt.Sprintf("; colour differs most at frame %d", worst.Frame)
	}
	return text
}

// listed joins the first few values.
func listed[T any](values []T) string {
	const most = 6
	var parts []string
	for _, v := range values[:min(most, len(values))] {
		parts = append(parts, fmt.Sprint(v))
	}
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(values)-most)
	}
	return strings.Join(parts, ", ")
}

// sentence says a finding with its cause and its pixels.
func (f *Finding) sentence() string {
	text := f.Text
	switch c := f.Cause; {
	case c == nil:
	case c.Delta < 0:
		text += ", by time or settings"
	case c.Op < 0:
		text += fmt.Sprintf(", by delta %d", c.Delta)
	default:
		text += fmt.Sprintf(", by delta %d, op %d", c.Delta, c.Op)
	}
	if f.Cause != nil && f.Cause.Side == "a" {
		text += " of A"
	}
	if f.Pixels > 0 {
		text += "; " + words.Grouped(f.Pixels, "pixel")
	}
	return text
}

func (o *Object) title() string {
	text := fmt.Sprintf("object %d", o.ID)
	if o.Name != "" {
		text += fmt.Sprintf(" (%.80s)", o.Name)
	}
	return text
}

// sentence says an object's chief change and its pixels.
func (o *Object) sentence() string {
	text := o.title()
	if len(o.Changes) == 0 {
		return text + " shows " + words.Grouped(o.Pixels, "changed pixel")
	}
	text += " " + o.Changes[0].sentence()
	if o.Pixels > 0 {
		text += "; " + words.Grouped(o.Pixels, "pixel")
	}
	if o.Inferred {
		text += ", by elimination"
	}
	if o.Followed != "" {
		text += ", with the automatic " + map[string]string{"camera": "framing", "output": "exposure"}[o.Followed] + " that followed"
	}
	return text
}

// root says an object's chief change at its source; it is empty if that is unknown.
func (o *Object) root() string {
	if len(o.Changes) == 0 {
		return ""
	}
	return o.Changes[0].Root
}

// chiefObject returns the first of the objects whose common cause has the most pixels, and those.
func (f *Frame) chiefObject() (chief *Object, pixels int) {
	sums := map[string]int{}
	for i := range f.Objects {
		if o := &f.Objects[i]; o.root() != "" {
			sums[o.root()] += o.Pixels
		}
	}
	for i := range f.Objects {
		if o := &f.Objects[i]; len(o.Changes) > 0 && (chief == nil || max(o.Pixels, sums[o.root()]) > pixels) {
			chief, pixels = o, max(o.Pixels, sums[o.root()])
		}
	}
	return chief, pixels
}

// harmless reports whether no image differs, and no change could make one.
func (f *Frame) harmless() bool {
	harms := func(c Finding) bool { return !c.Harmless }
	return len(f.Buffers) == 0 && len(f.Findings)+len(f.Objects) > 0 && !slices.ContainsFunc(f.Findings, harms) &&
		!slices.ContainsFunc(f.Objects, func(o Object) bool { return slices.ContainsFunc(o.Changes, harms) })
}

// sentence says a buffer's measures.
func (b *Buffer) sentence() string {
	text := fmt.Sprintf("%s: %s changed (%.3g%%)", b.Name, words.Grouped(b.Changed, "pixel"), 100*b.ChangedRatio)
	if b.Beyond != b.Changed {
		text += fmt.Sprintf(", %d beyond the threshold", b.Beyond)
	}
	if b.PSNR != nil {
		text += fmt.Sprintf(", mean %.3g, max %.3g, PSNR %.1f dB", b.Mean, b.Max, *b.PSNR)
	}
	if b.FLIP != nil {
		text += fmt.Sprintf(", FLIP %.4f", b.FLIP.Mean)
	}
	return text
}

// chief says what accounts for the most pixels; failing that, what has a cause or comes first.
func (f *Frame) chief() string {
	if i := slices.IndexFunc(f.Findings, func(c Finding) bool { return c.What == localChange }); i >= 0 {
		return f.Findings[i].sentence() // the other pixels are within tolerance
	}
	if text := f.shownChief(); text != "" {
		return text
	}
	var best *Finding
	for i := range f.Findings {
		if c := &f.Findings[i]; best == nil || c.Pixels > best.Pixels || best.Harmless && !c.Harmless {
			best = c
		}
	}
	if i := slices.IndexFunc(f.Findings, func(c Finding) bool { return c.What == "size" }); i >= 0 {
		best = &f.Findings[i]
	}
	if o, pixels := f.chiefObject(); o != nil {
		vague := best != nil && best.Pixels == 0 && best.What != "size" && (best.Harmless || best.Cause == nil && !o.Changes[0].Harmless)
		switch {
		case best != nil && pixels <= best.Pixels && !vague:
		case pixels > o.Pixels:
			return o.sentence() + "; " + words.Grouped(pixels, "pixel") + " with other objects"
		default:
			return o.sentence()
		}
	}
	if best != nil && best.What == "drift" && len(f.Objects) > 0 && f.Objects[0].Pixels > 0 {
		var on []string
		for i := range f.Objects {
			if f.Objects[i].Pixels > 0 {
				on = append(on, f.Objects[i].title())
			}
		}
		return best.sentence() + "; on " + listed(on)
	}
	if best == nil {
		return "the " + string(f.Layer) + " differ"
	}
	return best.sentence()
}

func (r *Report) summary() string {
	f := r.first()
	switch {
	case len(r.Problems) > 0 && (f == nil || f.Verdict != Different):
		return "different: " + r.Problems[0]
	case f == nil:
		return "identical: " + words.Grouped(r.FramesCompared, "frame")
	}
	text := fmt.Sprintf("first differs at frame %d: %s", f.Frame, f.chief())
	if f.harmless() {
		text += "; nothing visible changed"
	}
	if f.Unexplained > 0 {
		text += "; " + words.Grouped(f.Unexplained, "pixel") + " unexplained"
	}
	if f.Verdict == WithinTolerance {
		return "within tolerance; " + text
	}
	return text
}
