package player

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
	"rendercap/renderer/wire"
)

// pointer follows the mouse.
type pointer struct {
	at    *mgl32.Vec2 // in the window's pixels; nil until it has been seen
	wheel float32     // notches since the last poll
}

func (p *pointer) follow(e screen.Event) {
	if e.Kind == screen.Move || e.Kind == screen.Scroll {
		p.at, p.wheel = &e.At, p.wheel+e.Notches
	}
}

// poll returns the pointer over a frame that is fitted to the window.
func (p *pointer) poll(width, height int, window screen.State) (out wire.Pointer) {
	out.Wheel, p.wheel = p.wheel, 0
	if p.at == nil || !window.Focused || window.Width == 0 || window.Height == 0 {
		return out
	}
	origin, scale := screen.Fit(width, height, window.Width, window.Height)
	// The window names a pixel by its corner, and the frame by its centre.
	at := p.at.Add(mgl32.Vec2{0.5, 0.5}).Sub(origin).Mul(1 / scale)
	if at[0] >= 0 && at[1] >= 0 && at[0] < float32(width) && at[1] < float32(height) {
		out.At = &[2]float32{at[0] - 0.5, at[1] - 0.5}
	}
	return out
}

// PollPointer returns the pointer as of the last PollInput, for a frame's size in pixels.
func (p *Player) PollPointer(width, height int) wire.Pointer {
	return p.pointer.poll(width, height, p.window.State())
}
