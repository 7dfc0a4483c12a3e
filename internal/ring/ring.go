// Package ring lends slots of shared memory to another process. A Unix socket
// carries the memory's descriptor to the peer, and its releases back, a byte each.
package ring

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
)

// Ring is the lender's side.
type Ring struct {
	listener *net.UnixListener
	life     context.Context
	end      context.CancelCauseFunc
	stopped  chan struct{}
	joined   atomic.Bool
	free     chan int
	lent     []atomic.Bool
}

// Offer listens for one peer, to which it will pass memory. It takes that file
// over, also when it fails. There may be up to 256 slots.
func Offer(memory *os.File, slots int) (*Ring, error) {
	listener, err := listen()
	if err != nil {
		memory.Close()
		return nil, err
	}
	r := &Ring{listener: listener, stopped: make(chan struct{}), free: make(chan int, slots), lent: make([]atomic.Bool, slots)}
	for slot := range slots {
		r.free <- slot
	}
	r.life, r.end = context.WithCancelCause(context.Background())
	go r.serve(memory)
	return r, nil
}

// listen makes a socket in a folder that only the user can enter.
func listen() (*net.UnixListener, error) {
	dir, err := os.MkdirTemp("", "rendercap-")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "ring"), Net: "unix"})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w (TMPDIR sets the folder, whose path must be short)", err), os.Remove(dir))
	}
	return listener, nil
}

// serve admits the peer. The ring has ended by the time that the peer sees its socket close.
func (r *Ring) serve(memory *os.File) {
	defer close(r.stopped)
	conn, err := r.listener.AcceptUnix()
	r.listener.Close()
	_ = os.Remove(filepath.Dir(r.Socket())) // an empty folder does no harm
	if err != nil {
		memory.Close()
		r.end(err)
		return
	}
	defer conn.Close()
	defer context.AfterFunc(r.life, func() { conn.Close() })()
	r.joined.Store(true)
	r.end(r.converse(conn, memory))
}

// converse passes the memory, takes releases, and returns why it has stopped.
func (r *Ring) converse(conn *net.UnixConn, memory *os.File) error {
	if err := errors.Join(sendFile(conn, memory), memory.Close()); err != nil {
		return err
	}
	var releases [256]byte
	for {
		n, err := conn.Read(releases[:])
		for _, slot := range releases[:n] {
			if int(slot) >= len(r.lent) || !r.lent[slot].CompareAndSwap(true, false) {
				return fmt.Errorf("the peer released slot %d, which it did not hold", slot)
			}
			r.free <- int(slot)
		}
		if err != nil {
			return errors.New("the peer closed the socket")
		}
	}
}

// Socket is the path that the peer connects to.
func (r *Ring) Socket() string { return r.listener.Addr().String() }

// Take waits for a free slot, which is the caller's to fill and then to [Ring.Lend].
// It fails if the peer has not joined, since nothing would tell of its death.
func (r *Ring) Take(ctx context.Context) (slot int, err error) {
	if err := r.Err(); err != nil {
		return 0, err
	}
	if !r.joined.Load() {
		return 0, errors.New("the peer has not taken the descriptor from the ring's socket")
	}
	select {
	case slot := <-r.free:
		return slot, nil
	default:
	}
	select {
	case slot := <-r.free:
		return slot, nil
	case <-r.life.Done():
		return 0, r.Err()
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
}

// HasFree reports whether Take would not wait.
func (r *Ring) HasFree() bool { return len(r.free) > 0 }

// Lend makes a slot the peer's. Call it before the peer is told.
func (r *Ring) Lend(slot int) { r.lent[slot].Store(true) }

// Ended is closed once the ring lends no more.
func (r *Ring) Ended() <-chan struct{} { return r.life.Done() }

// Err says why the ring has ended, or is nil.
func (r *Ring) Err() error {
	if cause := context.Cause(r.life); cause != nil {
		return fmt.Errorf("the ring has ended: %w", cause)
	}
	return nil
}

// Close ends the ring, and waits until its descriptors are closed.
func (r *Ring) Close() {
	r.end(net.ErrClosed)
	r.listener.Close()
	<-r.stopped
}

// Join is the peer's side. It returns the memory, and the connection that takes releases.
func Join(ctx context.Context, socket string) (memory *os.File, releases net.Conn, err error) {
	if err := Supported(); err != nil {
		return nil, nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if memory, err = receiveFile(conn.(*net.UnixConn)); err != nil {
		conn.Close()
		return nil, nil, fmt.Errorf("%s: %w", socket, err)
	}
	return memory, conn, nil
}
