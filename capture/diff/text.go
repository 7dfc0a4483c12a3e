package diff

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/words"
)

// textDetail is the most findings, objects, and changes of an object, that the text lists.
const textDetail = 5

// WriteJSON writes the report as docs/schema/diff.schema.json describes it.
func (r *Report) WriteJSON(w io.Writer) error {
	data, err := json.Marshal(r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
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
