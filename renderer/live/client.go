// Package live drives a renderer in another process, `rendercap serve`, and
// outlasts its crashes. docs/live.md is the guide.
//
// A [Client] keeps a copy of the scene. When its renderer dies or hangs, it starts
// another, sends that a snapshot, and resumes at the frame that it had reached.
// Restarts are logged with log/slog. The package needs neither cgo nor Vulkan.
package live

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"rendercap/adapter"
	"rendercap/renderer/wire"
	"rendercap/scene"
)

// Errors that end a [Client]. Match them with errors.Is.
var (
	// ErrClosed follows [Client.Close], the closing of the renderer's window, or a
	// launched renderer's exit with code 0.
	ErrClosed = errors.New("the session is closed")
	// ErrGlyphMiss means that a layer's bank was not resident. The fault is the
	// scene's, so the renderer is not restarted.
	ErrGlyphMiss = errors.New("fatal glyph miss")
)

// Client is a session that spans any number of renderers, one at a time. It is safe
// for concurrent use; requests take turns. Once it has ended, every request
// returns the cause.
//
// A context that ends in the middle of a request costs a restart, since the
// renderer's state is then unknown.
type Client struct {
	options Options
	hello   wire.Hello
	connect connector
	starts  atomic.Int64
	held    chan struct{} // an item for each shared frame that is not released

	gathering sync.Mutex // held while a request takes several of those

	// life is done once the client has ended; its cause says why.
	life    context.Context
	end     context.CancelCauseFunc
	stopped chan struct{} // closed once the last renderer has been reaped
	exit    error         // how that one stopped; set before stopped is closed

	link atomic.Pointer[link] // the latest, which may have ended; stored under mu

	mu      sync.Mutex
	changed chan struct{} // closed and replaced when link is
	mirror  mirror
	heard   time.Time // when a renderer last told its frame
	deltas  int
}

// Launch starts a renderer and supervises it. Command is called for each start,
// counted from 0 and perhaps on another goroutine, and returns a new command such as
//
//	exec.Command("rendercap", "serve", "--size", "640x360")
//
// Its Stdin and Stdout carry the protocol, and a nil Stderr becomes os.Stderr.
// The renderer dies with this process. The first start is not retried, and ctx
// bounds only that. The caller must Close the client.
func Launch(ctx context.Context, command func(start int) *exec.Cmd, o Options) (*Client, error) {
	return open(ctx, func(_ context.Context, start int) (wire.Conn, *process, error) {
		return startProcess(command(start))
	}, "", o)
}

// Dial is [Launch] for a renderer that listens at a WebSocket URL. It connects
// again where Launch would restart.
func Dial(ctx context.Context, url, token string, o Options) (*Client, error) {
	return open(ctx, func(ctx context.Context, _ int) (wire.Conn, *process, error) {
		conn, err := wire.Dial(ctx, url)
		return conn, nil, err
	}, token, o)
}

