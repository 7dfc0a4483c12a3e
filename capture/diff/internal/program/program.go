// Package program words how the commands of two frames of a Vulkan program differ.
package program

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/internal/words"
)

// Change is one difference, and the commands that share it.
type Change struct {
	// What is a stable word, and Text what follows a command's name: "changed its blend state (...)".
	What, Text string
	// Commands names them: "draw 'shadow/wheel'".
	Commands []string
}

// kinds lists the values of [Change.What], the most telling first. Push constants
// come late, since they follow from much else.
var kinds = []string{"shader", "state", "drawn", "call", "count", "range", "order", "push_constants", "label", "name"}

// Harmless reports whether the change cannot affect a pixel.
func (c *Change) Harmless() bool { return c.What == "label" || c.What == "name" }

// changes gathers the changes of a frame.
type changes struct {
	list  []*Change
	index map[string]*Change
}

func (all *changes) add(command, what, text string) {
	c := all.index[text]
	if c == nil {
		c = &Change{What: what, Text: text}
		all.index[text], all.list = c, append(all.list, c)
	}
	c.Commands = append(c.Commands, command)
}

// Compare matches the commands of two frames by label, content and order, so
// that an inserted one shifts no other, and returns how they differ.
func Compare(x, y *capture.Program) []*Change {
	n := numbers{}
	a, b := newSide(x, n), newSide(y, n)
	moved := match(a, b)
	all := &changes{index: map[string]*Change{}}
	for i, j := range a.twin {
		if j < 0 {
			all.add(a.name(i), "drawn", "is only in A")
			continue
		}
		note := func(what, text string) { all.add(a.name(i), what, text) }
		c, d := &a.Commands[i], &b.Commands[j]
		if a.traits[i].pipeline != b.traits[j].pipeline {
			comparePipelines(a.pipelines[c.Pipeline], b.pipelines[d.Pipeline], note)
		}
		compareCommands(c, d, note)
		if moved[i] {
			note("order", "is at another place in the order")
		}
	}
	for j, i := range b.twin {
		if i < 0 {
			all.add(b.name(j), "drawn", "is only in B")
		}
	}
	slices.SortStableFunc(all.list, func(c, d *Change) int { return slices.Index(kinds, c.What) - slices.Index(kinds, d.What) })
	return all.list
}

// name names a command by its label, or else by its place in the frame.
func (s *side) name(i int) string {
	c, alike := &s.Commands[i], s.alike[[2]int{s.traits[i].label, s.traits[i].class}]
	switch {
	case c.Label != "" && alike > 1:
		return fmt.Sprintf("%s %s (%d of %d)", c.Class(), quoted(c.Label), s.rank[i], alike)
	case c.Label != "":
		return c.Class() + " " + quoted(c.Label)
	case c.PipelineName != "":
		return fmt.Sprintf("%s #%d (pipeline %s)", c.Class(), i, quoted(c.PipelineName))
	}
	return fmt.Sprintf("%s #%d", c.Class(), i)
}

// quoted keeps the end of a long label, which is its innermost part.
func quoted(name string) string {
	const most = 120
	if runes := []rune(name); len(runes) > most {
		name = "..." + string(runes[len(runes)-most:])
	}
	return "'" + name + "'"
}

func spaced(word string) string { return strings.ReplaceAll(word, "_", " ") }

func comparePipelines(a, b *capture.Pipeline, note func(what, text string)) {
	if len(a.Shaders)+len(a.State) == 0 || len(b.Shaders)+len(b.State) == 0 {
		note("state", "changed its pipeline")
		return
	}
	var stages, digests []string
	for _, stage := range jsondiff.Keys(a.Shaders, b.Shaders) {
		if x, y := a.Shaders[stage], b.Shaders[stage]; x != y {
			stages, digests = append(stages, spaced(stage)), append(digests, fmt.Sprintf("%.8s to %.8s", cmp.Or(x, "none"), cmp.Or(y, "none")))
		}
	}
	if stages != nil {
		noun := "shader"
		if len(stages) > 1 {
			noun = "shaders"
		}
		note("shader", fmt.Sprintf("changed its %s %s (%s)", words.List(stages, "and"), noun, strings.Join(digests, ", ")))
	}
	// Fields that one side lacks follow from a switch, so they are told only if nothing else is.
	groups, oneSided := map[string][]string{}, map[string][]string{}
	for _, key := range jsondiff.Keys(a.State, b.State) {
		x, inA := a.State[key]
		y, inB := b.State[key]
		if group, field, _ := strings.Cut(key, "."); x != y || inA != inB {
			text := fmt.Sprintf("%s %s to %s", spaced(field), cmp.Or(x, "unset"), cmp.Or(y, "unset"))
			if inA && inB {
				groups[group] = append(groups[group], text)
			} else {
				oneSided[group] = append(oneSided[group], text)
			}
		}
	}
	for _, group := range jsondiff.Keys(groups, oneSided) {
		fields := cmp.Or(strings.Join(groups[group], ", "), strings.Join(oneSided[group], ", "))
		note("state", fmt.Sprintf("changed its %s state (%s)", group, fields))
	}
}

// amounts are the numbers of a command that say how much it does. The rest say where it reads.
var amounts = []string{"vertices", "indices", "instances", "groups_x", "groups_y", "groups_z", "draws", "max_draws"}

func compareCommands(a, b *capture.Command, note func(what, text string)) {
	if a.Kind != b.Kind {
		note("call", fmt.Sprintf("changed its call (%s to %s)", a.Kind, b.Kind))
	} else if !maps.Equal(a.Counts, b.Counts) {
		parts := map[string][]string{}
		for _, key := range jsondiff.Keys(a.Counts, b.Counts) {
			what := "range"
			if slices.Contains(amounts, key) {
				what = "count"
			}
			if x, y := a.Counts[key], b.Counts[key]; x != y {
				parts[what] = append(parts[what], fmt.Sprintf("%s %d to %d", spaced(key), x, y))
			}
		}
		for _, what := range slices.Sorted(maps.Keys(parts)) {
			note(what, fmt.Sprintf("changed its %s (%s)", what, strings.Join(parts[what], ", ")))
		}
	}
	if a.Constants != b.Constants {
		note("push_constants", "changed its push constants")
	}
	if a.Label != "" && b.Label == "" {
		note("label", "has no label in B")
	} else if a.Label != b.Label {
		note("label", "is labelled "+quoted(b.Label)+" in B")
	}
	if a.PipelineName != b.PipelineName {
		note("name", fmt.Sprintf("changed its pipeline's name (%s to %s)", quoted(a.PipelineName), quoted(b.PipelineName)))
	}
}
