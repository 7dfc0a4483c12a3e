package main

import (
	"image"
	"image/color"
	"maps"
	"os"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
	"rendercap/renderer/wire"
)

// servesOn sends the programs that a test starts to a display of its own.
func servesOn(t *testing.T) *xtest.Display {
	d := xtest.Start(t)
	t.Setenv("DISPLAY", d.Env()[len("DISPLAY="):])
	return d
}

// awaitInput draws frames until the peer is told of want.
func (p *socketPeer) awaitInput(want adapter.Input) {
	p.t.Helper()
	xtest.Eventually(p.t, "a change of input", func() (told bool) {
		p.send(`{"type": "frame"}`)
		for got := nextAnswer[wire.Input](p); got.Type != wire.TypeFrame; got = nextAnswer[wire.Input](p) {
			told = got.Type == wire.TypeInput && maps.Equal(got.Actions, want)
		}
		return told
	})
}

func TestServeWindowShowsThePeersFrame(t *testing.T) {
	d, out := servesOn(t), newFolder(t)
	c := piped(t, "--window", "--hud=false", "--validation", "on", "-o", string(out))
	w := d.Window()
	c.greet(`{"type": "hello", "protocol": 1, "require": ["player_input"], "header": {"scenario": 1, "background": [0, 0, 1, 1]}}`)
	c.applies("{" + redQuadOps + "}")
	c.draws(`{"type": "frame", "capture": true}`)
	frame := out.color(t, 0)
	if frame.At(0, 0) == frame.At(48, 32) {
		t.Fatal("the frame is blank")
	}
	// The frame is centred between black bars, and is shown anew with no help from the peer.
	shows := func(width int) func() bool {
		return func() bool {
			got, left := w.Pixels(), image.Pt((width-96)/2, 0)
			for i := range width * 64 {
				at, want := image.Pt(i%width, i/width), color.Color(color.Black)
				if p := at.Sub(left); p.In(frame.Bounds()) {
					want = frame.At(p.X, p.Y)
				}
				if got.At(at.X, at.Y) != color.NRGBAModel.Convert(want) {
					return false
				}
			}
			return true
		}
	}
	xtest.Eventually(t, "the frame", shows(96))
	w.Resize(160, 64)
	xtest.Eventually(t, "the frame in a wider window", shows(160))
	w.Minimize()
	c.draws(`{"type": "frame"}`)
	w.Restore()
	xtest.Eventually(t, "the frame in the restored window", shows(160))

	w.Close()
	if got := heard[wire.Error](c, wire.TypeError); got.Code != wire.ErrorClosed || !got.Fatal {
		t.Errorf("the peer was told %+v", got)
	}
	if log := c.exits(0).stderr.String(); log != "" {
		t.Errorf("the run logged %s", log)
	}
	rendercap(t, "check", string(out)).exits(0)
}

func TestServeWindowTurnsKeysIntoActions(t *testing.T) {
	d := servesOn(t)
	keys := writeFile(t, "keys.json", `{"actions": {"steer": {"left": -0.5}, "fire": {"mouse_left": 1}}}`)
	l := startListening(t, "--adapter", "vulkan", "--validation", "on", "--size", "320x200", "--window", "--bindings", keys)
	w := d.Window()
	mustContain(t, w.Title(), "waiting")
	p := l.join()

	w.Click(xtest.Left, image.Pt(5, 5)) // over before any frame
	p.awaitInput(adapter.Input{"fire": 1})
	p.awaitInput(nil)
	w.Down("Left")
	p.awaitInput(adapter.Input{"steer": -0.5})
	w.Blur()
	p.awaitInput(nil)

	// With no peer, the display is drawn anew to say so.
	before := w.Pixels()
	p.hangUp()
	xtest.Eventually(t, "a notice", func() bool { return string(w.Pixels().Pix) != string(before.Pix) })
	mustContain(t, w.Title(), "waiting")
	l.join().applies(spawnCubes(1))
}

func TestServeWindowEndsWithoutAPeer(t *testing.T) {
	d := servesOn(t)
	listener := rendercap(t, "serve", "--listen", "--window").with("RENDERCAP_TOKEN=" + peerToken)
	testkit.Must(t, listener.Start())
	d.Window().Close()
	listener.exits(0)

	c := piped(t, "--window")
	d.Window()
	testkit.Must(t, c.Process.Signal(os.Interrupt))
	c.exits(exitInterrupted)
}

func TestServeWindowRefusals(t *testing.T) {
	t.Setenv("DISPLAY", "")
	rendercap(t, "serve", "--window").fails(exitEnvironment, "no display", "rendercap capture")
	rendercap(t, "serve", "--window", "--adapter", "null").fails(exitUsage, "--adapter vulkan")
	rendercap(t, "serve", "--vsync=false").fails(exitUsage, "need --window")
	keys := writeFile(t, "keys.json", `{"actions": {"jump": {"spcae": 1}}}`)
	rendercap(t, "serve", "--window", "--bindings", keys).fails(exitUsage, "keys.json:1:", `"space"`)
}