// Apply applies ops as one delta, and waits for the renderer to acknowledge it.
// While the renderer is gone it changes the client's copy alone and returns at
// once. After an error, such as a *scene.Rejection, the scene is as it was.
//
// As with a scene.Scene, the assets that ops carry must not change afterwards.
func (c *Client) Apply(ctx context.Context, ops ...scene.Op) error {
	list, err := encodeOps(ops)
	if err != nil {
		return fmt.Errorf("encoding the delta: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.refusal(ctx); err != nil {
		return err
	}
	index, l := c.deltas, c.link.Load()
	c.deltas++
	if l.alive() {
		if err := c.deliver(ctx, l, index, list); err != nil && !errors.Is(err, errLost) {
			return err
		}
		if err := c.refusal(context.Background()); err != nil {
			return err
		}
	}
	err = c.mirror.apply(index, ops)
	if errors.As(err, new(*scene.GlyphMiss)) {
		c.end(fmt.Errorf("%w: %w", ErrGlyphMiss, err))
		return context.Cause(c.life)
	}
	if err != nil && l.alive() {
		// The renderer took it, as it may a scene.Group, whose own checks do not travel.
		if _, err := c.resync(ctx, l); err != nil {
			l.end(err)
		}
	}
	return err
}

// deliver has the renderer apply a delta, after a snapshot if it asks for one.
func (c *Client) deliver(ctx context.Context, l *link, index int, ops []byte) error {
	for resynced := false; ; resynced = true {
		_, reject, err := c.send(ctx, l, fmt.Appendf(nil, `{"base":%d,"ops":[%s]}`, l.version, ops))
		if reject == nil {
			return err
		}
		if !reject.Resync || resynced {
			return &scene.Rejection{Delta: index, Op: reject.Op, Code: reject.Code, Message: reject.Message}
		}
		if _, err := c.resync(ctx, l); err != nil {
			return err
		}
	}
}

// Input returns the player's latest input, which is neutral while the renderer
// is gone. It never waits.
func (c *Client) Input() adapter.Input {
	if l := c.link.Load(); l.alive() && c.life.Err() == nil {
		return l.latestInput()
	}
	return nil
}

// Restart stops the renderer in good order and waits for the next, which has the
// same scene. To swap the engine, have the command name another adapter.
func (c *Client) Restart(ctx context.Context) error {
	if err := c.withRenderer(ctx, func(l *link) error { l.end(errLeft); return nil }); err != nil {
		return err
	}
	return c.withRenderer(ctx, func(*link) error { return nil })
}

// Close ends the session, and waits until a launched renderer has completed its
// files and exited. It returns the failure that ended the client or else that
// renderer's, if any; an exit code is an *exec.ExitError.
func (c *Client) Close() error {
	c.end(ErrClosed)
	<-c.stopped
	if cause := context.Cause(c.life); !errors.Is(cause, ErrClosed) {
		return cause
	}
	return c.exit
}

// Request says what is wanted of a frame besides its report.
type Request struct {
	// Capture writes the frame to the renderer's capture folder.
	Capture bool
	// Pixels are the buffers to send back, among those that the renderer draws.
	Pixels []adapter.Buffer
	// Reference adds that of a renderer started with --reference.
	Reference bool
	// Shared has them in memory that the renderer shares, which is read-only and
	// needs [Frame.Release]. It waits while [Options.Slots] frames are held. Linux only.
	Shared bool
}

// Frame reports a frame that was drawn.
type Frame struct {
	// Number counts on across restarts. Time is in seconds.
	Number    int
	Time      float64
	SceneHash string
	Draws     int
	Camera    Camera
	// Input is the player's input ahead of the frame. Unlike [Client.Input], it
	// does not depend on when a renderer happens to die.
	Input adapter.Input
	// Pointer has the wheel's notches since the last frame that was reported.
	Pointer Pointer
	// Record is the path of the frame's record, if it was captured.
	Record string
	// Pixels holds the buffers asked for, each Width by Height pixels.
	Width, Height int
	Pixels        [adapter.BufferCount][]byte
	// Reference is nil unless it was asked for.
	Reference *Reference

	release func() // nil unless it is shared
}

// Status describes the current renderer.
type Status struct {
	Engine, Device string
	Capabilities   []adapter.Capability
	// Width and Height are in pixels.
	Width, Height int
	SceneHash     string
	NextFrame     int
	// FPS is measured over the latest frames.
	FPS float64
	// Latency is the round trip of the last ping; 0 if none has returned.
	Latency time.Duration
	// Rejections counts the deltas that this renderer has rejected.
	Rejections int
	// Restarts counts the client's attempts at a renderer after the first.
	Restarts int
}

// Status asks the renderer how it is. If it is gone, Status waits for the next.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	var status *Status
	err := c.withRenderer(ctx, func(l *link) error {
		var s wire.Status
		if _, err := l.ask(ctx, fmt.Appendf(nil, `{"type":%q}`, wire.TypeStatus), wire.TypeStatus, &s); err != nil {
			return err
		}
		c.reach(s.Frame)
		status = &Status{
			Engine: s.Name, Device: s.Device, Capabilities: s.Capabilities, Width: s.Size[0], Height: s.Size[1],
			SceneHash: s.SceneHash, NextFrame: s.Frame, FPS: s.FPS, Rejections: s.Rejections, Restarts: int(c.starts.Load()) - 1,
		}
		if s.Latency != nil {
			status.Latency = time.Duration(*s.Latency * float64(time.Millisecond))
		}
		return nil
	})
	return status, err
}
