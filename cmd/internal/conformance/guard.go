package conformance

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/scene"
)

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
