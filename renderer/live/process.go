package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"rendercap/renderer/wire"
)

// The renderer's exit codes that decide on a restart.
const (
	exitGlyphMiss   = 3
	exitEnvironment = 4
)

// process is a renderer that the client started.
type process struct {
	cmd    *exec.Cmd
	pipes  [2]*os.File // our ends
	exited chan error
}

// startProcess starts cmd, and speaks to it over its standard input and output.
func startProcess(cmd *exec.Cmd) (wire.Conn, *process, error) {
	if cmd == nil || cmd.Stdin != nil || cmd.Stdout != nil {
		return nil, nil, finalError{errors.New("want a command whose Stdin and Stdout are unset")}
	}
	// Not cmd.StdoutPipe, which Wait closes with the last messages still unread.
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer stdin.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, requests.Close())
	}
	defer stdout.Close()

	cmd.Stdin, cmd.Stdout, cmd.WaitDelay = stdin, stdout, time.Second
	if cmd.Stderr == nil {
		cmd.Stderr = os.Stderr
	}
	tether(cmd)
	p := &process{cmd: cmd, pipes: [2]*os.File{requests, replies}, exited: make(chan error, 1)}
	started := make(chan error)
	go func() {
		// Linux signals the child when the thread that started it ends, so
		// that thread is held for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			p.exited <- cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		p.closePipes()
		return nil, nil, err
	}
	return wire.NewStream(replies, requests), p, nil
}

func (p *process) closePipes() {
	for _, pipe := range p.pipes {
		pipe.Close()
	}
}

// reap waits for the process to exit, and kills it once patience is done.
func (p *process) reap(patience context.Context) error {
	p.closePipes()
	select {
	case err := <-p.exited:
		return err
	case <-patience.Done():
		kill(p.cmd.Process)
		return <-p.exited
	}
}

// explainExit joins how a renderer exited with why its link ended, which is nil
// if the client left.
func explainExit(exit, cause error) error {
	status, failed := errors.AsType[*exec.ExitError](exit)
	hungUp := errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF)
	switch {
	case isFinal(cause) && failed && status.ExitCode() == exitEnvironment:
		return errors.Unwrap(cause) // a device may come back
	case isFinal(cause):
		return cause
	case failed && status.ExitCode() == exitGlyphMiss:
		return finalError{fmt.Errorf("%w: %w", ErrGlyphMiss, exit)}
	case failed && (hungUp || cause == nil):
		return fmt.Errorf("the renderer ended: %w", exit)
	case hungUp: // by choice, as when its window is closed
		return finalError{ErrClosed}
	}
	return cause
}
