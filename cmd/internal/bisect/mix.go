package bisect

import (
	"cmp"
	"errors"

	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// mix is GOOD with some edits, up to a frame.
type mix struct {
	settings job.Settings
	steps    []step
}

// step is a delta of a mix.
type step struct {
	frame int
	row   *row // nil for a delta that the flags ask for
	ops   []*op
	base  *uint64
	stale bool
	// outcome, which settle sets, is nil if the delta applies.
	outcome *scene.Rejection
}

// mix returns GOOD with edits, up to frame last. It is yet to be settled.
func (s *search) mix(edits []edit, last int) *mix {
	m, chosen := &mix{settings: s.shared(s.good)}, map[edit]bool{}
	for _, e := range edits {
		chosen[e] = true
		if e.setting != nil {
			e.setting.Copy(&m.settings, s.bad.settings)
		}
	}
	for _, r := range s.rows {
		if r.frame > last {
			break
		}
		from := cmp.Or(r.good, r.bad)
		if chosen[edit{row: r}] {
			from = r.bad
		}
		next := step{frame: r.frame, row: r, base: from.base, stale: from.stale()}
		for i, p := range r.ops {
			o := p.good
			if chosen[edit{row: r, op: &r.ops[i]}] {
				o = p.bad
			}
			if o != nil {
				next.ops = append(next.ops, o)
			}
		}
		if len(next.ops) > 0 || r.good != nil && r.bad != nil {
			m.steps = append(m.steps, next)
		}
	}
	return m
}

// settle applies the steps to a scene, without drawing, to renumber their bases
// and learn their outcomes. It returns false if an edit lacks another that it
// depends on: a delta is rejected that neither side rejects, or a glyph bank is missing.
func (m *mix) settle() bool {
	world := scene.NewWithSlots(*m.settings.GlyphSlots)
	for i := range m.steps {
		s := &m.steps[i]
		switch version := world.Version(); {
		case s.base != nil && !s.stale:
			s.base = &version
		case s.base != nil && *s.base == version:
			s.base = new(version + 1)
		}
		_, err := world.Apply(s.delta(i))
		s.outcome, _ = errors.AsType[*scene.Rejection](err)
		if err != nil && (s.outcome == nil || s.row != nil && !rejected(s.row.good) && !rejected(s.row.bad)) {
			return false
		}
		if drawn := i+1 == len(m.steps) || m.steps[i+1].frame > s.frame; drawn && lacksGlyphs(world) {
			return false
		}
	}
	return true
}

func rejected(d *delta) bool { return d != nil && d.outcome != nil }

func lacksGlyphs(world *scene.Scene) bool {
	_, layers := world.Bound()
	for i := range layers {
		if _, _, err := world.ResolveGlyphs(i); err != nil && !layers[i].Hidden {
			return true
		}
	}
	return false
}

func (s *step) delta(index int) *scene.Delta {
	return &scene.Delta{Index: index, Base: s.base, Ops: sceneOps(s.ops)}
}

// playback is the [scene.Source] of a mix.
type playback struct {
	steps []step
	next  int
}

func (p *playback) Next(frame int) (*scene.Delta, error) {
	if p.next == len(p.steps) || p.steps[p.next].frame > frame {
		return nil, nil
	}
	p.next++
	return p.steps[p.next-1].delta(p.next - 1), nil
}
