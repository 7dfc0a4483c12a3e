package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
)

// chunkBytes is how much a stream reads or writes at once.
const chunkBytes = 256 << 10

// NewStream returns a Conn that reads JSON values from r, whatever space lies
// between them, and writes them to w one to a line. A binary message is its raw
// bytes, after the line that announces it. Writing goes on after r has ended.
// Close closes r and w, if they are Closers.
func NewStream(r io.Reader, w io.Writer) Conn { return newStream(r, w, limit.MessageBytes) }

// A read or write on standard input or output cannot be interrupted. So each
// runs on a goroutine, with a buffer of the stream's own, and can be abandoned.
type stream struct {
	r      io.Reader
	w      io.Writer
	closed chan struct{}
	once   sync.Once

	pipe      *io.PipeReader
	in        source
	dec       *jsontext.Decoder
	messages  int
	afterJSON bool // dec may hold bytes that follow its last value
	readErr   error

	out      []byte
	writeErr error
}

func newStream(r io.Reader, w io.Writer, size limit.Limit) *stream {
	pipe, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, r)
		feed.CloseWithError(err)
	}()
	return &stream{
		r: r, w: w, closed: make(chan struct{}), pipe: pipe,
		in:  source{rest: bufio.NewReaderSize(pipe, chunkBytes), size: size},
		dec: new(jsontext.Decoder),
	}
}

// source feeds the decoder, which asks only while its value is incomplete.
type source struct {
	ahead []byte // taken back from the decoder
	rest  *bufio.Reader
	size  limit.Limit
	held  int // bytes of the current message so far
}

func (s *source) Read(p []byte) (n int, err error) {
	if err := s.size.Check(s.held); err != nil {
		return 0, &FramingError{err}
	}
	if len(s.ahead) > 0 {
		n = copy(p, s.ahead)
		s.ahead = s.ahead[n:]
	} else {
		n, err = s.rest.Read(p)
	}
	s.held += n
	return n, err
}

// reading runs read, which ctx may cut short, unless an earlier one has failed.
func (s *stream) reading(ctx context.Context, read func() error) error {
	if s.readErr != nil {
		return s.readErr
	}
	stop := context.AfterFunc(ctx, func() { s.pipe.CloseWithError(nil) })
	s.readErr = read()
	if !stop() {
		s.readErr = ctx.Err()
	}
	return s.readErr
}

func (s *stream) Read(ctx context.Context) (message []byte, err error) {
	if err := s.reading(ctx, func() error { message, err = s.value(); return err }); err != nil {
		return nil, err
	}
	return message, nil
}

func (s *stream) value() ([]byte, error) {
	if s.messages++; s.messages == 1 {
		if first, _, err := s.in.rest.ReadRune(); err != nil {
			return nil, err
		} else if first != '\ufeff' {
			s.in.rest.UnreadRune() //nolint:errcheck // cannot fail after ReadRune
		}
	}
	if !s.afterJSON {
		// These faults spoil one message and not the framing. Decoding finds them.
		s.dec.Reset(&s.in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		s.afterJSON = true
	}
	s.in.held = len(s.dec.UnreadBuffer())
	value, err := s.dec.ReadValue()
	if errors.As(err, new(*jsontext.SyntacticError)) {
		err = jsonx.Rescan(err, bytes.TrimLeft(s.dec.UnreadBuffer(), " \t\r\n"), s.dec.Options())
	} else if e, ok := errors.AsType[*FramingError](err); ok {
		err = e.Err
	} else if err != nil {
		return nil, err
	} else if err = s.in.size.Check(len(value)); err == nil {
		return value, nil
	}
	return nil, &FramingError{fmt.Errorf("message %d: %w", s.messages, err)}
}

func (s *stream) ReadBinary(ctx context.Context, data []byte) error {
	return s.reading(ctx, func() error {
		if s.afterJSON {
			s.in.ahead = append(bytes.Clone(s.dec.UnreadBuffer()), s.in.ahead...)
			s.afterJSON = false
			var end [1]byte
			if err := s.in.fill(end[:]); err != nil {
				return err
			}
			if end[0] != '\n' {
				return &FramingError{fmt.Errorf("message %d: want a line feed before the binary data, got %q", s.messages, end[0])}
			}
		}
		return s.in.fill(data)
	})
}

// fill reads announced bytes, to which the size limit does not apply.
func (s *source) fill(data []byte) error {
	n := copy(data, s.ahead)
	s.ahead = s.ahead[n:]
	_, err := io.ReadFull(s.rest, data[n:])
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (s *stream) Write(ctx context.Context, message []byte) error {
	return s.write(ctx, bytes.TrimRight(message, "\n"), "\n")
}

func (s *stream) WriteBinary(ctx context.Context, data []byte) error {
	return s.write(ctx, data, "")
}

func (s *stream) write(ctx context.Context, data []byte, end string) error {
	for last := false; !last && s.writeErr == nil; {
		n := min(len(data), chunkBytes)
		s.out, data = append(s.out[:0], data[:n]...), data[n:]
		if last = len(data) == 0; last {
			s.out = append(s.out, end...)
		}
		s.writeErr = s.flush(ctx)
	}
	return s.writeErr
}

func (s *stream) flush(ctx context.Context) error {
	select {
	case <-s.closed:
		return net.ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	default:
	}
	done := make(chan error, 1)
	go func() {
		_, err := s.w.Write(s.out)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-s.closed:
		return net.ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *stream) Close() (err error) {
	s.once.Do(func() {
		close(s.closed)
		s.pipe.CloseWithError(nil)
		if w, ok := s.w.(io.Closer); ok {
			err = w.Close()
		}
		if r, ok := s.r.(io.Closer); ok {
			r.Close() // only read, and may be w
		}
	})
	return err
}
