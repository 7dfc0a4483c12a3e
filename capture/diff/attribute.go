package diff

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/internal/words"
	"rendercap/scene"
)

// culprit is an object while pixels are laid to it.
type culprit struct {
	Object
	// effect is that of its strongest change, and shapes is true if one alters its place or form.
	effect cause.Effect
	shapes bool
	moved  bool
	bounds image.Rectangle
}

type culprits map[scene.ObjectID]*culprit

func (c *culprit) take(p *pixel.Pair) {
	c.Pixels, c.bounds = c.Pixels+p.Changed, c.bounds.Union(p.Bounds)
}

// mergeObjects joins what the logs and the records say of each object.
func (e *evidence) mergeObjects(logged *cause.Changes) culprits {
	all := make(culprits, len(logged.Objects))
	for id, changes := range logged.Objects {
		c := &culprit{Object: Object{ID: id}, effect: cause.Harmless}
		for i := range changes {
			c.effect = min(c.effect, changes[i].Effect)
			c.Changes = append(c.Changes, finding(&changes[i]))
		}
		c.shapes = slices.ContainsFunc(changes, func(x cause.Change) bool { return x.Shapes && x.Effect == c.effect && x.Effect != cause.Harmless })
		all[id] = c
	}
	culled := 0
	for id, s := range e.objects {
		c := all[id]
		// The log says all that has changed in a model. Its draws may add rounding, and other numbers.
		effect := cause.Visible
		if e.numbering.Loaded(id) && len(logged.Objects)+len(logged.Global) > 0 {
			effect = cause.Faint
			if s.changes = slices.DeleteFunc(s.changes, func(f Finding) bool { return f.What == "mesh" || f.What == "material" }); len(s.changes) == 0 {
				continue
			}
		}
		if (c == nil || c.effect == cause.Harmless) && s.oneSided && e.reframed {
			culled++
			continue
		}
		if c == nil {
			c = &culprit{Object: Object{ID: id}, effect: cause.Harmless}
			all[id] = c
		}
		c.moved = s.moved
		news := slices.DeleteFunc(s.changes, func(f Finding) bool {
			return slices.ContainsFunc(c.Changes, func(k Finding) bool { return k.What == f.What && !k.Harmless })
		})
		if len(news) > 0 && effect < c.effect {
			c.Changes, c.effect = append(news, c.Changes...), effect
		} else {
			c.Changes = append(c.Changes, news...)
		}
	}
	if culled > 0 {
		e.find(LayerCommands, Different, "culling", "%s in view on one side only", words.Grouped(culled, "object"))
	}
	return all
}

// attribute lays each changed pixel to a cause, in the order of docs/diff.md. It returns how many remain.
func (e *evidence) attribute(objects culprits) (unexplained int) {
	unshown := objects.blameShown(e.pairs, cause.Visible)
	if len(unshown) == 0 || e.blameFrame(objects, unshown, cause.Visible) {
		return 0
	}
	var plain, veiled []pixel.Pair // the rest, by whether something see-through has their ids
	for _, p := range e.blameEdges(objects, unshown, cause.Visible) {
		if p.A != 0 && e.drawn[p.A].seeThrough || p.B != 0 && e.drawn[p.B].seeThrough {
			veiled = append(veiled, p)
		} else {
			plain = append(plain, p)
		}
	}
	var doubted []scene.ObjectID
	var left []pixel.Pair
	for i, rest := range [][]pixel.Pair{plain, veiled} {
		var hidden []*culprit
		for id, c := range objects {
			if v, ok := e.drawn[id]; len(rest) > 0 && c.effect == cause.Visible && (ok && (v.unmarked || i == 1) || e.shadowChanged(c)) {
				hidden = append(hidden, c)
			}
		}
		if len(hidden) > 0 && !e.altered && !slices.ContainsFunc(hidden, func(c *culprit) bool { return !c.sameCause(hidden[0]) }) {
			slices.MinFunc(hidden, byPixels).infer(rest)
			continue
		}
		if left = append(left, rest...); len(hidden) > 1 {
			doubted = nil // those behind something see-through include the others
			for _, c := range hidden {
				doubted = append(doubted, c.ID)
			}
		}
	}
	if slices.Sort(doubted); doubted != nil {
		what := listed(doubted)
		if len(e.casters) > 0 {
			what += " or their shadows"
		}
		e.find(LayerPixels, Identical, "no_ids", "no ids show where objects %s lie, so the unexplained pixels may be theirs", what)
	} else if !e.altered {
		left = e.blameFaint(objects, left)
	}
	return changed(left)
}

