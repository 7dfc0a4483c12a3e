//go:build !headless

package window

import (
	"image"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
)

func TestEachRunOfKeyNamesEndsOnGLFWsCode(t *testing.T) {
	for code, want := range map[glfw.Key]screen.Key{
		glfw.KeySpace: "space", glfw.KeyApostrophe: "apostrophe", glfw.Key9: "9", glfw.KeySemicolon: "semicolon",
		glfw.KeyEqual: "equal", glfw.KeyGraveAccent: "grave_accent", glfw.KeyRightBracket: "right_bracket",
		glfw.KeyEnd: "end", glfw.KeyPause: "pause", glfw.KeyF12: "f12", glfw.KeyKPEqual: "kp_equal", glfw.KeyMenu: "menu",
	} {
		if got := keyNames[int(code)]; got != want {
			t.Errorf("key %d is %q, want %q", code, got, want)
		}
	}
}

func TestAGamepadHasYUpAndTriggersFromZero(t *testing.T) {
	var pad glfw.GamepadState
	pad.Axes[glfw.AxisLeftX], pad.Axes[glfw.AxisRightY], pad.Axes[glfw.AxisLeftTrigger] = 0.25, -1, -1
	pad.Buttons[glfw.ButtonX], pad.Buttons[glfw.ButtonDpadLeft] = glfw.Press, glfw.Press
	got := controls(&pad)
	maps.DeleteFunc(got, func(_ string, v float32) bool { return v == 0 })
	if want := map[string]float32{"left_x": 0.25, "right_y": 1, "right_trigger": 0.5, "x": 1, "dpad_left": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// opened returns both sides of a window. X11 lets any one thread stand in for the main one.
func opened(t *testing.T, d *xtest.Display) (screen.Window, *xtest.Window) {
	t.Helper()
	runtime.LockOSThread()
	t.Setenv("DISPLAY", strings.TrimPrefix(d.Env(), "DISPLAY="))
	w, err := Open(Options{Title: "test", Width: 200, Height: 100})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	return w, d.Window()
}

func TestAWindowReportsWhatTheUserDoes(t *testing.T) {
	w, user := opened(t, xtest.Start(t))
	var events []screen.Event
	until := func(what string, done func() bool) {
		t.Helper()
		xtest.Eventually(t, what, func() bool {
			events = append(events, w.Wait(0)...)
			return done()
		})
	}
	saw := func(want screen.Event) func() bool {
		return func() bool {
			return slices.ContainsFunc(events, func(e screen.Event) bool {
				return e.Kind == want.Kind && e.Key == want.Key && e.At == want.At && e.Notches == want.Notches &&
					slices.Equal(e.Paths, want.Paths)
			})
		}
	}
	until("the focus", func() bool { return w.State() == screen.State{Width: 200, Height: 100, Scale: 1, Focused: true} })

	at := mgl32.Vec2{30, 70}
	user.Click(xtest.Right, image.Pt(30, 70))
	until("a click", saw(screen.Event{Kind: screen.Release, Key: screen.MouseRight, At: at}))
	user.Click(xtest.WheelUp, image.Pt(30, 70))
	until("the wheel", saw(screen.Event{Kind: screen.Scroll, Notches: 1, At: at}))
	user.Drop(image.Pt(30, 70), "/models/a duck.glb", "/b.json")
	until("a drop", saw(screen.Event{Kind: screen.Drop, Paths: []string{"/models/a duck.glb", "/b.json"}, At: at}))

	user.Down("Left")
	until("a held key", func() bool { return w.Held("left") })
	user.Blur()
	until("its release", saw(screen.Event{Kind: screen.Release, Key: "left", At: at}))
	if w.Held("left") || w.State().Focused {
		t.Error("a key is held without the focus")
	}
	user.Up("Left")

	user.Resize(320, 240)
	until("a new size", func() bool { return w.State().Width == 320 && w.State().Height == 240 })
	user.Minimize()
	until("no size", func() bool { return w.State().Width == 0 && w.State().Height == 0 })
	user.Restore()
	until("the size again", func() bool { return w.State().Width == 320 })
	user.Close()
	until("closing", func() bool { return w.State().Closing })

	w.Wait(0)
	time.AfterFunc(10*time.Millisecond, w.Wake)
	w.Wait(time.Hour)
	w.Close()
	w.Wake() // a late one does no harm
}

func TestAHighDPIWindowKeepsItsPixels(t *testing.T) {
	d := xtest.Start(t)
	d.SetDPI(192)
	if w, _ := opened(t, d); w.State().Scale != 2 || w.State().Width != 200 {
		t.Errorf("got %+v", w.State())
	}
}
