package conformance

import (
	"fmt"
	"reflect"
	"slices"

	"rendercap/adapter"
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
func judgeInstances(p *probe) {
	p.drawing(func(first *stage) {
		mine, theirs := cardAt(1, red, -1, 0, -4), cardAt(1, green, 1, 0, -4)
		theirs.half = 2
		first.show("the first engine", mine)
		p.drawing(func(second *stage) {
			second.show("the second engine", theirs)
			first.expect("the first, beside the second", picture{cards: []card{mine}})
		})
		first.expect("the first, after the second", picture{cards: []card{mine}})
	})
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
