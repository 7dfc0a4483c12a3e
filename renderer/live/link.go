package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/renderer/wire"
)

// Causes for the end of a link.
var (
	errLeft = errors.New("the client left")
	errHung = errors.New("the renderer does not answer")
)

// errLost is what a request gets when its link has ended.
var errLost = errors.New("the renderer is gone")

// finalError is a failure that another renderer would only repeat.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

func isFinal(err error) bool { return errors.As(err, new(finalError)) }

// link is one session with one renderer.
type link struct {
	conn    wire.Conn
	process *process // nil for a renderer that was dialled
	timeout time.Duration

	// life is done once the link takes no more requests; its cause says why.
	life    context.Context
	end     context.CancelCauseFunc
	drained chan struct{} // closed when the connection has no more to read
	replies chan reply
	input   atomic.Pointer[adapter.Input]
	writing sync.Mutex
	many    atomic.Bool // the request under way has many replies

	// The pointer since the last frame's reply, and since the last Client.Pointer.
	framed, polled pointerSum

	// The client's lock guards these.
	version uint64 // of the renderer's scene
	drew    bool
	mapping *mapping // nil until a frame is shared
}

// reply is a message that answers a request.
type reply struct {
	kind   wire.Type
	data   []byte
	pixels [][]byte      // the binary messages that followed it
	input  adapter.Input // as it stood when the message came

	pointer Pointer
}

func newLink(conn wire.Conn, p *process, timeout time.Duration) *link {
	l := &link{conn: conn, process: p, timeout: timeout, drained: make(chan struct{}), replies: make(chan reply, 1)}
	l.life, l.end = context.WithCancelCause(context.Background())
	go func() {
		defer close(l.drained)
		for {
			if err := l.receive(); err != nil {
				l.end(err)
				return
			}
		}
	}()
	return l
}

func (l *link) alive() bool { return l != nil && l.life.Err() == nil }

// latestInput gives nil for neutral, whether or not this renderer has sent any input.
func (l *link) latestInput() adapter.Input {
	if input := l.input.Load(); input != nil && len(*input) > 0 {
		return maps.Clone(*input)
	}
	return nil
}

// receive handles the renderer's next message.
func (l *link) receive() error {
	data, err := l.conn.Read(context.Background())
	if err != nil {
		return fmt.Errorf("reading from the renderer: %w", err)
	}
	var head struct {
		Type    wire.Type     `json:"type"`
		ID      int           `json:"id"`
		Actions adapter.Input `json:"actions"`
		Pixels  []wire.Image  `json:"pixels"`
		Slot    *int          `json:"slot"`
		Fatal   bool          `json:"fatal"`
		wire.Pointer
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return fmt.Errorf("the renderer sent a bad message: %w", err)
	}
	switch head.Type {
	case wire.TypeInput:
		if err := head.Actions.Check(); err != nil {
			return fmt.Errorf("the renderer sent bad input: %w", err)
		}
		l.input.Store(&head.Actions)
		l.framed.add(head.Pointer)
		l.polled.add(head.Pointer)
	case wire.TypePing:
		// Reading must go on while a long write is ahead of the pong.
		go l.write(fmt.Appendf(nil, `{"type":%q,"id":%d}`, wire.TypePong, head.ID))
	case wire.TypeWelcome, wire.TypeAck, wire.TypeReject, wire.TypeFrame, wire.TypeDescribe, wire.TypeStatus, wire.TypeShare, wire.TypeError:
		r := reply{kind: head.Type, data: bytes.Clone(data), input: l.latestInput()}
		if head.Fatal {
			l.end(r.failure())
			return nil
		}
		if head.Slot != nil { // its pixels are in the ring
			head.Pixels = nil
		}
		if r.pixels, err = l.readPixels(head.Pixels); err != nil {
			return fmt.Errorf("reading pixels from the renderer: %w", err)
		}
		if r.kind == wire.TypeFrame {
			r.pointer = l.framed.take()
		}
		l.hand(r)
	}
	return nil
}

