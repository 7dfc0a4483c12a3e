// Package serve is the renderer's side of the live protocol, which
// docs/protocol.md describes. The goroutine that calls [Stream] or [Peers] owns
// the renderer: it alone applies deltas, draws and answers.
package serve

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"rendercap/capture/store"
	"rendercap/cmd/internal/job"
	"rendercap/renderer/wire"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// Options are what the user asks of a server.
type Options struct {
	job.Options
	// Viewer, if not nil, shows each frame and supplies the input in the engine's place.
	Viewer Viewer
	// AllowShaders lets a peer send shaders.
	AllowShaders bool
}

// server is the state that outlives a peer.
type server struct {
	Options
	live       *job.Run // nil until a peer is admitted
	header     scenario.Header
	applied    int // deltas given to the scene, rejected ones too
	rejections int
	rate       frameRate
	connected  bool

	tick      <-chan time.Time // when to attend to the viewer; nil without one
	viewerErr error            // why the viewer ended the run
	stop      context.CancelCauseFunc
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
	defer conn.Close()
	s, ctx := newServer(ctx, o)
	defer s.stop(nil)
	var first []byte
	err := s.await(func() (err error) {
		first, err = conn.Read(ctx)
		return err
	})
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
		err = store.ErrInterrupted
	}
	s.farewell(ctx, conn, err)
	return s.close(err)
}

// Peers serves the peers of l, one after another, on one scene. It ends well
// when ctx is done or the run has drawn its last frame.
func Peers(ctx context.Context, l *Listener, o Options) error {
	s, ctx := newServer(ctx, o)
	defer s.stop(nil)
	for s.live == nil || !s.live.Done() {
		var conn wire.Conn
		var g greeting
		err := s.await(func() (err error) {
			conn, g.Hello, err = l.Accept(ctx)
			return err
		})
		if err == nil {
			err = s.serve(ctx, conn, g)
		}
		if conn != nil {
			s.farewell(ctx, conn, err)
			_ = conn.Close() // the peer may be gone already
		}
		switch {
		case ctx.Err() != nil: // which a viewer's end brings too
			return s.close(nil)
		case errors.As(err, new(*peerError)):
			slog.Warn("a peer was dropped: " + err.Error())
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
	s.connected = true
	defer func() { s.connected = false }()
	return newSession(s, conn, g).run(ctx)
}

// close ends the run. What ended the viewer comes before the cause, which follows from it.
func (s *server) close(cause error) error {
	if cause = cmp.Or(s.viewerErr, cause); errors.Is(cause, ErrViewerClosed) {
		cause = nil
	}
	if s.live == nil {
		return cause
	}
	return s.live.Close(cause)
}

// farewell tells the peer what ended its session, if it still listens.
func (s *server) farewell(ctx context.Context, conn wire.Conn, cause error) {
	if s.viewerErr != nil { // ctx has ended with it
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		cause = s.viewerErr
	}
	if cause == nil {
		return
	}
	code := wire.ErrorEnvironment
	if e, ok := errors.AsType[*peerError](cause); ok {
		code = e.code
	} else if errors.As(cause, new(*scene.GlyphMiss)) {
		code = wire.ErrorGlyphMiss
	} else if errors.Is(cause, ErrViewerClosed) {
		code = wire.ErrorClosed
	}
	_ = send(ctx, conn, &wire.Error{Type: wire.TypeError, Code: code, Message: cause.Error(), Fatal: true})
}
