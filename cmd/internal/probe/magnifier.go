package probe

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
)

// The magnifier shows this many pixels to each side of the middle one, each this many nominal pixels wide.
const lensReach, lensZoom = 8, 10

// Magnifier follows the pointer. The zero value is off.
type Magnifier struct {
	On      bool
	pointer *mgl32.Vec2 // in window pixels; nil until it has moved
}

// Follow takes note of an event, and reports whether that changes the picture.
func (m *Magnifier) Follow(e screen.Event) bool {
	if e.Kind != screen.Move {
		return false
	}
	m.pointer = &e.At
	return m.On
}

// Lens places the magnifier in a window.
func (m *Magnifier) Lens(window screen.State) screen.Lens {
	if !m.On {
		return screen.Lens{}
	}
	at := mgl32.Vec2{float32(window.Width), float32(window.Height)}.Mul(0.5)
	if m.pointer != nil {
		at = *m.pointer
	}
	zoom := float32(math.Round(float64(lensZoom * max(window.Scale, 1))))
	return screen.Lens{Centre: mgl32.Vec2{middle(at[0]), middle(at[1])}, Radius: (lensReach + 0.5) * zoom, Zoom: zoom}
}
