package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on standard error, if that is a terminal. A bar that cannot
// be drawn is no reason to fail a run, so its errors are dropped.
type progress struct{ bar *progressbar.ProgressBar }

// terminal guards the last line of standard error, which the bar and the log share.
var terminal struct {
	sync.Mutex
	bar *progressbar.ProgressBar // nil if none is shown
}

func newProgress(total int, unit string) progress {
	if total < 2 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return progress{}
	}
	return showProgress(progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionShowCount(),
		progressbar.OptionShowIts(),
		progressbar.OptionSetItsString(unit),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	))
}

func showProgress(bar *progressbar.ProgressBar) progress {
	terminal.Lock()
	defer terminal.Unlock()
	terminal.bar = bar
	return progress{bar}
}

// printOverProgress prints a line in place of the bar, whose next step draws it below.
func printOverProgress(w io.Writer, line string) error {
	terminal.Lock()
	defer terminal.Unlock()
	if terminal.bar != nil {
		_ = terminal.bar.Clear()
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

// step counts one unit. It is safe for concurrent use.
func (p progress) step() {
	if p.bar != nil {
		terminal.Lock()
		defer terminal.Unlock()
		_ = p.bar.Add(1)
	}
}

// clear takes the bar off the screen.
func (p progress) clear() {
	if p.bar != nil {
		terminal.Lock()
		defer terminal.Unlock()
		_ = p.bar.Clear()
		terminal.bar = nil
	}
}
