package adapter

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// Layer is the part of a glyph layer that a frame shows: a window of its cells.
// Pixel coordinates have x right and y down, with (0, 0) at the frame's top left
// corner. A pixel takes the one texel under its centre.
type Layer struct {
	// Slot is where the bank Glyphs is resident in this frame. An engine finds
	// the bank through the table in the last [scene.Commit] that had one.
	Glyphs scene.AssetID
	Slot   int
	// First is where the window's Columns x Rows cells start in Plan.Cells.
	First, Columns, Rows int
	// Wrap repeats the window to the right and downwards.
	Wrap bool
	// Origin is the window's top left corner, in pixels.
	Origin mgl32.Vec2
	// Zoom is in pixels to a texel.
	Zoom float32
	// Min and Max bound the pixels whose centres the layer covers; Max is outside.
	Min, Max [2]int
	// Color multiplies the texels. It is linear, with straight alpha.
	Color mgl32.Vec4
	// The motion of the point p is p*MotionScale + MotionOffset, in pixels.
	MotionScale  float32
	MotionOffset mgl32.Vec2
}
