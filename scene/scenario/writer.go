package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"rendercap/internal/limit"
	"rendercap/scene"
)

// Writer writes a scenario as JSON Lines, with every asset inline.
type Writer struct {
	w       io.Writer
	frame   int
	derived uint64 // derived deltas written so far
	err     error  // the first from w, after which the stream is torn
}

// NewWriter writes the header to w. A Version of 0 means the current one.
func NewWriter(w io.Writer, h Header) (*Writer, error) {
	if h.Version == 0 {
		h.Version = Version
	}
	if f, ok := errors.AsType[*fault](h.check()); ok {
		return nil, fmt.Errorf("writing the header: %s: %w", f.pointer, f.cause)
	}
	out := &Writer{w: w}
	data, err := json.Marshal(&h)
	if err == nil {
		err = out.line(data)
	}
	if err != nil {
		return nil, fmt.Errorf("writing the header: %w", err)
	}
	return out, nil
}

// Write writes d as one line, to apply before frame is drawn. Frames must not
// decrease. A delta that cannot be encoded leaves the stream as it was.
//
// A derived delta is written as an ordinary one, which raises the version when
// it is read, so the Base of each later delta is raised to match.
func (w *Writer) Write(frame int, d *scene.Delta) error {
	if err := w.delta(frame, d); err != nil {
		return fmt.Errorf("writing delta %d: %w", d.Index, err)
	}
	w.frame = frame
	if d.Derived {
		w.derived++
	}
	return nil
}

func (w *Writer) delta(frame int, d *scene.Delta) error {
	if _, err := nextFrame(&frame, w.frame); err != nil {
		return fmt.Errorf("its frame: %w", err)
	}
	if d.Expect != "" {
		if err := oneOf("code", d.Expect, codes...); err != nil {
			return err
		}
	}
	head := wireDelta{Frame: &frame, Expect: d.Expect}
	if d.Base != nil {
		head.Base = new(*d.Base + w.derived)
	}
	data, err := json.Marshal(&head)
	if err != nil {
		return err
	}
	// The ops are spliced into their empty list, which spares parsing them again.
	if data, err = appendOps(bytes.TrimSuffix(data, []byte("]}")), d.Ops); err != nil {
		return err
	}
	return w.line(append(data, "]}"...))
}

func (w *Writer) line(data []byte) error {
	if w.err != nil {
		return w.err
	}
	if err := limit.MessageBytes.Check(len(data)); err != nil {
		return err
	}
	_, w.err = w.w.Write(append(data, '\n'))
	return w.err
}
