// Package xtest gives a test an X display of its own, and uses the windows on it
// as a person would. It needs Xvfb and xdotool, and fails the test without them.
package xtest

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Display is an Xvfb of 1920x1200 pixels with no window manager. A new window
// lies at its top left and takes the focus.
type Display struct {
	t    testing.TB
	name string
}

// Start starts a display, which ends with the test.
func Start(t testing.TB) *Display {
	t.Helper()
	return start(t, "-extension")
}

// StartGLX is [Start] for OpenGL programs, and takes longer.
func StartGLX(t testing.TB) *Display {
	t.Helper()
	return start(t, "+extension")
}

func start(t testing.TB, glx string) *Display {
	t.Helper()
	number, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer number.Close()
	var log strings.Builder
	server := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset", glx, "GLX")
	server.ExtraFiles, server.Stderr = []*os.File{w}, &log
	err = server.Start()
	w.Close()
	if err != nil {
		t.Fatalf("%v; tools/setup.sh test installs it", err)
	}
	stop := func() {
		_ = server.Process.Signal(syscall.SIGTERM) // lets it remove its socket
		_ = server.Wait()
	}
	line, err := bufio.NewReader(number).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("Xvfb did not start: %s", &log)
	}
	t.Cleanup(stop)
	return &Display{t, ":" + strings.TrimSpace(line)}
}

// Env is the NAME=VALUE that sends a program to the display.
func (d *Display) Env() string { return "DISPLAY=" + d.name }

func (d *Display) xdotool(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "xdotool", args...)
	cmd.Env = append(os.Environ(), d.Env())
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Do runs an xdotool command line, split at spaces, and returns what it prints.
func (d *Display) Do(format string, args ...any) string {
	d.t.Helper()
	line := fmt.Sprintf(format, args...)
	out, err := d.xdotool(strings.Fields(line)...)
	if err != nil {
		d.t.Fatalf("xdotool %s: %v\n%s", line, err, out)
	}
	return out
}

// patience is how long a test waits for what must happen.
const patience = 30 * time.Second

// Eventually waits until done is true, and fails the test if that takes too long.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Window is a program's window. Keys have their X names: "w", "space", "F12", "shift+Left".
type Window struct {
	*Display
	ID uint64
}

// Window waits for the program's window to appear, and gives it the focus.
func (d *Display) Window() *Window {
	d.t.Helper()
	w := &Window{Display: d}
	Eventually(d.t, "a window", func() bool {
		out, _ := d.xdotool("search", "--onlyvisible", "--limit", "1", "--class", "rendercap") // it fails while there is none
		w.ID, _ = strconv.ParseUint(out, 10, 64)
		return w.ID != 0
	})
	w.Focus()
	return w
}

// Button is a mouse button.
type Button int

// The buttons, as X numbers them.
const (
	Left Button = 1 + iota
	Middle
	Right
	WheelUp
	WheelDown
)

// Key presses and releases each key in turn.
func (w *Window) Key(keys ...string) { w.Do("key %s", strings.Join(keys, " ")) }

// Down presses a key and holds it.
func (w *Window) Down(key string) { w.Do("keydown %s", key) }

// Up releases a key.
func (w *Window) Up(key string) { w.Do("keyup %s", key) }

// Move puts the pointer on a pixel of the window.
func (w *Window) Move(to image.Point) { w.Do("mousemove --window %d %d %d", w.ID, to.X, to.Y) }

// Click clicks a pixel of the window.
func (w *Window) Click(b Button, at image.Point) {
	w.Move(at)
	w.Do("mousedown %d mouseup %[1]d", b)
}

// Drag moves the pointer with a button held.
func (w *Window) Drag(b Button, from, to image.Point) {
	w.Move(from)
	w.Do("mousedown %d", b)
	w.Move(to)
	w.Do("mouseup %d", b)
}

// Resize sets the window's size, in pixels.
func (w *Window) Resize(width, height int) { w.Do("windowsize %d %d %d", w.ID, width, height) }

// Focus sends the keyboard to the window.
func (w *Window) Focus() { w.Do("windowfocus %d", w.ID) }

// Title returns the window's title.
func (w *Window) Title() string { return w.Do("getwindowname %d", w.ID) }
