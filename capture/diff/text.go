package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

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
	if f := r.first(); f != nil {
		lines = append(lines, f.details(r.Summary)...)
		if r.FramesCompared > 1 {
			lines = append(lines, r.tally())
		}
	}
	for i, line := range lines {
		lines[i] = strings.Map(printable, line)
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

// printable keeps a name from a scene from steering a terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
		return unicode.ReplacementChar
	}
	return r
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
	for _, c := range head(f.Findings, textDetail) {
		add("  ", c.sentence())
	}
	if more := len(f.Findings) - textDetail; more > 0 {
		add("  ", "and "+words.Grouped(more, "more finding"))
	}
	for i := range f.Buffers {
		add("  ", f.Buffers[i].sentence())
	}
	return lines
}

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

// sentence says an object's chief change and its pixels.
func (o *Object) sentence() string {
	text := fmt.Sprintf("object %d", o.ID)
	if o.Name != "" {
		text += fmt.Sprintf(" (%.80s)", o.Name)
	}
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
	return text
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
	var best *Finding
	for i := range f.Findings {
		if c := &f.Findings[i]; best == nil || c.Pixels > best.Pixels {
			best = c
		}
	}
	if i := slices.IndexFunc(f.Findings, func(c Finding) bool { return c.What == "size" }); i >= 0 {
		best = &f.Findings[i]
	}
	if len(f.Objects) > 0 && len(f.Objects[0].Changes) > 0 {
		o := &f.Objects[0]
		if best == nil || o.Pixels > best.Pixels || best.Pixels == 0 && best.Cause == nil && best.What != "size" {
			return o.sentence()
		}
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
	if f.Unexplained > 0 {
		text += "; " + words.Grouped(f.Unexplained, "pixel") + " unexplained"
	}
	if f.Verdict == WithinTolerance {
		return "within tolerance; " + text
	}
	return text
}
