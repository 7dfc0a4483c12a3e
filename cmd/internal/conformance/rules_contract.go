package conformance

import (
	"fmt"
	"reflect"
	"slices"

	"rendercap/adapter"
	"rendercap/scene"
)

func judgeDescription(p *probe) {
	info := p.info
	p.require(info.Name != "", "the name is empty")
	p.require(info.Version != "", "the version is empty")
	p.require(info.Buffers>>adapter.BufferCount == 0, "the buffer set %#x holds an unknown buffer", uint32(info.Buffers))
	for i, c := range info.Capabilities {
		p.require(slices.Index(info.Capabilities, c) == i, "the capability %s is listed twice", c)
	}
	p.require(info.Interface >= 2 || !info.Has(adapter.CapPlayerInput),
		"%s needs interface version 2; it has %d", adapter.CapPlayerInput, info.Interface)
	p.with(p.options(), func(s *stage) {
		later := s.engine.Describe()
		p.require(reflect.DeepEqual(info, later), "it is %v before the start and %v after", info, later)
		p.require(!s.Device().Validating, "it says that it validates, with validation off")
	})
}

func judgeRestart(p *probe) {
	p.with(p.options(), func(*stage) {})
	for range 2 {
		p.with(p.options(), func(s *stage) {
			s.apply("a card", spawn(cardAt(1, red, 0, 0, -4))...)
			s.draw("a card")
		})
	}
}

// judgeInstances gives two engines different assets under the same ids.
func judgeInstances(first *stage) {
	mine, theirs := cardAt(1, red, -1, 0, -4), cardAt(1, green, 1, 0, -4)
	theirs.half = 2
	first.show("the first engine", mine)
	first.with(first.options(), func(second *stage) {
		second.show("the second engine", theirs)
		first.expect("the first, beside the second", picture{cards: []card{mine}})
	})
	first.expect("the first, after the second", picture{cards: []card{mine}})
}

func judgeInput(p *probe) {
	if !p.info.Has(adapter.CapPlayerInput) {
		p.skipped = "it lacks the capability " + string(adapter.CapPlayerInput)
		return
	}
	p.with(p.options(), func(s *stage) {
		_, polls := s.engine.(adapter.InputSource)
		p.require(polls, "it has %s, but cannot be polled", adapter.CapPlayerInput)
		for frame := range 8 {
			what := fmt.Sprint("frame ", frame)
			s.try(what, func() error { _, err := s.PollInput(); return err })
			s.draw(what)
		}
	})
}

func judgeValidation(p *probe) {
	if !p.info.Has(adapter.CapValidation) {
		p.skipped = "it lacks the capability " + string(adapter.CapValidation)
		return
	}
	silent := func(when string, messages []adapter.Message) {
		for _, m := range messages {
			p.require(false, "%s: %s %s: %s", when, m.Severity, m.ID, m.Text)
		}
	}
	o := p.options()
	o.Validation = adapter.ValidationAuto
	silent("stop", p.with(o, func(s *stage) {
		if !s.Device().Validating {
			p.skipped = "validation is not available here"
			return
		}
		silent("start", s.Device().Startup)
		s.tour(func(what string, r *adapter.Result) { silent(what, r.Frame.Messages) })
	}))
}

func judgeReadOnly(p *probe) {
	open := p.open
	p.open = func() (adapter.Engine, error) {
		engine, err := open()
		return &guard{Engine: engine, probe: p}, err
	}
	p.with(p.options(), func(s *stage) { s.tour(func(string, *adapter.Result) {}) })
}

// guard notices an engine that writes to a plan or an asset. It serves one slot.
// It compares printed values, since an asset's digest is cached.
type guard struct {
	adapter.Engine
	probe *probe
	// lent holds the assets seen so far, and the plan in flight.
	lent []loan
}

type loan struct {
	name   string
	print  func() string
	before string
}

func (g *guard) lend(name string, printed func() string) {
	g.lent = append(g.lent, loan{name, printed, printed()})
}

func (g *guard) Commit(c *scene.Commit) error {
	for _, change := range c.Assets {
		// Only assets that carry an engine's data are lent; the scene edits its tile scenes.
		switch change.Asset.(type) {
		case *scene.Mesh, *scene.Material, *scene.Texture, *scene.GlyphBank:
			change.Asset.Digest() // fills the cache, which is printed too
			g.lend(fmt.Sprint("asset ", change.ID), func() string { return fmt.Sprint(change.Asset) })
		}
	}
	return g.Engine.Commit(c)
}

func (g *guard) Submit(slot int, plan *adapter.Plan) error {
	g.lend(fmt.Sprint("the plan of frame ", plan.Frame), func() string { return fmt.Sprint(plan) })
	return g.Engine.Submit(slot, plan)
}

func (g *guard) Wait(slot int) (*adapter.Frame, error) {
	frame, err := g.Engine.Wait(slot)
	for i, l := range g.lent {
		g.lent[i].before = l.print()
		g.probe.require(g.lent[i].before == l.before, "%s was changed", l.name)
	}
	g.lent = g.lent[:len(g.lent)-1]
	return frame, err
}
