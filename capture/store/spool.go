package store

import "io"

// spoolBytes is how much text a spool gathers before it writes.
const spoolBytes = 256 << 10

// spool gathers text and writes it in pieces, so that a record or a line of the
// log takes no memory in proportion to the scene. Without a writer it keeps all.
type spool struct {
	text []byte
	to   io.Writer
	err  error // the first from to
}

// spill writes the text if there is enough.
func (s *spool) spill() {
	if s.to != nil && len(s.text) >= spoolBytes {
		_ = s.flush() // the last flush returns it too
	}
}

func (s *spool) flush() error {
	if s.err == nil {
		_, s.err = s.to.Write(s.text)
	}
	s.text = s.text[:0]
	return s.err
}
