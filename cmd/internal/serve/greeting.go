package serve

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/internal/jsonx"
	"rendercap/renderer/wire"
	"rendercap/scene/scenario"
)

// greeting is how a session opens.
type greeting struct {
	wire.Hello
	// scripted marks a bare scenario, which has a header in place of a hello.
	scripted bool
}

// readGreeting decodes a stream's first message. A hello's unknown keys are
// ignored, since it may come from a newer peer.
func readGreeting(data []byte) (g greeting, err error) {
	if err := jsonx.Unmarshal(data, &g.Hello); err != nil {
		return g, fmt.Errorf("the first message: %w", err)
	}
	switch g.Type {
	case wire.TypeHello:
		return g, nil
	case "":
		return greeting{wire.Hello{Protocol: wire.Protocol, Header: bytes.Clone(data)}, true}, nil
	}
	return g, fmt.Errorf("the first message has the type %q; want a hello, or a scenario's header", g.Type)
}

// peer returns what g asks of the run.
func (g greeting) peer() (job.Peer, error) {
	p := job.Peer{Require: g.Require, FirstFrame: g.Frame, Scripted: g.scripted}
	switch {
	case g.Protocol < 1:
		return p, &peerError{wire.ErrorIncompatible,
			fmt.Errorf("the hello's protocol is %d; want 1 or more (this renderer speaks %d)", g.Protocol, wire.Protocol)}
	case g.Mode != "" && g.Mode != wire.Lockstep && g.Mode != wire.Free:
		return p, &peerError{wire.ErrorBadMessage, fmt.Errorf("the hello's mode is %q; want lockstep or free", g.Mode)}
	case g.Header == nil:
		return p, nil
	}
	r, err := scenario.NewReader(bytes.NewReader(g.Header), "the header", scenario.Options{})
	if err != nil {
		return p, &peerError{wire.ErrorBadMessage, err}
	}
	p.Header = r.Header
	return p, nil
}

// admit starts the run for its first peer, and checks that a later one fits it.
// A peer that is refused changes nothing.
func (s *server) admit(g greeting) error {
	p, err := g.peer()
	if err != nil {
		return err
	}
	if s.Viewer != nil { // it stands in for the engine
		p.Require = slices.DeleteFunc(p.Require, func(c adapter.Capability) bool { return c == adapter.CapPlayerInput })
	}
	if s.live == nil {
		s.header = p.Header
		s.live, err = job.Start(p.Input(), s.Options.Options)
		if err != nil && (g.Header != nil || g.Require != nil || g.Frame != 0) {
			return &peerError{wire.ErrorIncompatible, err} // another peer may ask for less
		} else if err != nil {
			return err
		}
		return s.live.CreateFiles()
	}
	if g.Header != nil && !reflect.DeepEqual(p.Header, s.header) {
		return &peerError{wire.ErrorIncompatible,
			errors.New("the run began with another header; send the same one or none, or restart the renderer")}
	}
	if err := s.live.Renderer.Info().Require(0, p.Require...); err != nil {
		return &peerError{wire.ErrorIncompatible, err}
	}
	return nil
}

func (s *server) engine() wire.Engine {
	r := s.live.Renderer
	info, out := r.Info(), r.Options()
	capabilities := info.Capabilities
	if s.Viewer != nil && !info.Has(adapter.CapPlayerInput) {
		capabilities = append([]adapter.Capability{adapter.CapPlayerInput}, capabilities...)
	}
	return wire.Engine{
		Name: info.Name, Device: r.Device().Name, Capabilities: capabilities,
		Buffers: out.Buffers.Names(), Size: [2]int{out.Width, out.Height},
	}
}

func (s *server) welcome(g greeting) *wire.Welcome {
	r := s.live.Renderer
	return &wire.Welcome{
		Type: wire.TypeWelcome, Protocol: min(g.Protocol, wire.Protocol), Mode: cmp.Or(g.Mode, wire.Lockstep),
		Engine: s.engine(), FPS: r.Options().FPS, GlyphSlots: r.Options().GlyphSlots,
		Version: r.Scene().Version(), Frame: r.NextFrame(),
	}
}
