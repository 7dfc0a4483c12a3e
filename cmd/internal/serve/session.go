package serve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/platform"
	"rendercap/renderer/wire"
	"rendercap/scene/scenario"
)

// session is the conversation with one peer.
type session struct {
	*server
	greeting
	conn    wire.Conn
	decoder *scenario.Decoder
	deltas  int // received, unreadable ones too
	warned  int // of the decoder's warnings

	input   wire.Input // as last sent
	pace    *pace      // nil in lockstep
	request *request   // waits for the next free-running frame

	sharing  *sharing        // nil without a ring
	unshared error           // why the last ring ended, if the peer ended it
	talking  context.Context // ends with the peer's messages

	ping     int // the id of the last
	pingSent time.Time
	latency  *float64 // milliseconds
}

func newSession(s *server, conn wire.Conn, g greeting) *session {
	files := scenario.Options{Files: noFiles{}}
	if root := s.Settings.AssetRoot; root != nil && *root != "" {
		files = scenario.Options{Dir: *root, AssetRoot: *root}
		if s.Record != "" {
			files.Via.Reads = &assetfs.Reads{KeepOrigins: true}
		}
	}
	files.NoShaders = !s.AllowShaders
	return &session{server: s, greeting: g, conn: conn, decoder: scenario.NewDecoder(files)}
}

// received is a message, or the error that ended the peer's stream.
type received struct {
	data []byte
	at   time.Time
	err  error
}

// receive reads one message ahead of inbox and no more, so a fast sender waits.
func (s *session) receive(ctx context.Context, inbox chan<- received, left <-chan struct{}, silent context.CancelCauseFunc) {
	for {
		data, err := s.conn.Read(ctx)
		if err != nil {
			silent(errors.New("the peer has left, and holds every slot"))
		}
		select {
		case inbox <- received{bytes.Clone(data), platform.Now(), err}:
		case <-left:
			return
		}
		if err != nil {
			return
		}
	}
}

// run serves the peer until it leaves, or the run has drawn its last frame. The
// caller then closes the connection, which ends the reading.
func (s *session) run(ctx context.Context) (err error) {
	defer func() { err = cmp.Or(s.unshare(), err) }()
	if err := s.send(ctx, s.welcome(s.greeting)); err != nil {
		return err
	}
	if !s.scripted {
		if err := s.sendPing(ctx); err != nil {
			return err
		}
	}
	inbox, left := make(chan received), make(chan struct{})
	defer close(left)
	talking, silent := context.WithCancelCause(ctx)
	defer silent(nil)
	s.talking = talking
	go s.receive(ctx, inbox, left, silent)

	var due <-chan time.Time
	if s.Mode == wire.Free {
		s.pace = newPace(s.live.Renderer.Options().FPS)
		due = s.pace.timer.C
	}
	for !s.live.Done() {
		var err error
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-s.tick:
			err = s.attend()
		case <-s.ringEnded():
			err = s.unshare()
		case <-due:
			err = s.drawDue(ctx)
		case m := <-inbox:
			err = s.handle(ctx, m)
		}
		if errors.Is(err, errLeft) {
			return s.finish(ctx)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// errLeft says that the peer has sent its last message.
var errLeft = errors.New("the peer has left")

// finish draws the frames that a peer who has left is still owed.
func (s *session) finish(ctx context.Context) error {
	if !s.scripted {
		return s.awaitRequest(ctx)
	}
	return s.drawUntil(ctx, max(s.live.Frames, s.live.Renderer.NextFrame()+1))
}

// envelope is a message split into its type and its other keys.
type envelope struct {
	Type wire.Type      `json:"type"`
	Rest jsontext.Value `json:",embed"`
}

func (s *session) handle(ctx context.Context, m received) error {
	switch {
	case errors.Is(m.err, io.EOF):
		return errLeft
	case m.err != nil:
		return &peerError{wire.ErrorBadMessage, m.err}
	case s.scripted || !bytes.Contains(m.data, []byte(`"type"`)):
		return s.delta(ctx, m.data, false) // parsed once
	}
	var e envelope
	if err := jsonx.Unmarshal(m.data, &e); err != nil {
		return s.refuse(ctx, err)
	}
	if e.Rest == nil {
		e.Rest = jsontext.Value("{}")
	}
	switch e.Type {
	case "":
		return s.delta(ctx, m.data, false)
	case wire.TypeSnapshot:
		return s.delta(ctx, e.Rest, true)
	case wire.TypeFrame:
		return s.frame(ctx, m.data)
	case wire.TypeDescribe:
		return s.describe(ctx)
	case wire.TypeShare:
		return s.share(ctx, m.data)
	case wire.TypeStatus:
		return s.status(ctx)
	case wire.TypePong:
		return s.pong(ctx, m)
	case wire.TypeBye:
		return errLeft
	case wire.TypeHello:
		return s.refuse(ctx, errors.New("the session has had its hello"))
	}
	return s.refuse(ctx, fmt.Errorf("unknown type %.40q; want snapshot, frame, share, describe, status, pong or bye, or none for a delta", e.Type))
}

// refuse answers a message that cannot be served. The session goes on.
func (s *session) refuse(ctx context.Context, cause error) error {
	return s.send(ctx, &wire.Error{Type: wire.TypeError, Code: wire.ErrorBadMessage, Message: cause.Error()})
}

func (s *session) send(ctx context.Context, message any) error {
	return s.await(func() error { return send(ctx, s.conn, message) })
}

// send writes one of package wire's messages.
func send(ctx context.Context, conn wire.Conn, message any) error {
	// An error's text may quote a peer's bytes.
	data, err := json.Marshal(message, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return writeError(conn.Write(ctx, data))
}

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return &peerError{wire.ErrorBadMessage, fmt.Errorf("cannot answer the peer: %w", err)}
}
