// Package screen is the plain data that passes between a window, the engine that
// presents to it, and the code that drives both. It needs no cgo.
package screen

import (
	"unsafe"

	"rendercap/adapter"
	"rendercap/scene"
)

// Surface is a window as Vulkan sees it.
type Surface interface {
	// Extensions names the instance extensions that CreateSurface needs.
	Extensions() []string
	// CreateSurface takes a VkInstance and returns a VkSurfaceKHR, which the caller owns.
	CreateSurface(instance unsafe.Pointer) (uint64, error)
}

// View is a way to look at a frame.
type View uint8

// The views. shaders/present.frag draws them. Each buffer after [adapter.ID] has
// a view too, of the buffer's own number.
const (
	Color View = iota
	Depth
	Normal
	Motion
	ID
	History
	ViewCount = View(adapter.BufferCount)
)

// Buffer returns the buffer that the view shows. History also needs TAA.
func (v View) Buffer() adapter.Buffer {
	if v > History {
		return adapter.Buffer(v)
	}
	return [...]adapter.Buffer{adapter.Color, adapter.Depth, adapter.Normal, adapter.Motion, adapter.ID, adapter.Color}[v]
}

func (v View) String() string {
	if v == History {
		return "history"
	}
	return v.Buffer().String()
}

// Needs returns the buffers that a frame must have for the view.
func (v View) Needs() adapter.BufferSet { return adapter.Buffers(v.Buffer()) }

// Picture is what a window is to show: the engine's last frame, scaled to fit,
// under an overlay that is no part of that frame.
type Picture struct {
	// Width and Height are the window's, in pixels. Nothing is shown if either is 0.
	Width, Height int
	// View falls back to black if the last frame lacks what it needs.
	View View
	// Near and Far are the depths, in metres, that the Depth view shows as white and as dark.
	Near, Far float32
	Overlay   Overlay
}

// Overlay is glyph layers that belong to the window. Their colours are display
// values: they are blended as they are, with no sRGB encoding.
type Overlay struct {
	// Plan is nil for no overlay. Each of its draws is a layer.
	Plan *adapter.Plan
	// Scene holds the plan's glyph banks.
	Scene *scene.Scene
}

// Shown is what became of a Picture.
type Shown struct {
	// OK is false if the window could take no picture now. Try again later.
	OK bool
	// Messages are the validation messages that showing it caused.
	Messages []adapter.Message
}

// Presenter is an engine that can show its frames.
type Presenter interface {
	adapter.Engine
	// Present shows a picture and waits until it is drawn. No frame may be in
	// flight. It may be called any number of times between frames, or before the first.
	Present(Picture) (Shown, error)
}
