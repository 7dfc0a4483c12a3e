package serve

import (
	"context"
	"errors"
	"time"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
)

// Viewer is a player's end of a run. It is called on the goroutine that serves.
// An error from it ends the run, and [ErrViewerClosed] ends it well.
type Viewer interface {
	adapter.InputSource
	// Present shows a frame of run, which is valid until the next is drawn.
	Present(run *job.Run, frame *adapter.Result) error
	// Attend handles what the player has done, without waiting. It is called
	// many times a second, whatever the peer does. Run is nil until there is one.
	Attend(run *job.Run, connected bool) error
}

// ErrViewerClosed is how a [Viewer] says that the player has left.
var ErrViewerClosed = errors.New("the window was closed")

// attendance is the time between calls of [Viewer.Attend].
const attendance = 20 * time.Millisecond

// newServer returns a server, and a context that also ends when its viewer does.
func newServer(ctx context.Context, o Options) (*server, context.Context) {
	s := &server{Options: o}
	ctx, s.stop = context.WithCancelCause(ctx)
	if o.Viewer != nil {
		s.tick = time.Tick(attendance)
	}
	return s, ctx
}

// viewed takes what a call of the viewer returned, and ends the run for an error.
func (s *server) viewed(err error) error {
	if err != nil && s.viewerErr == nil {
		s.viewerErr = err
		s.stop(err)
	}
	return err
}

// attend is what a tick asks for.
func (s *server) attend() error {
	if s.viewerErr != nil {
		return s.viewerErr
	}
	return s.viewed(s.Viewer.Attend(s.live, s.connected))
}

// await runs wait, which ends with the server's context, and attends to the
// viewer meanwhile.
func (s *server) await(wait func() error) error {
	if s.Viewer == nil {
		return wait()
	}
	done := make(chan error)
	go func() { done <- wait() }()
	for {
		select {
		case err := <-done:
			return err
		case <-s.tick:
			_ = s.attend() // an error ends the context, and so the wait
		}
	}
}
