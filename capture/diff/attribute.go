package diff

import (
	"cmp"
	"image"
	"slices"

	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/internal/words"
	"rendercap/scene"
)

// culprit is an object while pixels are laid to it.
type culprit struct {
	Object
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
		c := &culprit{Object: Object{ID: id}}
		for i := range changes {
			c.Changes = append(c.Changes, finding(&changes[i]))
		}
		all[id] = c
	}
	culled := 0
	for id, s := range e.objects {
		c := all[id]
		if c == nil && s.oneSided && e.reframed {
			culled++
			continue
		}
		if c == nil {
			c = &culprit{Object: Object{ID: id}}
			all[id] = c
		}
		c.moved = s.moved
		known := c.Changes
		for _, f := range s.changes {
			if !slices.ContainsFunc(known, func(k Finding) bool { return k.What == f.What }) {
				c.Changes = append(c.Changes, f)
			}
		}
	}
	if culled > 0 {
		e.find(LayerCommands, Different, "culling", "%s in view on one side only", words.Grouped(culled, "object"))
	}
	return all
}

// attribute lays each changed pixel to the changed object that either side
// shows there, else to a change of the whole frame, else to the one changed
// object that can be there without its id, or by its shadow. It returns how many remain.
func (e *evidence) attribute(objects culprits) (unexplained int) {
	var plain, veiled culprit // the rest, by whether something see-through has their ids
	for i := range e.pairs {
		p := &e.pairs[i]
		a, b, rest := objects[p.A], objects[p.B], &plain
		if a != nil && b != nil && a.moved && !b.moved {
			b = nil // what a mover uncovers is its doing
		}
		if p.A != 0 && e.drawn[p.A].seeThrough || p.B != 0 && e.drawn[p.B].seeThrough {
			rest = &veiled
		}
		cmp.Or(b, a, rest).take(p)
	}
	if i := slices.IndexFunc(e.findings, func(c clue) bool { return c.everywhere }); i >= 0 && plain.Pixels+veiled.Pixels > 0 {
		e.findings[i].Pixels = plain.Pixels + veiled.Pixels
		return 0
	}
	var doubted []scene.ObjectID
	for _, rest := range []*culprit{&plain, &veiled} {
		var hidden []scene.ObjectID
		for id, c := range objects {
			if v, ok := e.drawn[id]; rest.Pixels > 0 && (ok && (v.unmarked || rest == &veiled) || e.shadowChanged(c)) {
				hidden = append(hidden, id)
			}
		}
		if len(hidden) == 1 && !e.altered {
			c := objects[hidden[0]]
			c.take(&pixel.Pair{Changed: rest.Pixels, Bounds: rest.bounds})
			c.Inferred = true
			continue
		}
		if unexplained += rest.Pixels; len(hidden) > 1 {
			doubted = hidden // those behind something see-through include the others
		}
	}
	if slices.Sort(doubted); doubted != nil {
		what := listed(doubted)
		if len(e.casters) > 0 {
			what += " or their shadows"
		}
		e.find(LayerPixels, Identical, "no_ids", "no ids show where objects %s lie, so the unexplained pixels may be theirs", what)
	}
	return unexplained
}

// locate adds the objects on which the pixels differ, when none is to blame.
func (e *evidence) locate(objects culprits) {
	for i := range e.pairs {
		p := &e.pairs[i]
		if id := cmp.Or(p.B, p.A); id != 0 {
			if objects[id] == nil {
				objects[id] = &culprit{Object: Object{ID: id}}
			}
			objects[id].take(p)
		}
	}
}

// ranked lists the objects, with the most changed pixels first.
func ranked(objects culprits, names map[scene.ObjectID]string) []Object {
	list := make([]Object, 0, len(objects))
	for id, c := range objects {
		c.Name, c.Bounds = names[id], [4]int{c.bounds.Min.X, c.bounds.Min.Y, c.bounds.Dx(), c.bounds.Dy()}
		if len(c.Changes) > 0 {
			c.Cause = c.Changes[0].Cause
		}
		list = append(list, c.Object)
	}
	slices.SortFunc(list, func(a, b Object) int { return cmp.Or(cmp.Compare(b.Pixels, a.Pixels), cmp.Compare(a.ID, b.ID)) })
	return list
}
