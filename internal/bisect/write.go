package bisect

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/adapter"
	"rendercap/internal/limit"
	"rendercap/scene/scenario"
)

// Save writes GOOD with the causes as a scenario that ends with the frame
// explained, and needs no flag and no other file. Without causes it does nothing.
func (r *Report) Save(path string) error {
	if r.found == nil {
		return nil
	}
	if sameFile(path, r.Good) || sameFile(path, r.Bad) {
		return fmt.Errorf("%s is one of the scenarios compared; write to another file", path)
	}
	var text bytes.Buffer
	if _, err := scenario.NewWriter(&text, header(r.found.settings, *r.Frame)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, s := range r.found.steps {
		if err := s.write(&text); err != nil {
			return fmt.Errorf("%s: a delta of frame %d: %w", path, s.frame, err)
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = text.WriteTo(file)
	if err = cmp.Or(err, file.Close()); err != nil {
		return &adapter.EnvironmentError{Err: err}
	}
	r.Output = path
	return nil
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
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
	if o.text == nil || o.file != "" {
		return scenario.EncodeOp(o.Op)
	}
	text := o.text.Clone()
	err := text.Compact()
	return text, err
}
