// Package serve is the renderer's side of the live protocol, which
// docs/protocol.md describes. The goroutine that calls [Stream] or [Peers] owns
// the renderer: it alone applies deltas, draws and answers.
package serve

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"rendercap/adapter"
	"rendercap/internal/job"
	"rendercap/internal/wire"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Options are what the user asks of a server.
type Options struct {
	job.LiveOptions
	// Viewer, if not nil, shows each frame and supplies the input in the engine's place.
	Viewer Viewer
}

// Viewer is a player's end of a run. It is called on the goroutine that serves.
type Viewer interface {
	adapter.InputSource
	// Present shows a frame, which is valid only during the call. An error ends the run.
	Present(*adapter.Result) error
}

// server is the state that outlives a peer.
type server struct {
	Options
	live       *job.Live // nil until a peer is admitted
	header     scenario.Header
	applied    int // deltas given to the scene, rejected ones too
	rejections int
	rate       frameRate
}

// peerError is a fault of the peer or its connection, which leaves the run sound.
type peerError struct {
	code string
	err  error
}

func (e *peerError) Error() string { return e.err.Error() }
func (e *peerError) Unwrap() error { return e.err }

// Stream serves one peer, which opens with a hello or with a scenario's header,
// and closes conn.
func Stream(ctx context.Context, conn wire.Conn, o Options) error {
	defer conn.Close() //nolint:errcheck // every write has been checked
	s := &server{Options: o}
	first, err := conn.Read(ctx)
	if errors.Is(err, io.EOF) {
		err = errors.New(`the input is empty; want a hello, or a header such as {"scenario": 1}`)
	}
	var g greeting
	if err == nil {
		g, err = readGreeting(first)
	}
	if err != nil {
		err = &peerError{wire.ErrorBadMessage, err}
	} else {
		err = s.serve(ctx, conn, g)
	}
	if err != nil && ctx.Err() != nil {
		err = job.ErrInterrupted
	}
	farewell(ctx, conn, err)
	return s.close(err)
}

// Peers serves the peers of l, one after another, on one scene. It ends well
// when ctx is done or the run has drawn its last frame.
func Peers(ctx context.Context, l *Listener, o Options) error {
	s := &server{Options: o}
	for s.live == nil || !s.live.Done() {
		conn, hello, err := l.Accept(ctx)
		if err == nil {
			err = s.serve(ctx, conn, greeting{Hello: hello})
			farewell(ctx, conn, err)
			_ = conn.Close() // the peer may be gone already
		}
		switch {
		case ctx.Err() != nil:
			return s.close(nil)
		case errors.As(err, new(*peerError)):
			slog.Warn("a peer was dropped", "cause", err)
		case err != nil:
			return s.close(err)
		}
	}
	return s.close(nil)
}

// serve admits a peer and runs its session.
func (s *server) serve(ctx context.Context, conn wire.Conn, g greeting) error {
	if err := s.admit(g); err != nil {
		return err
	}
	return newSession(s, conn, g).run(ctx)
}

func (s *server) close(cause error) error {
	if s.live == nil {
		return cause
	}
	return s.live.Close(cause)
}

// farewell tells the peer what ended its session, if it still listens.
func farewell(ctx context.Context, conn wire.Conn, cause error) {
	if cause == nil {
		return
	}
	code := wire.ErrorEnvironment
	if e, ok := errors.AsType[*peerError](cause); ok {
		code = e.code
	} else if errors.As(cause, new(*scene.GlyphMiss)) {
		code = wire.ErrorGlyphMiss
	}
	_ = send(ctx, conn, &wire.Error{Type: wire.TypeError, Code: code, Message: cause.Error(), Fatal: true})
}
