// Package browse is the window in which a person looks at the stored frames of
// a capture, or flips between those of two. It draws no scene, so it needs no assets.
package browse

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/capture"
	"rendercap/cmd/internal/hud"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/probe"
	"rendercap/internal/words"
)

// retry is how soon a window that refused a picture is offered it again.
const retry = 30 * time.Millisecond

// Options are what the user asks to see.
type Options struct {
	// Paths names one capture, or two.
	Paths []string
	// At is the first frame shown; nil for the first that is stored.
	At *int
	// Size is the window's; nil for that of the frame.
	Size         *job.Size
	Engine       adapter.Config
	AllowOutside bool
	HUD          bool
	// Out is told of the pixels that are clicked.
	Out io.Writer
}

// Opener opens a window of a size in pixels, and makes its engine.
type Opener func(title string, size job.Size) (screen.Window, screen.Presenter, error)

type browser struct {
	Options
	window    screen.Window
	presenter screen.Presenter
	hud       *hud.HUD
	device    adapter.Device
	// errors and warnings count validation messages.
	errors, warnings int

	sides  []*side
	frames []int // that any side has, ascending

	side, index int // of those on show
	view        screen.View
	pixel       *image.Point // the one clicked, in the frame
	magnifier   probe.Magnifier
	mark, help  bool
	stale, quit bool
}

// Run shows the captures until the window closes or ctx is done.
func Run(ctx context.Context, o Options, open Opener) (err error) {
	b := &browser{Options: o, stale: true}
	defer func() {
		for _, s := range b.sides {
			_ = s.Close() // only read
		}
	}()
	size, err := b.load()
	if err != nil {
		return err
	}
	if b.hud, err = hud.New(); err != nil {
		return err
	}
	if b.window, b.presenter, err = open(strings.Join(o.Paths, " / ")+" - rendercap", size); err != nil {
		return err
	}
	defer b.window.Close()
	o.Engine.InFlight = 1
	if b.device, err = b.presenter.Start(o.Engine); err != nil {
		return err
	}
	b.note(b.device.Startup)
	err = b.loop(ctx)
	messages, stopped := b.presenter.Stop()
	b.note(messages)
	if err = errors.Join(err, stopped); err == nil && b.errors > 0 {
		err = &job.VerdictError{Reason: "the window gave " + words.Count(b.errors, "validation error")}
	}
	return err
}

// load opens the captures, chooses the first picture, and returns the window's size.
func (b *browser) load() (size job.Size, err error) {
	open := capture.Open
	if b.AllowOutside {
		open = capture.OpenUnconfined
	}
	for _, path := range b.Paths {
		r, err := open(path)
		if err != nil {
			return size, err
		}
		b.sides, b.frames = append(b.sides, &side{path: path, Reader: r}), append(b.frames, r.Frames...)
		if len(r.Frames) == 0 {
			return size, fmt.Errorf("%s: the capture has no frames", path)
		}
	}
	slices.Sort(b.frames)
	b.frames = slices.Compact(b.frames)
	first := b.sides[0].Frames[0]
	if b.At != nil {
		first = *b.At
	}
	if b.index = slices.Index(b.frames, first); b.index < 0 {
		return size, fmt.Errorf("--at %d: no such frame is stored; they run from %d to %d", first, b.frames[0], b.frames[len(b.frames)-1])
	}
	b.side = slices.IndexFunc(b.sides, func(s *side) bool { return slices.Contains(s.Frames, first) })
	s := b.sides[b.side]
	if err := s.seek(first); err != nil {
		return size, err
	}
	stored := s.buffers(first)
	i := slices.IndexFunc(views, func(v screen.View) bool { return stored.Has(v.Buffer()) })
	if i < 0 {
		return size, fmt.Errorf("%s: frame %d was captured without buffers, so it has no pixels", s.path, first)
	}
	b.view = views[i]
	m, err := b.image()
	if err != nil {
		return size, err
	}
	if b.Size != nil {
		return *b.Size, nil
	}
	return windowFor(m), nil
}

// windowFor returns the frame's size, times a whole number that leaves room for
// the display, or divided by one that brings it within a common screen.
func windowFor(m *screen.Image) job.Size {
	if up := min(640/m.Width, 640/m.Height); up > 1 {
		return job.Size{m.Width * up, m.Height * up}
	}
	down := max((m.Width+1919)/1920, (m.Height+1199)/1200)
	return job.Size{max(m.Width/down, 1), max(m.Height/down, 1)}
}

func (b *browser) loop(ctx context.Context) error {
	defer context.AfterFunc(ctx, b.window.Wake)()
	for wait := time.Duration(0); ; {
		for _, event := range b.window.Wait(wait) {
			b.handle(event)
		}
		state := b.window.State()
		if b.quit || state.Closing || ctx.Err() != nil {
			return nil
		}
		if wait = time.Hour; !b.stale || state.Width < 1 || state.Height < 1 {
			continue
		}
		if err := b.present(state); err != nil {
			return err
		}
		if b.stale {
			wait = retry
		}
	}
}

func (b *browser) frame() int { return b.frames[b.index] }

// image returns the buffer on show.
func (b *browser) image() (*screen.Image, error) {
	return b.sides[b.side].image(b.frame(), b.view.Buffer())
}

func (b *browser) present(state screen.State) (err error) {
	p := screen.Picture{Width: state.Width, Height: state.Height, View: b.view, Lens: b.magnifier.Lens(state), MarkNonFinite: b.mark}
	c := hud.Content{
		Status: b.status(), Detail: b.values(b.side), Quiet: !b.HUD, Offer: "H: help",
		Validating: b.device.Validating, Errors: b.errors, Warnings: b.warnings,
	}
	if len(b.frames) > 1 {
		c.Timeline = hud.Timeline{Frame: b.index, Frames: len(b.frames)}
	}
	if b.help {
		c.Keys = b.keyHelp()
	}
	if p.Stored, err = b.image(); err != nil {
		c.Fault = err.Error()
	}
	if b.view == screen.Depth {
		// One range for both, or a flip would change the grey of a surface that stood still.
		var depths [][]byte
		for _, s := range b.sides {
			if m, err := s.image(b.frame(), adapter.Depth); err == nil {
				depths = append(depths, m.Pixels)
			}
		}
		p.Near, p.Far = probe.DepthRange(depths...)
	}
	if p.Overlay, err = b.hud.Overlay(c, state); err != nil {
		return err
	}
	shown, err := b.presenter.Present(p)
	b.note(shown.Messages)
	b.stale = !shown.OK
	return err
}

func (b *browser) status() string {
	text := fmt.Sprintf("%s%s  frame %d (%d of %d)  %s", b.label(b.side), b.Paths[b.side], b.frame(), b.index+1, len(b.frames), b.view)
	if b.mark {
		text += "  not finite: magenta"
	}
	return text
}

// label tells the sides apart, if there are two.
func (b *browser) label(side int) string {
	if len(b.sides) == 1 {
		return ""
	}
	return string(rune('A'+side)) + ": "
}

// values describes the clicked pixel in one of the captures; nil if there is none.
func (b *browser) values(side int) []string {
	if b.pixel == nil {
		return nil
	}
	heading := fmt.Sprintf("%sframe %d, pixel %d,%d", b.label(side), b.frame(), b.pixel.X, b.pixel.Y)
	return append([]string{heading}, b.sides[side].values(b.frame(), *b.pixel)...)
}

func (b *browser) note(messages []adapter.Message) {
	for _, m := range messages {
		job.LogValidation(m)
		if m.Severity == adapter.SeverityError {
			b.errors++
		} else {
			b.warnings++
		}
	}
}
