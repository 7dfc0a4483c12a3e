package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"rendercap/internal/platform"
	"rendercap/renderer/wire"
)

// The renderer's exit codes that decide on a restart.
const (
	exitGlyphMiss   = 3
	exitEnvironment = 4
)

// process is a renderer that the client started.
type process struct {
	*platform.Child
	pipes [2]*os.File // our ends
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
	p := &process{pipes: [2]*os.File{requests, replies}}
	if p.Child, err = platform.Start(cmd); err != nil {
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
	case err := <-p.Exited:
		return err
	case <-patience.Done():
		p.Kill()
		return <-p.Exited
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
