package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/internal/ring"
	"rendercap/renderer/wire"
)

// mapping is a renderer's ring. It lasts until its link and each of its frames has let go.
type mapping struct {
	pages    []byte
	slots    int
	releases net.Conn
	users    atomic.Int64
}

// drop is the end of one use. M may be nil.
func (m *mapping) drop() {
	if m != nil && m.users.Add(-1) == 0 {
		m.releases.Close()
		_ = ring.Unmap(m.pages) // it fails only for what is no mapping
	}
}

// Release gives a shared frame's slot back, after which no slice of its Pixels may
// be used. Until then they stay as they are, also past a restart or [Client.Close].
// It does nothing for another frame, or a second time.
func (f *Frame) Release() {
	if f.release != nil {
		f.Pixels, f.Reference = [adapter.BufferCount][]byte{}, nil
		f.release()
	}
}

// awaitSlots waits until the caller's frames leave room in a ring for n more. The
// renderer would wait as well, but then it would pass for hung.
func (c *Client) awaitSlots(ctx context.Context, n int) error {
	if err := ring.Supported(); err != nil {
		return err
	}
	if n > cap(c.held) {
		return fmt.Errorf("%d shared frames need a slot each, and the option Slots is %d", n, cap(c.held))
	}
	if n > 1 { // two callers with half of their slots each would wait for ever
		c.gathering.Lock()
		defer c.gathering.Unlock()
	}
	for taken := range n {
		select {
		case c.held <- struct{}{}:
			continue
		case <-ctx.Done():
		case <-c.life.Done():
		}
		c.returnSlots(taken)
		return cmp.Or(context.Cause(ctx), context.Cause(c.life))
	}
	return nil
}

func (c *Client) returnSlots(n int) {
	for range n {
		<-c.held
	}
}

// share gives l a new ring.
func (c *Client) share(ctx context.Context, l *link) error {
	request, err := json.Marshal(wire.ShareRequest{Type: wire.TypeShare, Slots: c.options.Slots})
	if err != nil {
		return err
	}
	var share wire.Share
	if _, err := l.ask(ctx, request, wire.TypeShare, &share); err != nil {
		return err
	}
	l.mapping.drop()
	l.mapping = nil
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	memory, releases, err := ring.Join(ctx, share.Socket)
	if err != nil {
		// A renderer that has just died is no fault of the caller's, and cannot answer this.
		if _, gone := l.exchange(ctx, fmt.Appendf(nil, `{"type":%q}`, wire.TypeStatus)); errors.Is(gone, errLost) {
			return gone
		}
		return fmt.Errorf("shared frames need a renderer on this machine, run by this user: %w", err)
	}
	defer memory.Close()
	m := &mapping{slots: c.options.Slots, releases: releases}
	if m.pages, err = ring.Map(memory, share.Bytes); err != nil {
		releases.Close()
		return err
	}
	m.users.Store(1)
	l.mapping = m
	return nil
}

// askFrame asks for a frame. A shared one gets a new ring if there is none, or if
// it is refused, as it is when it has outgrown the slots.
func (c *Client) askFrame(ctx context.Context, l *link, request []byte, shared bool, f *wire.Frame) (reply, error) {
	if !shared || l.mapping != nil {
		r, err := l.ask(ctx, request, wire.TypeFrame, f)
		if !shared || r.kind != wire.TypeError {
			return r, err
		}
	}
	if err := c.share(ctx, l); err != nil {
		return reply{}, err
	}
	return l.ask(ctx, request, wire.TypeFrame, f)
}

// borrow returns the pixels of a shared frame, and the function that releases them.
func (c *Client) borrow(l *link, f *wire.Frame) (pixels [][]byte, release func(), _ error) {
	m := l.mapping
	sound := f.Slot != nil && *f.Slot >= 0 && *f.Slot < m.slots
	sound = sound && checkImages(f.Pixels) == nil
	for _, image := range f.Pixels {
		if sound = sound && image.Offset != nil && *image.Offset >= 0 && *image.Offset <= len(m.pages)-image.Bytes; sound {
			pixels = append(pixels, m.pages[*image.Offset:][:image.Bytes:image.Bytes])
		}
	}
	if !sound {
		l.end(errors.New("the renderer sent a frame that does not lie in its ring"))
		return nil, nil, errLost
	}
	m.users.Add(1)
	return pixels, sync.OnceFunc(func() {
		_, _ = m.releases.Write([]byte{byte(*f.Slot)}) // a ring that has ended needs no release
		m.drop()
		<-c.held
	}), nil
}
