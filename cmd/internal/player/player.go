// Package player is the window of `serve --window`: it shows a peer's frames, and
// turns the keyboard and a gamepad into the peer's input.
package player

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/hud"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/serve"
)

// The window's titles.
const (
	Title        = "rendercap"
	WaitingTitle = Title + " - waiting for a peer"
)

// Options are what the user asks of a [Player].
type Options struct {
	Bindings Bindings
	HUD      bool
}

// Player is a [serve.Viewer].
type Player struct {
	window    screen.Window
	presenter screen.Presenter
	bindings  Bindings
	hud       *hud.HUD
	content   hud.Content

	input     adapter.Input       // as last polled
	tapped    map[screen.Key]bool // pressed since then, which counts even if released again
	pointer   pointer
	connected bool
	stale     bool // the window does not show what it should
}

// New returns a player for a window with [WaitingTitle], whose presenter is to be the run's engine.
func New(w screen.Window, presenter screen.Presenter, o Options) (*Player, error) {
	h, err := hud.New()
	return &Player{
		window: w, presenter: presenter, bindings: o.Bindings,
		hud: h, content: hud.Content{Quiet: !o.HUD}, tapped: map[screen.Key]bool{},
	}, err
}

// readEvents takes in what has happened to the window.
func (p *Player) readEvents() error {
	for _, e := range p.window.Wait(0) {
		p.pointer.follow(e)
		switch e.Kind {
		case screen.Press:
			p.tapped[e.Key] = true
		case screen.Damage:
			p.stale = true
		}
	}
	state := p.window.State()
	if !state.Focused {
		clear(p.tapped)
	}
	if state.Closing {
		return serve.ErrViewerClosed
	}
	return nil
}

// PollInput implements [adapter.InputSource].
func (p *Player) PollInput(int) (adapter.Input, error) {
	err := p.readEvents()
	p.input = p.bindings.input(func(k screen.Key) bool { return p.tapped[k] || p.window.Held(k) }, p.window.Gamepad())
	clear(p.tapped)
	return p.input, err
}

// Attend implements [serve.Viewer].
func (p *Player) Attend(run *job.Run, connected bool) error {
	if err := p.readEvents(); err != nil {
		return err
	}
	p.setConnected(connected)
	if !connected {
		clear(p.tapped) // they are not meant for the next peer
		p.pointer.wheel = 0
	}
	if run == nil || !p.stale {
		return nil
	}
	return p.show(run)
}

// Present implements [serve.Viewer].
func (p *Player) Present(run *job.Run, frame *adapter.Result) error {
	p.setConnected(true)
	p.content.Result = frame
	p.count(frame.Frame.Messages)
	t := frame.Timings
	p.hud.AddFrame(t.Apply + t.Plan + t.Submit + t.Wait)
	return p.show(run)
}

func (p *Player) setConnected(connected bool) {
	if connected == p.connected {
		return
	}
	p.connected, p.stale, p.input = connected, true, nil
	if connected {
		p.window.SetTitle(Title)
	} else {
		p.window.SetTitle(WaitingTitle)
	}
}

// show presents the last frame. If the window cannot take it, the next Attend tries again.
func (p *Player) show(run *job.Run) error {
	state := p.window.State()
	if state.Width == 0 || state.Height == 0 {
		return nil
	}
	p.describe(state)
	p.content.Validating = run.Renderer.Device().Validating
	overlay, err := p.hud.Overlay(p.content, state)
	if err != nil {
		return err
	}
	shown, err := p.presenter.Present(screen.Picture{Width: state.Width, Height: state.Height, Overlay: overlay})
	run.Note(shown.Messages)
	p.count(shown.Messages)
	p.stale = !shown.OK
	return err
}

func (p *Player) describe(state screen.State) {
	c := &p.content
	c.Status = "no frame yet"
	if c.Result != nil {
		c.Status = fmt.Sprintf("frame %d  %.2f s", c.Result.Plan.Frame, c.Result.Plan.Time)
	}
	switch {
	case !p.connected:
		c.Notice = "waiting for a peer"
	case !state.Focused:
		c.Notice = "no input without focus"
	default:
		var actions []string
		for _, name := range slices.Sorted(maps.Keys(p.input)) {
			actions = append(actions, fmt.Sprintf("%s %.2g", name, p.input[name]))
		}
		c.Notice = strings.Join(actions, "  ")
	}
}

func (p *Player) count(messages []adapter.Message) {
	for _, m := range messages {
		if m.Severity == adapter.SeverityError {
			p.content.Errors++
		} else {
			p.content.Warnings++
		}
	}
}
