package cause

import (
	"maps"
	"slices"
	"strings"

	"rendercap/capture"
	"rendercap/scene"
)

// Match finds the things that two logs have in common, whatever their ids: the
// nodes and assets of models, and the layers of tile scenes.
func Match(readerA, readerB *capture.Reader) *Numbering {
	n := &Numbering{ids: map[key]key{}, back: map[key]key{}, loaded: map[key]bool{}}
	if readerA == nil || readerB == nil {
		return n
	}
	a, b := takeCensus(readerA), takeCensus(readerB)
	n.byEssence = !a.bareClips && !b.bareClips
	var all []*thing
	for _, id := range slices.Sorted(maps.Keys(a.models)) {
		if x, y := a.models[id], b.models[id]; y != nil && a.stable(x) && b.stable(y) {
			matchNodes(x.nodes, y.nodes)
			matchAssets(x, y)
			for _, t := range slices.Concat(y.nodes, y.assets) {
				n.loaded[t.key] = true
			}
			all = slices.Concat(all, x.nodes, x.assets)
		}
	}
	n.renumber(all, a, b)
	n.matchLayers(a, b)
	return n
}

// stable reports whether each id of a model means one thing throughout the log.
func (c *census) stable(m *model) bool {
	return !slices.ContainsFunc(slices.Concat(m.nodes, m.assets), func(t *thing) bool { return c.made[t.key] > 1 })
}

// renumber gives the things of A their twins' ids, and moves aside whatever else of A has one of those.
func (n *Numbering) renumber(things []*thing, a, b *census) {
	free := map[scene.Class]int64{}
	unused := func(k key) key {
		for k.ID = free[k.Class] + 1; a.made[k]+b.made[k] > 0; {
			k.ID++
		}
		free[k.Class] = k.ID
		return k
	}
	done := map[key]bool{}
	for _, t := range things {
		to := t.key
		switch {
		case t.twin == nil && b.made[to] > 0:
			to = unused(to)
		case t.twin == nil || t.twin.key == to:
		case t.Class == scene.ClassObject:
			to, n.Objects = t.twin.key, n.Objects+1
		default:
			to, n.Assets = t.twin.key, n.Assets+1
		}
		n.set(t.key, to)
		n.loaded[to], done[t.key] = true, true
	}
	for _, k := range slices.SortedFunc(maps.Keys(a.made), key.Compare) {
		if _, taken := n.back[k]; taken && !done[k] {
			n.set(k, unused(k))
		}
	}
}

// trait is what things of one kind must have in common to be twins. Those for
// which of gives "" are passed over, and if unique, so are those that share a value.
type trait struct {
	of     func(*thing) string
	unique bool
}

// join pairs the things that are still single by each trait in turn, and among equals in order.
func join(a, b []*thing, traits ...trait) {
	type group struct{ kind, value string }
	for _, by := range traits {
		groups := map[group][2][]*thing{}
		for side, things := range [][]*thing{a, b} {
			for _, t := range things {
				if t.twin != nil {
					continue
				}
				if g := (group{t.kind, by.of(t)}); g.value != "" {
					members := groups[g]
					members[side] = append(members[side], t)
					groups[g] = members
				}
			}
		}
		for _, g := range groups {
			for i := 0; i < min(len(g[0]), len(g[1])) && (!by.unique || len(g[0])+len(g[1]) == 2); i++ {
				g[0][i].twin, g[1][i].twin = g[1][i], g[0][i]
			}
		}
	}
}

func matchNodes(a, b []*thing) {
	join(a, b,
		trait{of: func(t *thing) string { return t.path + t.content + t.place }},
		trait{of: func(t *thing) string { // the number in the name of a primitive or an instance is only its place in a list
			if t.parent == nil || !strings.HasPrefix(t.name, t.parent.name+"[") {
				return ""
			}
			return t.parent.path + t.content + t.place
		}},
		trait{of: func(t *thing) string { return t.path }, unique: true},
		trait{of: func(t *thing) string { return t.label + t.content + t.place }},
		trait{of: func(t *thing) string { return t.label }, unique: true},
	)
	// Empty nodes are all alike, so they follow their children.
	carriers := func(list []*thing) []*thing {
		return slices.DeleteFunc(slices.Clone(list), func(t *thing) bool { return t.kind == "" })
	}
	material := func(t *thing) string { return or(t.uses[1], thing{}).name }
	join(carriers(a), carriers(b),
		trait{of: func(t *thing) string { return t.content + t.place }},
		trait{of: func(t *thing) string { return or(t.uses[0], thing{}).content + t.place }},
		trait{of: func(t *thing) string { return t.path + t.content }},
		trait{of: func(t *thing) string { return t.content }},
		trait{of: func(t *thing) string { return material(t) + t.place }},
		trait{of: func(t *thing) string { return t.place }, unique: true},
		trait{of: func(t *thing) string { return t.path + "/" + material(t) }},
		trait{of: func(t *thing) string { return t.path }},
	)
	for _, t := range slices.Backward(a) {
		if t.twin != nil {
			marry(t.parent, t.twin.parent)
		}
	}
	join(a, b, trait{of: func(t *thing) string { return t.path + t.place }}, trait{of: func(t *thing) string { return t.path }})
}

// marry makes twins of two things of one kind, if both are there and single.
func marry(a, b *thing) {
	if a != nil && b != nil && a.twin == nil && b.twin == nil && a.kind == b.kind {
		a.twin, b.twin = b, a
	}
}

func matchAssets(a, b *model) {
	join(a.assets, b.assets,
		trait{of: func(t *thing) string { return t.content + t.name }, unique: true},
		trait{of: func(t *thing) string { return t.content }, unique: true},
		trait{of: func(t *thing) string { return t.name }, unique: true},
	)
	for _, t := range slices.Concat(a.nodes, a.assets) {
		for i := 0; t.twin != nil && i < len(t.uses); i++ {
			marry(t.uses[i], t.twin.uses[i])
		}
	}
	join(a.assets, b.assets, trait{of: func(t *thing) string { return t.content }}, trait{of: func(t *thing) string {
		if t.kind == "clip" {
			return t.kind
		}
		return ""
	}})
}

// matchLayers matches layers by name, and the rest in order. Tile scenes share
// their layers' default ids, so it does nothing if they disagree on one.
func (n *Numbering) matchLayers(a, b *census) {
	to, from, moved := map[key]key{}, map[key]key{}, 0
	for id, x := range a.layers {
		y := b.layers[id]
		if x == nil || y == nil {
			continue
		}
		join(x, y, trait{of: func(t *thing) string { return t.name }}, trait{of: func(*thing) string { return "layer" }})
		for _, t := range x {
			twin := t.twin
			switch {
			case twin == nil && t.Index >= len(y):
				twin = t
			case twin == nil:
				twin = &thing{key: t.key}
				twin.Index += len(x) + len(y)
				twin.drawnAs = scene.FirstLayerID + scene.ObjectID(twin.Index)
			case twin.Index != t.Index:
				moved++
			}
			to[t.key] = twin.key
			if p, q := t.drawnAs.Part(), twin.drawnAs.Part(); p.ID != 0 && q.ID != 0 {
				if to[p].ID != 0 && to[p] != q || from[q].ID != 0 && from[q] != p {
					return
				}
				to[p], from[q] = q, p
			}
		}
		// The places of the layers that only B has must be empty in A.
		for _, t := range y {
			if t.twin == nil {
				to[key{Class: t.Class, ID: t.ID, Index: -1 - t.Index}] = t.key
			}
		}
	}
	for p, q := range to {
		n.set(p, q)
	}
	n.Layers = moved
}
