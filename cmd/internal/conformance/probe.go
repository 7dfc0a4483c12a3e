package conformance

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer"
	"rendercap/scene"
)

// probe is what one rule works with, and what it has found.
type probe struct {
	open    Factory
	info    adapter.Info
	faults  []string
	skipped string // why the rule does not apply
}

func (p *probe) require(ok bool, format string, args ...any) bool {
	if !ok {
		p.faults = append(p.faults, fmt.Sprintf(format, args...))
	}
	return ok
}

func (p *probe) succeeds(what string, err error) bool {
	return p.require(err == nil, "%s: %v", what, err)
}

// options asks for every buffer that the engine offers, in light that reaches
// the colour buffer unchanged.
func (p *probe) options() renderer.Options {
	return renderer.Options{Validation: adapter.ValidationOff, InFlight: 1, Output: adapter.Output{
		Width: 64, Height: 48, Buffers: p.info.Buffers & (1<<adapter.BufferCount - 1),
		Background: mgl32.Vec4{0.1, 0.2, 0.3, 1}, Tonemap: adapter.TonemapNone,
	}}
}

// stage is a started engine. After an error, which is a fault, it does nothing.
type stage struct {
	*probe
	*renderer.Renderer
	engine adapter.Engine
	broken bool
}

// with starts a new engine, runs body and stops it. It returns Stop's messages.
func (p *probe) with(o renderer.Options, body func(*stage)) []adapter.Message {
	engine, err := p.open()
	if !p.succeeds("load", err) {
		return nil
	}
	r, err := renderer.New(engine, o)
	if !p.succeeds("start", err) {
		return nil
	}
	s := &stage{probe: p, Renderer: r, engine: engine}
	s.apply("the camera", camera())
	body(s)
	messages, err := r.Close()
	p.succeeds("stop", err)
	return messages
}

// offers skips the rule unless the engine has one of the buffers.
func (p *probe) offers(buffers ...adapter.Buffer) bool {
	wanted := adapter.Buffers(buffers...)
	if p.info.Buffers&wanted == 0 {
		p.skipped = "it offers none of the buffers " + wanted.String()
	}
	return p.skipped == ""
}

// surfaceBuffers are those in which a still surface shows.
var surfaceBuffers = []adapter.Buffer{adapter.Color, adapter.HDR, adapter.Depth, adapter.Normal, adapter.ID}

// drawing makes a rule of body, which needs one of the surfaceBuffers.
func drawing(body func(*stage)) func(*probe) {
	return func(p *probe) {
		if p.offers(surfaceBuffers...) {
			p.with(p.options(), body)
		}
	}
}

func (s *stage) try(what string, step func() error) bool {
	s.broken = s.broken || !s.succeeds(what, step())
	return !s.broken
}

func (s *stage) apply(what string, ops ...scene.Op) {
	s.try(what, func() error { return s.Apply(&scene.Delta{Ops: ops}) })
}

// output changes the output of later frames.
func (s *stage) output(change func(*adapter.Output)) {
	out := s.Options().Output
	change(&out)
	s.try("output", func() error { return s.SetOutput(out) })
}

// draw returns the next frame, or nil after an error.
func (s *stage) draw(what string) (result *adapter.Result) {
	s.try(what, func() (err error) { result, err = s.Draw(); return err })
	return result
}

// expect applies ops, draws a frame, and compares it with want.
func (s *stage) expect(what string, want picture, ops ...scene.Op) {
	s.apply(what, ops...)
	if result := s.draw(what); result != nil {
		s.compare(what, &result.Plan.Output, result.Frame, want)
	}
}

// show spawns cards in an empty scene and expects to see them.
func (s *stage) show(what string, cards ...card) {
	s.expect(what, picture{cards: cards}, spawn(cards...)...)
}
