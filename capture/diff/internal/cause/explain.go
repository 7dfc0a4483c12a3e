package cause

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

// maxChanges is the most that an object lists, so that a deep hierarchy or a
// large skeleton costs no more than a small one.
const maxChanges = 16

// note is a change on its way to being reported.
type note struct {
	Change
	// minor marks what is unlikely to show in a pixel.
	minor bool
	// first marks what outweighs an object's other changes, and posed a clip's work.
	first, posed bool
}

// explanation turns the gaps into the changes of the things that are drawn.
type explanation struct {
	*Tracker
	own       map[key][]note
	placement map[scene.ObjectID][]note
	contrasts map[[2]key][]note
	standings [2]map[scene.ObjectID]standing
	// told holds the origins that have been reported.
	told map[Origin]bool
	out  Changes
}

func (t *Tracker) explain() *Changes {
	x := &explanation{Tracker: t, own: map[key][]note{}, placement: map[scene.ObjectID][]note{}, told: map[Origin]bool{}}
	x.out = Changes{Objects: map[scene.ObjectID][]Change{}, Names: map[scene.ObjectID]string{}}
	x.contrasts, x.standings = map[[2]key][]note{}, [2]map[scene.ObjectID]standing{{}, {}}
	if len(t.gaps) > 0 {
		keys := slices.SortedFunc(maps.Keys(t.gaps), key.Compare)
		for _, k := range keys {
			x.own[k] = x.notes(k)
		}
		x.view()
		x.objects()
		x.layers()
		for _, k := range keys {
			for _, n := range x.about(k, x.own[k]) {
				// What a model's assets do to the picture is told with the nodes that have them.
				if loaded := t.numbering.loaded[k]; !x.told[n.Origin] && (!loaded || n.Field == existence || t.word(k) == "clip" || !x.contrasted(k)) {
					if loaded {
						n.Effect = Harmless
					}
					x.global(n, t.word(k), false)
				}
			}
		}
	}
	x.out.Global = append(x.out.Global, t.events...)
	out := x.out
	return &out
}

// contrasted reports whether an asset has been compared with its twin for a node.
func (x *explanation) contrasted(k key) bool {
	_, done := x.contrasts[[2]key{k, k}]
	return done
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
	// An optimiser may hang a node's mesh from an unnamed child.
	for _, s := range []*side{t.b, t.a} {
		if o := s.scene.Object(scene.ObjectID(k.ID)); k.Class == scene.ClassObject && t.numbering.loaded[k] && o != nil {
			for range 2 { // and its primitives from that
				if o = s.scene.Object(o.Parent); o == nil || o.Name != "" {
					return or(o, scene.Object{}).Name
				}
			}
		}
	}
	return ""
}

// note words the gap between a field of a part of A, and that of a part of B.
func (t *Tracker) note(a, b key, name string, g gap) note {
	n := note{Change: Change{Field: name, Origin: g.origin}, minor: g.past, posed: g.posed}
	n.What, n.Text = words(name, t.label(b, name), g)
	n.Shapes = t.either(b, existence) == "mesh" || t.either(b, existence) == "skin" ||
		b.Class == scene.ClassObject && (placesOrHides(n) || name == existence || name == "mesh" || name == "weights")
	if (g.posed || strings.HasPrefix(name, scene.ChannelPrefix)) && !t.numbering.byEssence && t.numbering.Objects > 0 {
		n.Text, n.Effect = n.Text+", or is only renumbered", Faint
	}
	switch name {
	case "name", "owns":
		n.Effect = Harmless
	case "shader":
		n.Text = "changed shader from " + t.a.shaderOf(a) + " to " + t.b.shaderOf(b)
	case "content":
		t.wordContent(&n, a, b)
	}
	return n
}

// notes words the gaps of one part, sorted by field.
func (x *explanation) notes(k key) []note {
	a, b := x.a.scene.Object(scene.ObjectID(k.ID)), x.b.scene.Object(scene.ObjectID(k.ID))
	_, refolded := x.gaps[k]["matrix"]
	var out []note
	for _, name := range slices.Sorted(maps.Keys(x.gaps[k])) {
		g := x.gaps[k][name]
		n := x.note(k, k, name, g)
		switch o, loaded := cmp.Or(b, a), x.numbering.loaded[k]; {
		case k.Class != scene.ClassObject || g.posed:
		case name == existence && o.Mesh == scene.NoAsset && o.Light == nil && o.Emitter == nil:
			n.Effect = Harmless
		case name == "parent":
			n.Effect, n.minor = x.displacement(a.Parent, b.Parent, false), loaded
			if loaded {
				n.Text = "hangs from another parent"
			}
		case loaded && (name == "mesh" || name == "material" || name == "skin"):
			x.exchanged(&n, g)
		case loaded && name == "matrix":
			out = append(out, unfold(a, b, n)...)
			continue
		case loaded && refolded && places(n):
			continue
		}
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
		out[i].Root = cmp.Or(out[i].Root, out[i].Text)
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
		out[i].Root = cmp.Or(out[i].Root, subject+" "+out[i].Text)
		if out[i].What = what; what == "shader" && out[i].Field == "content" {
			out[i].Text = "differs because " + out[i].Root
		} else {
			out[i].Text = "depends on " + subject + ", which " + out[i].Text
		}
	}
	return out
}

func (x *explanation) global(n note, what string, everywhere bool) {
	n.What, n.Everywhere = what, everywhere && n.Effect != Harmless
	x.out.Global = append(x.out.Global, n.Change)
	x.told[n.Origin] = true
}

// chief puts the strongest and then the latest changes first, and drops repeats and the excess.
func chief(notes []note) []note {
	slices.SortStableFunc(notes, func(p, q note) int {
		switch {
		case p.Effect != q.Effect:
			return cmp.Compare(p.Effect, q.Effect)
		case p.first != q.first && p.Origin.Frame == q.Origin.Frame:
			if p.first {
				return -1
			}
			return 1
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
		if n.Root == "" {
			n.Root = x.subject(k) + " " + n.Text
		}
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
