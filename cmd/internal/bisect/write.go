package bisect

import (
	"bytes"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/internal/limit"
	"rendercap/internal/outfile"
	"rendercap/scene/scenario"
)

// savedStart matches a header with every key, on one line, and the first op of a
// delta as [step.write] lays it out. No recording or formatter has that layout.
var savedStart = regexp.MustCompile(`^\{"scenario":\d+,"size":\[\d+,\d+\],"frames":\d+,"fps":.*,"glyph_slots":\d+\}\n` +
	`(\{"frame":\d+,.*"ops":\[\]\}\n)*(\{"frame":\d+,.*"ops":\[\n  \{"|$)`)

// Kind is that of the files that [Report.Save] writes.
var Kind = outfile.Kind{Name: "a scenario that bisect wrote", Is: func(r *io.SectionReader) bool {
	return savedStart.Match(outfile.Head(r, 1<<16))
}}

// Save writes GOOD with the causes as a scenario that ends with the frame
// explained, and needs no flag and no other file. Without causes it does nothing.
func (r *Report) Save(path string) error {
	if r.found == nil {
		return nil
	}
	var text bytes.Buffer
	header := r.found.settings.Header()
	header.Frames = new(*r.Frame + 1)
	if _, err := scenario.NewWriter(&text, header); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, s := range r.found.steps {
		if err := s.write(&text); err != nil {
			return fmt.Errorf("%s: a delta of frame %d: %w", path, s.frame, err)
		}
	}
	if err := outfile.Write(path, func(w io.Writer) error { _, err := text.WriteTo(w); return err }); err != nil {
		return &adapter.EnvironmentError{Err: err}
	}
	r.Output = path
	return nil
}

// write writes a settled step, an op to a line. A rejection is declared, so
// that capture takes it for no fault.
func (s *step) write(b *bytes.Buffer) error {
	start := b.Len()
	fmt.Fprintf(b, `{"frame":%d,`, s.frame)
	if s.base != nil {
		fmt.Fprintf(b, `"base":%d,`, *s.base)
	}
	if s.outcome != nil {
		fmt.Fprintf(b, `"expect":%q,`, s.outcome.Code)
	}
	b.WriteString(`"ops":[`)
	for i, o := range s.ops {
		text, err := o.portable()
		if err != nil {
			return err
		}
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString("\n  ")
		b.Write(text)
	}
	b.WriteString("]}\n")
	return limit.MessageBytes.Check(b.Len() - start)
}

// portable returns the op as its author wrote it, unless it names a file.
func (o *op) portable() (jsontext.Value, error) {
	if o.text == nil || o.outlined || o.file != "" {
		return scenario.EncodeOp(o.Op)
	}
	text := o.text.Clone()
	err := text.Compact()
	return text, err
}
