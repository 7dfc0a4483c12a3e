package screen

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

// Window is an open window. But for Wake, its methods are for the main goroutine.
type Window interface {
	Surface
	// Wait returns the events since the last call, which are valid until the next.
	// If there are none it first waits for one, for Wake, or for the timeout.
	Wait(timeout time.Duration) []Event
	// Wake ends a Wait. Any goroutine may call it.
	Wake()
	// State returns the state as of the last Wait.
	State() State
	// Held reports whether a key is down. None is, without focus.
	Held(Key) bool
	// Gamepad returns the first gamepad's controls by name; it is empty without focus.
	Gamepad() map[string]float32
	SetTitle(string)
	// Close destroys the window, after its surface.
	Close()
}

// State is how a window stands.
type State struct {
	// Width and Height are in pixels, and 0 while the window is minimised.
	Width, Height int
	// Scale is the pixels to a nominal pixel: 2 on a typical high-DPI display.
	Scale   float32
	Focused bool
	// Closing is true once the user has asked to close the window.
	Closing bool
}

// Key names a key by its place on a US keyboard, in lower case: "a", "1", "f12",
// "space", "left", "left_shift", "period". A mouse button is a key too.
type Key string

// The mouse buttons.
const (
	MouseLeft   Key = "mouse_left"
	MouseRight  Key = "mouse_right"
	MouseMiddle Key = "mouse_middle"
)

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	Press   EventKind = iota // Key went down, with the pointer At
	Repeat                   // Key is still down
	Release                  // Key went up, with the pointer At
	Move                     // the pointer is now At
	Scroll                   // the wheel turned by Notches, positive away from the user
	Drop                     // the files Paths were dropped on the window
	Damage                   // the window must be presented again, or its State has changed
)

// Event is one thing that happened to a window.
type Event struct {
	Kind EventKind
	Key  Key
	// At is in pixels from the window's top left, x right and y down.
	At      mgl32.Vec2
	Notches float32
	Paths   []string
}