// hand gives a reply to the request under way.
func (l *link) hand(r reply) {
	if l.many.Load() {
		select {
		case l.replies <- r:
		case <-l.life.Done():
		}
		return
	}
	select {
	case l.replies <- r:
	default:
		l.end(fmt.Errorf("the renderer sent a %s that answers nothing", r.kind))
	}
}

func (l *link) readPixels(images []wire.Image) (pixels [][]byte, _ error) {
	if err := checkImages(images); err != nil {
		return nil, err
	}
	for _, image := range images {
		data := make([]byte, image.Bytes)
		if err := l.conn.ReadBinary(context.Background(), data); err != nil {
			return nil, err
		}
		pixels = append(pixels, data)
	}
	return pixels, nil
}

// write sends a message. A failure is left for the reader or a timeout to
// report: the renderer's last message may explain it better.
func (l *link) write(message []byte) {
	l.writing.Lock()
	defer l.writing.Unlock()
	_ = l.conn.Write(context.Background(), message)
}

// exchange sends a request, unless it is nil, and waits for the next reply. If ctx ends first, the
// renderer's state is unknown, so the link ends too.
func (l *link) exchange(ctx context.Context, request []byte) (reply, error) {
	hung := time.NewTimer(l.timeout)
	defer hung.Stop()
	if request != nil {
		go l.write(request)
	}
	select {
	case r := <-l.replies:
		return r, nil
	case <-ctx.Done():
		l.end(errLeft)
		return reply{}, context.Cause(ctx)
	case <-hung.C:
		l.end(fmt.Errorf("%w within %v", errHung, l.timeout))
	case <-l.life.Done():
	}
	return reply{}, errLost
}

// ask is exchange for a request that has one kind of answer.
func (l *link) ask(ctx context.Context, request []byte, kind wire.Type, answer any) (reply, error) {
	r, err := l.exchange(ctx, request)
	if err != nil {
		return r, err
	}
	return r, l.decode(r, kind, answer)
}

// decode reads a reply of the given kind. An error message becomes an error, and
// anything else ends the link.
func (l *link) decode(r reply, kind wire.Type, answer any) error {
	if r.kind == wire.TypeError {
		return r.failure()
	}
	err := json.Unmarshal(r.data, answer)
	if r.kind != kind {
		err = fmt.Errorf("want the type %s", kind)
	}
	if err != nil {
		l.end(fmt.Errorf("the renderer sent a bad %s: %w", r.kind, err))
		return errLost
	}
	return nil
}

// failure converts an error message.
func (r reply) failure() error {
	var e wire.Error
	if err := json.Unmarshal(r.data, &e); err != nil {
		return fmt.Errorf("the renderer sent a bad error: %w", err)
	}
	err := fmt.Errorf("the renderer says: %s (%s)", e.Message, e.Code)
	switch e.Code {
	case wire.ErrorGlyphMiss:
		return finalError{fmt.Errorf("%w: %s", ErrGlyphMiss, e.Message)}
	case wire.ErrorClosed:
		return finalError{ErrClosed}
	case wire.ErrorUnauthorized, wire.ErrorIncompatible:
		return finalError{err}
	}
	return err
}

// finish releases a link that has ended, and reaps its process. It returns why
// the link ended, or nil if the client left and the renderer stopped cleanly.
func (l *link) finish() error {
	cause, grace := context.Cause(l.life), l.timeout
	left := errors.Is(cause, errLeft)
	if errors.Is(cause, errHung) {
		grace = 0
	}
	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if left {
		go l.write(fmt.Appendf(nil, `{"type":%q}`, wire.TypeBye))
		cause = nil
	}
	if left || isFinal(cause) { // it may have files to complete
		select {
		case <-l.drained:
		case <-patience.Done():
		}
	}
	l.conn.Close()
	if l.process == nil {
		return cause
	}
	return explainExit(l.process.reap(patience), cause)
}
