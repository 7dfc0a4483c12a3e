//go:build !headless

package window

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"rendercap/adapter"
	"rendercap/adapter/screen"
)

// GLFW wants the main thread, which the main goroutine has only during init.
func init() { runtime.LockOSThread() }

type window struct {
	glfw   *glfw.Window
	state  screen.State
	events []screen.Event
	held   map[screen.Key]bool

	closing sync.Mutex // keeps Wake from a GLFW that has ended
	closed  bool
}

// Open opens the program's one window, on the main goroutine. Without a display
// it gives an *adapter.EnvironmentError.
func Open(o Options) (screen.Window, error) {
	if !start() {
		return nil, adapter.Environmentf("there is no display for a window (%w); %s", lastError(), tryCapture)
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHintString(glfw.X11ClassName, "rendercap")
	glfw.WindowHintString(glfw.X11InstanceName, "rendercap")
	native, _ := glfw.CreateWindow(o.Width, o.Height, o.Title, nil, nil) // lastError has the cause
	if native == nil {
		defer glfw.Terminate()
		return nil, adapter.Environmentf("cannot open a window (%w); %s", lastError(), tryCapture)
	}
	w := &window{glfw: native, held: map[screen.Key]bool{}}
	if w.Extensions() == nil {
		w.Close()
		return nil, adapter.Environmentf("no Vulkan driver can draw to a window; see `rendercap doctor`")
	}
	w.listen()
	w.readState()
	return w, nil
}

func (w *window) Extensions() []string { return w.glfw.GetRequiredInstanceExtensions() }

func (w *window) Wait(timeout time.Duration) []screen.Event {
	w.events = w.events[:0]
	if timeout > 0 {
		glfw.WaitEventsTimeout(min(timeout, time.Hour).Seconds()) // a longer one can overflow in GLFW
	} else {
		glfw.PollEvents()
	}
	if slices.ContainsFunc(w.events, func(e screen.Event) bool { return e.Kind == screen.Damage }) {
		w.readState()
	}
	return w.events
}

// readState costs several round trips to the display.
func (w *window) readState() {
	s := screen.State{Focused: w.glfw.GetAttrib(glfw.Focused) == glfw.True, Closing: w.glfw.ShouldClose()}
	s.Scale, _ = w.glfw.GetContentScale()
	if w.glfw.GetAttrib(glfw.Iconified) == glfw.False {
		s.Width, s.Height = w.glfw.GetFramebufferSize()
	}
	w.state = s
}

func (w *window) Wake() {
	w.closing.Lock()
	defer w.closing.Unlock()
	if !w.closed {
		glfw.PostEmptyEvent()
	}
}

func (w *window) State() screen.State    { return w.state }
func (w *window) Held(k screen.Key) bool { return w.state.Focused && w.held[k] }
func (w *window) SetTitle(title string)  { w.glfw.SetTitle(title) }

func (w *window) Close() {
	w.closing.Lock()
	defer w.closing.Unlock()
	if !w.closed {
		w.closed = true
		w.glfw.Destroy()
		glfw.Terminate()
	}
}
