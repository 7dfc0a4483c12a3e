package bisect

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// row is a delta of GOOD beside its counterpart in BAD.
type row struct {
	pair[delta]
	frame int
	ops   []pair[op]
}

// edit is the smallest step from GOOD towards BAD: a setting of the header, or
// one op of a row, or the base of a row. The zero edit numbers a model's parts as
// BAD does, which decides the order of equal draws.
type edit struct {
	setting *setting
	row     *row
	op      *pair[op]
}

// frame returns the first frame that the edit can change.
func (e edit) frame() int {
	if e.row == nil {
		return 0
	}
	return e.row.frame
}

// alignDeltas pairs the deltas of each frame, and their ops. A delta that has
// moved to another frame is thus dropped from one and inserted in the other.
func alignDeltas(good, bad []*delta) []*row {
	var rows []*row
	for len(good)+len(bad) > 0 {
		frame := min(nextFrame(good), nextFrame(bad))
		for _, p := range align(takeFrame(&good, frame), takeFrame(&bad, frame), deltaKeys...) {
			ops := align(cmp.Or(p.good, &delta{}).ops, cmp.Or(p.bad, &delta{}).ops, opContent, opSubject)
			rows = append(rows, &row{pair: p, frame: frame, ops: ops})
		}
	}
	return rows
}

func opContent(o *op) string { return o.content }
func opSubject(o *op) string { return o.subject }

// deltaKeys say when two deltas of a frame are counterparts, surest first.
var deltaKeys = []func(*delta) string{
	func(d *delta) string { return strings.Join(mapped(d.ops, opContent), "") },
	func(d *delta) string { return strings.Join(mapped(d.ops, opSubject), ",") },
	func(d *delta) string { return strings.Join(mapped(d.ops[:min(1, len(d.ops))], opSubject), "") },
	func(d *delta) string { return strings.Join(mapped(d.ops[max(0, len(d.ops)-1):], opSubject), "") },
	func(*delta) string { return "" },
}

func nextFrame(deltas []*delta) int {
	if len(deltas) == 0 {
		return math.MaxInt
	}
	return deltas[0].frame
}

// takeFrame removes and returns the leading deltas that belong to frame.
func takeFrame(deltas *[]*delta, frame int) []*delta {
	all, n := *deltas, 0
	for n < len(all) && all[n].frame == frame {
		n++
	}
	*deltas = all[n:]
	return all[:n]
}

// edits returns what turns the row's delta in GOOD into that in BAD.
func (r *row) edits() []edit {
	var edits []edit
	if r.good != nil && r.bad != nil && r.good.stale() != r.bad.stale() {
		edits = append(edits, edit{row: r})
	}
	for i, p := range r.ops {
		if p.good == nil || p.bad == nil || p.good.content != p.bad.content {
			edits = append(edits, edit{row: r, op: &r.ops[i]})
		}
	}
	return edits
}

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
			e.setting.take(&m.settings)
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
			if o != nil && chosen[edit{}] {
				o = o.likeBad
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
