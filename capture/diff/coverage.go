package diff

import (
	"slices"
	"strings"
)

// Names lists the parts for people, as in "the depth buffer".
func (p *Parts) Names() (names []string) {
	for _, buffer := range p.Buffers {
		names = append(names, "the "+buffer+" buffer")
	}
	for _, kind := range p.Kinds {
		names = append(names, "the "+kind+" records")
	}
	if p.Export {
		names = append(names, "the export")
	}
	if p.Reference {
		names = append(names, "the export's reference")
	}
	return names
}

// only returns the parts that a side has to itself.
func (r *Report) only(s *source) *Parts {
	if s.side == "A" {
		return &r.OnlyInA
	}
	return &r.OnlyInB
}

// pairs lists each side with its opposite.
func (c *comparison) pairs() [2][2]*source { return [2][2]*source{{c.a, c.b}, {c.b, c.a}} }

// cover adds what a frame left out.
func (r *Report) cover(e *evidence) {
	r.OnlyInA.Buffers = union(r.OnlyInA.Buffers, e.onlyInA)
	r.OnlyInB.Buffers = union(r.OnlyInB.Buffers, e.onlyInB)
	r.leaveOut(e.leftOut...)
}

func (r *Report) leaveOut(things ...string) {
	for _, thing := range things {
		if len(r.NotCompared) < maxContext && !slices.Contains(r.NotCompared, thing) {
			r.NotCompared = append(r.NotCompared, thing)
		}
	}
}

// caveat ends the verdict line with all that the verdict does not cover.
func (r *Report) caveat() string {
	var parts []string
	for i, p := range []*Parts{&r.OnlyInA, &r.OnlyInB} {
		if names := p.Names(); names != nil {
			parts = append(parts, strings.Join(names, ", ")+" (only in "+"AB"[i:i+1]+")")
		}
	}
	if parts = append(parts, r.NotCompared...); len(parts) == 0 {
		return ""
	}
	return "; not compared: " + strings.Join(parts, ", ")
}
