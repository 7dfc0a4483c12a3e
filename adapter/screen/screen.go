// Package screen is the plain data that passes between a window, the engine that
// presents to it, and the code that drives both. It needs no cgo.
package screen

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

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
	// HDR stands apart from the count. It shows light with no tone curve, cut off at 1.
	HDR View = 255
)

// Buffer returns the buffer that the view shows. History also needs TAA.
func (v View) Buffer() adapter.Buffer {
	if v == HDR {
		return adapter.HDR
	}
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
	// Stored, unless nil, is shown in place of the last frame. It holds the View's
	// buffer, and must not change afterwards. The History view cannot have one.
	Stored *Image
	// MarkNonFinite shows a pixel in magenta if the View's buffer has a NaN or an infinity there.
	MarkNonFinite bool
	Lens          Lens
	Overlay       Overlay
}

// Image is one buffer of a frame, laid out as [adapter.Buffer] says.
type Image struct {
	Width, Height int
	Pixels        []byte
}

// Lens is a square that magnifies the frame's pixels around the one under its
// centre. All of it is in window pixels, and the zero value is none.
type Lens struct {
	Centre mgl32.Vec2
	// Radius is half the square's side, and Zoom the side of a magnified pixel.
	Radius, Zoom float32
}

// Fit centres a frame in a window, as large as it can be. It returns the frame's
// top left corner in window pixels, and the window pixels to one of the frame's.
func Fit(frameWidth, frameHeight, windowWidth, windowHeight int) (origin mgl32.Vec2, scale float32) {
	frame := mgl32.Vec2{float32(max(frameWidth, 1)), float32(max(frameHeight, 1))}
	window := mgl32.Vec2{float32(windowWidth), float32(windowHeight)}
	scale = min(window[0]/frame[0], window[1]/frame[1])
	return window.Sub(frame.Mul(scale)).Mul(0.5), scale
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
