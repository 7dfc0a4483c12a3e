package program

import (
	"fmt"

	"rendercap/capture"
)

// side is one frame's commands.
type side struct {
	*capture.Program
	traits    []traits
	pipelines map[string]*capture.Pipeline
	// twin has the place of each command on the other side, or -1.
	twin []int
	// rank has each command's place among those of its label and class, from 1, and alike counts those.
	rank  []int
	alike map[[2]int]int
}

// numbers gives each distinct text a number.
type numbers map[string]int

func (n numbers) of(text string) int {
	if _, ok := n[text]; !ok {
		n[text] = len(n)
	}
	return n[text]
}

func newSide(p *capture.Program, n numbers) *side {
	s := &side{Program: p, pipelines: map[string]*capture.Pipeline{}, alike: map[[2]int]int{}}
	content := map[string]int{}
	for i := range p.Pipelines {
		pipeline := &p.Pipelines[i]
		s.pipelines[pipeline.Key], content[pipeline.Key] = pipeline, n.of(fmt.Sprintf("%q%q", pipeline.State, pipeline.Shaders))
	}
	for i := range p.Commands {
		c := &p.Commands[i]
		t := traits{n.of(c.Label), n.of(c.Class()), content[c.Pipeline], n.of(fmt.Sprint(c.Kind, c.Counts)), n.of(c.Constants)}
		if s.pipelines[c.Pipeline] == nil {
			s.pipelines[c.Pipeline], t.pipeline = new(capture.Pipeline), n.of(c.Pipeline)
			content[c.Pipeline] = t.pipeline
		}
		s.alike[[2]int{t.label, t.class}]++
		s.traits, s.twin, s.rank = append(s.traits, t), append(s.twin, -1), append(s.rank, s.alike[[2]int{t.label, t.class}])
	}
	return s
}

// match pairs the commands of two frames, the surest pairs first. It returns
// the places in a of those that it paired out of order.
func match(a, b *side) (moved map[int]bool) {
	moved = map[int]bool{}
	aligned := align(a.traits, b.traits)
	keep := func(exact bool) {
		for _, p := range aligned {
			if i, j := p[0], p[1]; a.twin[i] < 0 && b.twin[j] < 0 && (!exact || a.traits[i] == b.traits[j]) {
				a.twin[i], b.twin[j] = j, i
			}
		}
	}
	keep(true)
	equal := pairBy(a, b, func(s *side, i int) (traits, bool) { return s.traits[i], true })
	keep(false)
	labelled := pairBy(a, b, func(s *side, i int) (traits, bool) {
		return traits{label: s.traits[i].label, class: s.traits[i].class}, s.Commands[i].Label != ""
	})
	// A pair is out of order if it crosses another.
	late, early := make([]int, len(a.twin)+1), make([]int, len(a.twin)+1)
	late[0], early[len(a.twin)] = -1, len(b.twin)
	for i, j := range a.twin {
		late[i+1] = max(late[i], j)
	}
	for i := len(a.twin) - 1; i >= 0; i-- {
		if early[i] = early[i+1]; a.twin[i] >= 0 {
			early[i] = min(early[i], a.twin[i])
		}
	}
	for _, i := range append(equal, labelled...) {
		moved[i] = late[i] > a.twin[i] || early[i+1] < a.twin[i]
	}
	pairBy(a, b, func(s *side, i int) (traits, bool) { // relabelled
		t := s.traits[i]
		t.label = 0
		return t, true
	})
	return moved
}

// pairBy pairs the unpaired commands that have one key, in order, and returns their places in a.
func pairBy(a, b *side, key func(*side, int) (traits, bool)) (paired []int) {
	waiting := map[traits][]int{}
	for j := range b.twin {
		if k, ok := key(b, j); ok && b.twin[j] < 0 {
			waiting[k] = append(waiting[k], j)
		}
	}
	for i := range a.twin {
		if k, ok := key(a, i); ok && a.twin[i] < 0 && len(waiting[k]) > 0 {
			j := waiting[k][0]
			a.twin[i], b.twin[j], waiting[k] = j, i, waiting[k][1:]
			paired = append(paired, i)
		}
	}
	return paired
}
