package main

import (
	"image"
	"testing"

	"rendercap/internal/testkit/xtest"
	"rendercap/renderer/wire"
)

func TestServeWindowGivesThePointerAndTheWheel(t *testing.T) {
	d := servesOn(t)
	l := startListening(t, "--adapter", "vulkan", "--size", "320x200", "--window")
	w, p := d.Window(), l.join()
	w.Click(xtest.Left, image.Pt(40, 30))
	w.Do("click --repeat 2 4") // the wheel, turned away
	var sum wire.Pointer
	xtest.Eventually(t, "the pointer, and two notches", func() bool {
		p.send(`{"type": "frame"}`)
		for got := nextAnswer[wire.Input](p); got.Type != wire.TypeFrame; got = nextAnswer[wire.Input](p) {
			if got.Type == wire.TypeInput {
				sum = wire.Pointer{At: got.At, Wheel: sum.Wheel + got.Wheel}
			}
		}
		return sum.At != nil && *sum.At == [2]float32{40, 30} && sum.Wheel == 2
	})
}
