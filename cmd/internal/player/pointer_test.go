package player

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter/screen"
)

func TestPointerIsInTheFramesPixels(t *testing.T) {
	// A frame of 100x50 is shown twice as large, under a bar of 50 pixels.
	window := screen.State{Width: 200, Height: 200, Focused: true}
	var p pointer
	if got := p.poll(100, 50, window); got.At != nil {
		t.Errorf("an unseen pointer is at %v", *got.At)
	}
	p.follow(screen.Event{Kind: screen.Scroll, Notches: 2})
	p.follow(screen.Event{Kind: screen.Scroll, Notches: 1})
	if got := p.poll(100, 50, window); got.At != nil || got.Wheel != 3 {
		t.Errorf("over the bar, got %+v", got)
	}
	p.follow(screen.Event{Kind: screen.Move, At: mgl32.Vec2{21, 50}})
	if got := p.poll(100, 50, window); got.At == nil || *got.At != [2]float32{10.25, -0.25} || got.Wheel != 0 {
		t.Errorf("got %v and %g notches", got.At, got.Wheel)
	}
	window.Focused = false
	if got := p.poll(100, 50, window); got.At != nil {
		t.Errorf("without the focus, it is at %v", *got.At)
	}
}
