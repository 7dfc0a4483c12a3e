package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/coder/websocket"

	"rendercap/internal/limit"
)

const (
	// stallTimeout is how long a peer may take over one chunk of a message that
	// has begun, in either direction. Between messages it may be silent for ever.
	stallTimeout = 10 * time.Second
	// closeTimeout is how long Close waits for the peer to answer.
	closeTimeout = time.Second
	// keptBytes is the largest read buffer that outlives its message.
	keptBytes = 4 << 20
)

// ErrStalled reports a peer that stopped sending or receiving in mid-message.
var ErrStalled = errors.New("the peer stalled in the middle of a message")

// Socket is a Conn over WebSocket. JSON travels in text messages.
type Socket struct {
	// Size bounds a JSON message, and Stall the wait for each part of a message
	// that has begun; 0 is no bound. They may be changed while no call is running.
	Size  limit.Limit
	Stall time.Duration

	ws *websocket.Conn
	in bytes.Buffer
}

// NewSocket takes ws over.
func NewSocket(ws *websocket.Conn) *Socket {
	ws.SetReadLimit(-1) // Read has its own, after which the peer can be told the cause
	return &Socket{Size: limit.MessageBytes, Stall: stallTimeout, ws: ws}
}

// Dial connects to a renderer at a ws:// URL. ctx bounds only the connecting.
// A renderer that pushes back has not stalled, so only their contexts bound the calls.
func Dial(ctx context.Context, url string) (Conn, error) {
	ws, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // the library owns the body
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", url, err)
	}
	s := NewSocket(ws)
	s.Stall = 0
	return s, nil
}

// watched runs move, and cancels its context if Stall passes without a call of progress.
func (s *Socket) watched(ctx context.Context, move func(ctx context.Context, progress func()) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var timer *time.Timer
	err := move(ctx, func() {
		if timer != nil {
			timer.Reset(s.Stall)
		} else if s.Stall > 0 {
			timer = time.AfterFunc(s.Stall, func() { cancel(ErrStalled) })
		}
	})
	if timer != nil {
		timer.Stop()
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// receive reads a message of one kind into w, and stops once it is past size.
func (s *Socket) receive(ctx context.Context, want websocket.MessageType, w *bytes.Buffer, size limit.Limit) error {
	return s.watched(ctx, func(ctx context.Context, progress func()) error {
		kind, r, err := s.ws.Reader(ctx)
		if code := websocket.CloseStatus(err); code == websocket.StatusNormalClosure ||
			code == websocket.StatusGoingAway || code == websocket.StatusNoStatusRcvd {
			return io.EOF
		}
		if err != nil {
			return hungUp(err)
		}
		if kind != want {
			names := map[websocket.MessageType]string{websocket.MessageText: "text", websocket.MessageBinary: "binary"}
			return &FramingError{fmt.Errorf("want a %s message, got a %s one", names[want], names[kind])}
		}
		for {
			progress()
			if w.Available() == 0 && int64(w.Len()) < size.Max {
				w.Grow(bytes.MinRead)
			}
			room := w.AvailableBuffer()
			if cap(room) == 0 {
				room = make([]byte, 1) // to see the end of a message that fills w
			}
			n, err := r.Read(room[:min(cap(room), chunkBytes)])
			if err := size.Check(w.Len() + n); err != nil {
				return &FramingError{err}
			}
			w.Write(room[:n])
			if err == io.EOF { // a wrapped EOF is a hang-up
				return nil
			}
			if err != nil {
				return hungUp(err)
			}
		}
	})
}

// hungUp keeps the end of the TCP stream from passing for a clean end.
func hungUp(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the peer hung up: %w", io.ErrUnexpectedEOF)
	}
	return err
}

// Read implements [Conn].
func (s *Socket) Read(ctx context.Context) ([]byte, error) {
	if s.in.Reset(); s.in.Cap() > keptBytes {
		s.in = bytes.Buffer{}
	}
	if err := s.receive(ctx, websocket.MessageText, &s.in, s.Size); err != nil {
		return nil, err
	}
	return s.in.Bytes(), nil
}

// ReadBinary implements [Conn].
func (s *Socket) ReadBinary(ctx context.Context, data []byte) error {
	w := bytes.NewBuffer(data[:0:len(data)])
	err := s.receive(ctx, websocket.MessageBinary, w, limit.Limit{Name: "the bytes announced", Max: int64(len(data))})
	if err == nil && w.Len() < len(data) {
		return &FramingError{fmt.Errorf("got %d bytes of the %d announced", w.Len(), len(data))}
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Write implements [Conn].
func (s *Socket) Write(ctx context.Context, message []byte) error {
	return s.send(ctx, websocket.MessageText, message)
}

// WriteBinary implements [Conn].
func (s *Socket) WriteBinary(ctx context.Context, data []byte) error {
	return s.send(ctx, websocket.MessageBinary, data)
}

func (s *Socket) send(ctx context.Context, kind websocket.MessageType, data []byte) error {
	return s.watched(ctx, func(ctx context.Context, progress func()) error {
		progress()
		if len(data) <= chunkBytes {
			return s.ws.Write(ctx, kind, data)
		}
		w, err := s.ws.Writer(ctx, kind)
		if err != nil {
			return err
		}
		for chunk := range slices.Chunk(data, chunkBytes) {
			if _, err := w.Write(chunk); err != nil {
				// The open message would hold up every later write.
				s.ws.CloseNow() //nolint:errcheck // err is the cause
				return err
			}
			progress()
		}
		return w.Close()
	})
}

// Close implements [Conn]. It says goodbye, and leaves a peer that is slow to
// answer to the library, which gives up on it by itself.
func (s *Socket) Close() error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.ws.Close(websocket.StatusNormalClosure, "") // closed either way
	}()
	select {
	case <-done:
	case <-time.After(closeTimeout):
	}
	return nil
}
