// Package platform holds what each operating system does in its own way: locks,
// syncing, descriptors, child processes, the clock and memory figures. It needs no cgo.
//
// The unix files state each contract, and the Windows files only what differs.
package platform

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// ErrLocked is the error of [Lock] for a folder that is taken.
var ErrLocked = errors.New("another run is writing to this folder")

// ErrReserved says why a name that is [Reserved] is refused.
var ErrReserved = errors.New("on Windows, that name is a device's, a stream's or another file's")

// Since is [time.Since] for a result of [Now].
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Rename is [os.Rename] through [Insist].
func Rename(from, to string) error {
	return Insist(func() error { return os.Rename(from, to) })
}

// Child is a process that Ctrl-C does not reach. On Linux and Windows it ends
// when this one does.
type Child struct {
	// Exited receives the result of [exec.Cmd.Wait], once.
	Exited <-chan error
	// Kill ends the child and what it has started, in case it is a wrapper script.
	Kill func()
}

// Start starts cmd as a [Child].
func Start(cmd *exec.Cmd) (*Child, error) {
	ShieldFromInterrupt(cmd)
	dieWithParent(cmd.SysProcAttr)
	started, exited := make(chan error), make(chan error, 1)
	child := &Child{Exited: exited}
	go func() {
		// Linux signals the child when the thread that started it ends, so
		// that thread is held for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if err == nil {
			child.Kill = adopt(cmd.Process)
		}
		if started <- err; err == nil {
			err = cmd.Wait()
			child.Kill() // frees what adopt took
			exited <- err
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return child, nil
}