// blameShown lays pixels to the objects with a change of an effect that their ids show, and returns the rest.
func (all culprits) blameShown(pairs []pixel.Pair, effect cause.Effect) (rest []pixel.Pair) {
	for _, p := range pairs {
		if c := all.shown(&p, effect); c != nil {
			c.take(&p)
		} else {
			rest = append(rest, p)
		}
	}
	return rest
}

// blameFaint lays pixels to what can alter them only by rounding or order, and returns the rest.
func (e *evidence) blameFaint(objects culprits, pairs []pixel.Pair) []pixel.Pair {
	rest := objects.blameShown(pairs, cause.Faint)
	if rest != nil && e.blameFrame(objects, rest, cause.Faint) {
		return nil
	}
	rest = e.blameEdges(objects, rest, cause.Faint)
	if rest != nil && e.reordered && !e.has("drift") {
		e.find(LayerCommands, Identical, "order", "things are drawn in another order").Pixels = changed(rest)
		return nil
	}
	return rest
}

// blameFrame lays pixels to a change of the whole frame that has an effect, or to
// the object that such a change followed. It reports whether there is one.
func (e *evidence) blameFrame(objects culprits, pairs []pixel.Pair, effect cause.Effect) bool {
	var follower *clue
	for i := range e.findings {
		switch c := &e.findings[i]; {
		case !c.everywhere || c.effect != effect:
		case !c.automatic:
			c.Pixels = changed(pairs)
			return true
		case follower == nil:
			follower = c
		}
	}
	if follower == nil {
		return false
	}
	var leader *culprit
	for _, c := range objects {
		if c.shapes && (leader == nil || cmp.Or(cmp.Compare(c.effect, leader.effect), byPixels(c, leader)) < 0) {
			leader = c
		}
	}
	if leader == nil {
		follower.Pixels = changed(pairs)
	} else {
		leader.infer(pairs)
		leader.Inferred, leader.Followed = false, follower.What
	}
	return true
}

// shown returns the object with a change of an effect that either side shows at a pair's pixels, or nil.
func (all culprits) shown(p *pixel.Pair, effect cause.Effect) *culprit {
	a, b := all[p.A], all[p.B]
	switch {
	case a == nil || a.effect != effect:
		a = nil
	case b != nil && a.moved && !b.moved:
		b = nil // what a mover uncovers is its doing
	}
	if b != nil && b.effect == effect {
		return b
	}
	return a
}

func changed(pairs []pixel.Pair) (n int) {
	for i := range pairs {
		n += pairs[i].Changed
	}
	return n
}

func byPixels(a, b *culprit) int {
	return cmp.Or(cmp.Compare(b.Pixels, a.Pixels), cmp.Compare(a.ID, b.ID))
}

func (c *culprit) sameCause(other *culprit) bool {
	return c == other || c.root() != "" && c.root() == other.root()
}

// infer takes pixels at which no id shows the object.
func (c *culprit) infer(pairs []pixel.Pair) {
	for i := range pairs {
		c.take(&pairs[i])
	}
	c.Inferred = true
}

// locate adds the objects on which the pixels differ, when none is to blame.
func (e *evidence) locate(objects culprits) {
	for i := range e.pairs {
		p := &e.pairs[i]
		if id := cmp.Or(p.B, p.A); id != 0 {
			if objects[id] == nil {
				objects[id] = &culprit{Object: Object{ID: id}}
			}
			if c := objects[id]; len(c.Changes) == 0 { // a harmless change must not seem to have them
				c.take(p)
			}
		}
	}
}

// ranked lists the objects, with the most changed pixels first.
// Each has its id in B, or if B lacks it, in A.
func (e *evidence) ranked(objects culprits, name func(scene.ObjectID) string) []Object {
	list := make([]Object, 0, len(objects))
	for _, c := range slices.SortedFunc(maps.Values(objects), func(a, b *culprit) int {
		return cmp.Or(cmp.Compare(b.Pixels, a.Pixels), cmp.Compare(a.effect, b.effect), cmp.Compare(a.ID, b.ID))
	}) {
		id := c.ID
		if inA := e.numbering.InA(id); slices.ContainsFunc(c.Changes, func(f Finding) bool { return f.What == "removed" }) {
			c.ID = inA
		} else if inA != id {
			c.IDInA = inA
		}
		c.Name, c.Bounds = name(id), [4]int{c.bounds.Min.X, c.bounds.Min.Y, c.bounds.Dx(), c.bounds.Dy()}
		if len(c.Changes) > 0 {
			c.Cause = c.Changes[0].Cause
		}
		list = append(list, c.Object)
	}
	return list
}
