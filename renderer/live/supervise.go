package live

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-json-experiment/json"

	"rendercap/renderer/wire"
	"rendercap/scene"
)

// connector reaches a renderer. Start counts the earlier attempts.
type connector func(ctx context.Context, start int) (wire.Conn, *process, error)

// open returns a client once its first renderer is ready.
func open(ctx context.Context, connect connector, token string, o Options) (*Client, error) {
	o, err := o.resolve()
	if err != nil {
		return nil, err
	}
	c := &Client{options: o, connect: connect, changed: make(chan struct{}), stopped: make(chan struct{})}
	c.held = make(chan struct{}, o.Slots)
	if c.hello, err = o.hello(token); err != nil {
		return nil, err
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	l, err := c.attach(ctx)
	if err != nil {
		c.end(err)
		return nil, fmt.Errorf("starting the renderer: %w", err)
	}
	go c.supervise(l)
	return c, nil
}

// supervise replaces each renderer that ends, for as long as the client lives.
func (c *Client) supervise(l *link) {
	defer close(c.stopped)
	for failures := 0; ; {
		began := time.Now()
		select {
		case <-l.life.Done():
		case <-c.life.Done():
			l.end(errLeft)
		}
		cause := context.Cause(l.life)
		if c.detach(l) || time.Since(began) >= c.options.MaxBackoff && !errors.Is(cause, errHung) {
			failures = 0
		}
		err := l.finish()
		if c.life.Err() != nil {
			c.exit = err
			return
		}
		for l = nil; l == nil; l, err = c.attach(c.life) {
			if err != nil {
				failures++
			}
			if !c.pause(failures, err) {
				return
			}
		}
	}
}

// pause waits before a restart, or ends the client and returns false. Cause is
// nil if the client left the last renderer by choice.
func (c *Client) pause(failures int, cause error) bool {
	wait := c.options.backoff(failures)
	switch {
	case c.life.Err() != nil:
	case cause == nil:
		wait = 0
	case isFinal(cause):
		c.end(cause)
	case failures >= c.options.MaxFailures:
		c.end(fmt.Errorf("giving up after %d failures in a row: %w", failures, cause))
	default:
		slog.Warn("restarting the renderer", "cause", cause, "in", wait)
	}
	select {
	case <-c.life.Done():
	case <-time.After(wait):
	}
	return c.life.Err() == nil
}

// detach waits out any request on a link that has ended, lets go of its ring,
// and reports whether its renderer drew a frame.
func (c *Client) detach(l *link) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.options.FreeRunning { // it went on drawing after it last said how far it was
		c.mirror.reach(c.mirror.next + int(time.Since(c.heard).Seconds()*c.mirror.fps))
	}
	l.mapping.drop()
	l.mapping = nil
	return l.drew
}

// attach reaches a renderer, gives it the scene, and makes it the current one.
func (c *Client) attach(ctx context.Context) (*link, error) {
	connecting, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	conn, p, err := c.connect(connecting, int(c.starts.Add(1))-1)
	if err != nil {
		return nil, err
	}
	l := newLink(conn, p, c.options.Timeout)
	if err = c.greet(ctx, l); err == nil {
		return l, nil
	}
	l.end(errLeft)
	if cause := l.finish(); errors.Is(err, errLost) && cause != nil {
		err = cause
	}
	return nil, err
}

// greet opens the session. The lock is free while the renderer starts, so that
// the simulation can go on.
func (c *Client) greet(ctx context.Context, l *link) error {
	hello := c.hello
	c.mu.Lock()
	hello.Frame = c.mirror.next
	c.mu.Unlock()
	request, err := json.Marshal(hello)
	if err != nil {
		return err
	}
	var welcome wire.Welcome
	if _, err := l.ask(ctx, request, wire.TypeWelcome, &welcome); err != nil {
		return err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	m, first := &c.mirror, c.mirror.scene == nil
	if first {
		m.scene, m.fps = scene.NewWithSlots(welcome.GlyphSlots), welcome.FPS
	}
	switch {
	case welcome.Protocol != wire.Protocol || !(welcome.FPS > 0):
		return finalError{fmt.Errorf("the renderer offers protocol %d at %g fps; want protocol %d and fps above 0", welcome.Protocol, welcome.FPS, wire.Protocol)}
	case welcome.GlyphSlots != m.scene.GlyphSlots() || welcome.FPS != m.fps:
		return finalError{fmt.Errorf("the renderer has %d glyph slots and %g fps; the scene was made for %d and %g",
			welcome.GlyphSlots, welcome.FPS, m.scene.GlyphSlots(), m.fps)}
	}
	ack, err := c.resync(ctx, l)
	if err != nil {
		return err
	}
	if first {
		m.clock = scene.NewClock(ack.Time-float64(ack.Frame)/m.fps, m.fps)
		if ack.Rate != nil { // an earlier peer has set it
			m.setClock(ack.Frame, scene.SetClock{Time: &ack.Time, Rate: ack.Rate})
		}
	}
	m.next = ack.Frame // a renderer that was running already keeps its own count
	c.link.Store(l)
	close(c.changed)
	c.changed = make(chan struct{})
	return nil
}

// resync replaces the renderer's scene with the mirror's.
func (c *Client) resync(ctx context.Context, l *link) (wire.Ack, error) {
	clock := c.mirror.clockOp()
	snapshot, err := c.mirror.snapshot(clock)
	if err != nil {
		return wire.Ack{}, finalError{fmt.Errorf("making a snapshot: %w", err)}
	}
	ack, reject, err := c.send(ctx, l, snapshot)
	if reject != nil {
		err = finalError{fmt.Errorf("the renderer rejects the snapshot: %s (%s)", reject.Message, reject.Code)}
	}
	if err == nil {
		c.mirror.setClock(ack.Frame, clock) // so that both count, and round, from the same frame
	}
	return ack, err
}

// send sends a delta or a snapshot, and returns whichever answer it gets.
func (c *Client) send(ctx context.Context, l *link, message []byte) (ack wire.Ack, reject *wire.Reject, err error) {
	r, err := l.exchange(ctx, message)
	if err != nil {
		return ack, nil, err
	}
	if r.kind == wire.TypeReject {
		err = l.decode(r, wire.TypeReject, &reject)
	} else if err = l.decode(r, wire.TypeAck, &ack); err == nil {
		l.version = ack.Version
		c.reach(ack.Frame)
	}
	if err != nil {
		return ack, nil, err
	}
	return ack, reject, nil
}

// reach notes the number of the renderer's next frame.
func (c *Client) reach(next int) {
	c.mirror.reach(next)
	c.heard = time.Now()
}

// withRenderer calls do, under the lock, with a renderer that is ready. It waits
// for the next one while there is none, or if do loses this one.
func (c *Client) withRenderer(ctx context.Context, do func(*link) error) error {
	for {
		c.mu.Lock()
		l, changed := c.link.Load(), c.changed
		err := c.refusal(ctx)
		if err == nil {
			if err = errLost; l.alive() {
				err = do(l)
			}
		}
		c.mu.Unlock()
		if !errors.Is(err, errLost) {
			return err
		}
		select {
		case <-changed:
		case <-c.life.Done():
		case <-ctx.Done():
		}
	}
}

// refusal returns why a call cannot go ahead, or nil.
func (c *Client) refusal(ctx context.Context) error {
	if cause := context.Cause(c.link.Load().life); isFinal(cause) {
		c.end(cause)
	}
	if err := context.Cause(c.life); err != nil {
		return err
	}
	return context.Cause(ctx)
}
