package cause

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

// maxChanges is the most that an object lists, so that a deep hierarchy or a
// large skeleton costs no more than a small one.
const maxChanges = 16

// note is a change on its way to being reported.
type note struct {
	Change
	field string
	// minor marks what is unlikely to show in a pixel.
	minor bool
}

// explanation turns the gaps into the changes of the things that are drawn.
type explanation struct {
	*Tracker
	own       map[key][]note
	placement map[scene.ObjectID][]note
	// told holds the origins that have been reported.
	told map[Origin]bool
	out  Changes
}

func (t *Tracker) explain() *Changes {
	x := &explanation{Tracker: t, own: map[key][]note{}, placement: map[scene.ObjectID][]note{}, told: map[Origin]bool{}}
	x.out = Changes{Objects: map[scene.ObjectID][]Change{}, Names: map[scene.ObjectID]string{}}
	if len(t.gaps) > 0 {
		keys := slices.SortedFunc(maps.Keys(t.gaps), key.Compare)
		for _, k := range keys {
			x.own[k] = t.notes(k)
		}
		x.view()
		x.objects()
		x.layers()
		for _, k := range keys {
			for _, n := range x.about(k, x.own[k]) {
				if !x.told[n.Origin] {
					x.global(n, t.word(k), false)
				}
			}
		}
	}
	x.out.Global = append(x.out.Global, t.events...)
	out := x.out
	return &out
}

// either returns a field's value in b, or failing that in a.
func (t *Tracker) either(k key, name string) string {
	return cmp.Or(t.b.get(k, name), t.a.get(k, name))
}

func (t *Tracker) name(k key) string {
	for _, s := range []*side{t.b, t.a} {
		if name, _ := jsontext.AppendUnquote(nil, s.get(k, "name")); len(name) > 0 { // nil if there is none
			return string(name)
		}
	}
	return ""
}

// notes words the gaps of one part, sorted by field.
func (t *Tracker) notes(k key) []note {
	var out []note
	for _, name := range slices.Sorted(maps.Keys(t.gaps[k])) {
		g := t.gaps[k][name]
		n := note{Change: Change{Origin: g.origin}, field: name, minor: g.past || name == "name" || name == "owns"}
		n.What, n.Text = words(name, t.label(k, name), g)
		out = append(out, n)
	}
	return out
}

// about returns notes with k as their subject.
func (x *explanation) about(k key, notes []note) []note {
	if len(notes) == 0 {
		return nil
	}
	out, subject := slices.Clone(notes), x.subject(k)
	for i := range out {
		out[i].Text = subject + " " + out[i].Text
	}
	return out
}

// through returns a part's notes as those of an object that depends on it.
func (x *explanation) through(k key, what string, notes []note) []note {
	if len(notes) == 0 {
		return nil
	}
	out, subject := slices.Clone(notes), x.subject(k)
	for i := range out {
		out[i].What, out[i].Text = what, "depends on "+subject+", which "+out[i].Text
	}
	return out
}

func (x *explanation) global(n note, what string, everywhere bool) {
	n.What, n.Everywhere = what, everywhere
	x.out.Global = append(x.out.Global, n.Change)
	x.told[n.Origin] = true
}

// chief puts the latest changes first, and drops repeats and the excess.
func chief(notes []note) []note {
	slices.SortStableFunc(notes, func(p, q note) int {
		switch {
		case p.minor == q.minor:
			return cmp.Compare(q.Origin.Frame, p.Origin.Frame)
		case p.minor:
			return 1
		}
		return -1
	})
	var out []note
	for _, n := range notes {
		if len(out) < maxChanges && !slices.ContainsFunc(out, func(o note) bool { return o.Change == n.Change }) {
			out = append(out, n)
		}
	}
	return out
}

// report adds the notes of part k to those of the id that it is drawn with.
func (x *explanation) report(oid scene.ObjectID, k key, notes []note) {
	if len(notes) == 0 {
		return
	}
	for _, n := range notes {
		x.told[n.Origin] = true
	}
	for _, n := range chief(notes) {
		if !slices.Contains(x.out.Objects[oid], n.Change) {
			x.out.Objects[oid] = append(x.out.Objects[oid], n.Change)
		}
	}
	if name := x.name(k); name != "" {
		x.out.Names[oid] = name
	}
}

// only returns the notes that keep accepts.
func only(notes []note, keep func(note) bool) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return !keep(n) })
}
