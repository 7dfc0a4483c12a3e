package scenario

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
)

// stream splits its input into JSON values, and knows where each one begins.
// It holds one value at a time.
type stream struct {
	name    string
	in      *bufio.Reader
	dec     *jsontext.Decoder
	readErr error // from the last read of in

	unread       bytes.Buffer // what dec has fetched beyond the current value
	current      []byte       // the current value, with the space before it
	line, column int          // of current's start, from 0
}

func newStream(r io.Reader, name string) *stream {
	s := &stream{name: name, in: bufio.NewReaderSize(r, 64<<10)}
	// Decoding finds duplicate keys, and finding them is most of a scan's cost.
	s.dec = jsontext.NewDecoder(s, jsontext.AllowDuplicateNames(true))
	return s
}

// Read feeds the decoder, which asks only while its value is incomplete.
func (s *stream) Read(p []byte) (n int, _ error) {
	if err := limit.MessageBytes.Check(s.unread.Len()); err != nil {
		return 0, err
	}
	if s.dec.InputOffset() == 0 && s.unread.Len() == 0 {
		if s.readErr = s.skipBOM(); s.readErr != nil {
			return 0, s.readErr
		}
	}
	n, s.readErr = s.in.Read(p)
	s.unread.Write(p[:n])
	return n, s.readErr
}

func (s *stream) skipBOM() error {
	r, _, err := s.in.ReadRune()
	if err != nil || r == '\ufeff' {
		return err
	}
	return s.in.UnreadRune()
}

// next returns the next value, valid until the next call, or io.EOF.
func (s *stream) next() ([]byte, error) {
	if last := bytes.LastIndexByte(s.current, '\n'); last >= 0 {
		s.line += bytes.Count(s.current, []byte("\n"))
		s.column, s.current = 0, s.current[last+1:]
	}
	s.column += utf8.RuneCount(s.current)
	s.current = nil

	start := s.dec.InputOffset()
	_, err := s.dec.ReadValue()
	if err == nil {
		s.current = s.unread.Next(int(s.dec.InputOffset() - start))
		return s.current, nil
	}
	if e, ok := errors.AsType[*limit.Error](err); ok {
		return nil, s.place(explain(at("", e), s.unread.Bytes()))
	}
	if s.readErr != nil && !errors.Is(s.readErr, io.EOF) {
		return nil, fmt.Errorf("%s: %w", s.name, s.readErr)
	}
	if errors.As(err, new(*jsontext.SyntacticError)) {
		return nil, s.place(jsonx.Rescan(err, s.unread.Bytes(), s.dec.Options()))
	}
	return nil, err
}

// place turns a place in the current value into one in the file.
func (s *stream) place(err error) error {
	if e, ok := errors.AsType[*jsonx.Error](err); ok {
		if e.Line == 1 {
			e.Column += s.column
		}
		e.Line += s.line
	}
	return jsonx.In(s.name, err)
}
