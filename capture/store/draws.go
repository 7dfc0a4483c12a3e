package store

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/jsonx"
)

// errNotFinite is for a record that JSON cannot hold.
var errNotFinite = errors.New("a number is not finite")

// record adds r with these draws as json.Marshal writes it, and a line end. It
// spells the draws out itself, since they are most of a large record. What
// follows the draws is still in s.text on return.
func (s *spool) record(r *capture.Record, draws iter.Seq[capture.Draw]) error {
	text, err := json.Marshal(r, layout.Encoding)
	// No string holds this, as its quotes would be escaped.
	const opening = `,"draws":[`
	before, after, ok := bytes.Cut(text, []byte(opening))
	if err != nil || !ok {
		return errNotFinite
	}
	s.text = append(append(s.text, before...), opening...)
	comma := ""
	for d := range draws {
		if s.text, ok = appendDraw(append(s.text, comma...), &d); !ok {
			return errNotFinite
		}
		comma = ","
		s.spill()
	}
	s.text = append(append(s.text, after...), '\n')
	return nil
}

// putRecord writes a frame's record r, which has no draws yet, with the checksums
// of itself and of the frame's other files.
func (w *Writer) putRecord(enc *encoder, r *capture.Record, draws []adapter.Draw) error {
	const blank = "--------"
	name := layout.RecordPath(r.FrameID)
	enc.checksums[name], r.Diagnostics.Checksums = blank, enc.checksums
	var fault error
	err := w.dir.put(name, func(file *os.File) error {
		sum := layout.NewChecksum()
		s := spool{text: enc.record[:0], to: io.MultiWriter(file, sum)}
		if fault = s.record(r, describeDraws(draws)); fault != nil {
			return fault
		}
		enc.record = s.text
		copy(s.text[bytes.LastIndex(s.text, []byte(blank)):], sum.EndRecord(s.text)) // checksums are the last key
		return s.flush()
	})
	if fault == nil {
		return err
	}
	r.Draws = slices.Collect(describeDraws(draws))
	return putRecords(w.dir, enc, r.FrameID, name, 1, func(int) *capture.Record { return r }) // names the fault
}

// appendDraw needs a Phase that has nothing to escape.
func appendDraw(b []byte, d *capture.Draw) (_ []byte, finite bool) {
	number := func(key string, n uint64) { b = strconv.AppendUint(append(b, key...), n, 10) }
	number(`{"id":`, d.ID)
	b = append(append(append(b, `,"phase":"`...), d.Phase...), '"')
	if d.ObjectID != 0 {
		number(`,"object_id":`, uint64(d.ObjectID))
	}
	number(`,"mesh":`, d.Mesh)
	number(`,"material":`, d.Material)
	number(`,"pipeline_key":`, uint64(d.PipelineKey))
	number(`,"stable_order":`, d.StableOrder)
	b, finite = jsonx.AppendFloats(append(b, `,"transform":`...), d.Transform[:])
	number(`,"range":{"start":`, uint64(d.Range.Start))
	number(`,"count":`, uint64(d.Range.Count))
	b = append(b, '}')
	if d.Particles != 0 {
		number(`,"particles":`, uint64(d.Particles))
	}
	return append(b, '}'), finite
}
