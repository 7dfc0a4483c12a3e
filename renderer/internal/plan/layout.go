package plan

import (
	"cmp"
	"slices"

	"rendercap/adapter"
	"rendercap/scene"
)

// layout is what holds while the scene's Layout stands still. Its numbers are
// indices in items, and in the slices of poses.
type layout struct {
	version uint64
	// items holds every object: first the drawn ones, which have a mesh, by
	// phase, order and id.
	items    []item
	drawn    int
	index    map[scene.ObjectID]int32
	walk     []step  // every item, parents first
	lights   []int32 // by id
	emitters []int32 // by id
	// assets lists all that the draws may use, ascending.
	assets []scene.AssetID
	// morphed lists the items that have weights, of which there are weightCount.
	morphed     []int32
	weightCount int
	// posed counts the joints and weights that a frame may need.
	posed int
}

// none stands for a missing item.
const none = -1

type item struct {
	object  *scene.Object
	look    *look // nil without a mesh
	serial  uint64
	id      scene.ObjectID
	weights int32 // where its morph weights start in poses.weights
}

type step struct {
	object       *scene.Object
	item, parent int32
}

func (l *layout) find(id scene.ObjectID) int32 {
	if i, ok := l.index[id]; ok {
		return i
	}
	return none
}

// build lays s out afresh, unless it is past poseLimit.
func (l *layout) build(s *scene.Scene) error {
	l.version, l.drawn, l.weightCount, l.posed = s.Layout(), 0, 0, 0
	l.items, l.lights, l.morphed = slices.Grow(l.items[:0], s.ObjectCount()), l.lights[:0], l.morphed[:0]
	l.emitters = l.emitters[:0]
	looks := map[lookIDs]*look{}
	for o := range s.Objects() {
		it := item{object: o, serial: o.Serial, id: o.ID}
		if o.Mesh != scene.NoAsset {
			ids := lookIDs{o.Mesh, o.Material, o.Skin}
			if looks[ids] == nil {
				looks[ids] = newLook(s, ids)
			}
			it.look = looks[ids]
			l.drawn++
			l.posed += it.joints() + it.targets()
		}
		l.items = append(l.items, it)
	}
	if err := poseLimit.Check(l.posed); err != nil {
		return err
	}
	slices.SortFunc(l.items, compareItems)

	if l.index == nil {
		l.index = make(map[scene.ObjectID]int32, len(l.items))
	}
	clear(l.index)
	for i := range l.items {
		it := &l.items[i]
		l.index[it.id] = int32(i)
		if it.object.Light != nil {
			l.lights = append(l.lights, int32(i))
		}
		if it.object.Emitter != nil {
			l.emitters = append(l.emitters, int32(i))
		}
		if n := it.targets(); n > 0 {
			it.weights, l.morphed = int32(l.weightCount), append(l.morphed, int32(i))
			l.weightCount += n
		}
	}
	byID := func(a, b int32) int { return cmp.Compare(l.items[a].id, l.items[b].id) }
	slices.SortFunc(l.lights, byID)
	slices.SortFunc(l.emitters, byID)
	l.buildWalk(s)
	l.link(looks)
	return nil
}

func compareItems(a, b item) int {
	switch {
	case a.look == b.look:
		return cmp.Compare(a.id, b.id)
	case a.look == nil:
		return 1
	case b.look == nil:
		return -1
	}
	return cmp.Or(cmp.Compare(a.look.phase, b.look.phase), cmp.Compare(a.look.order, b.look.order), cmp.Compare(a.id, b.id))
}

// buildWalk keeps as near as it can to the scene's own order, which is roughly
// that of the objects in memory.
func (l *layout) buildWalk(s *scene.Scene) {
	l.walk = slices.Grow(l.walk[:0], len(l.items))
	seen := make([]bool, len(l.items))
	var visit func(int32)
	visit = func(i int32) {
		if i == none || seen[i] {
			return
		}
		seen[i] = true
		o := l.items[i].object
		parent := l.find(o.Parent)
		visit(parent)
		l.walk = append(l.walk, step{o, i, parent})
	}
	for o := range s.Objects() {
		visit(l.index[o.ID])
	}
}

// link lists the assets, and points each look at its own and at its joints.
func (l *layout) link(looks map[lookIDs]*look) {
	l.assets = l.assets[:0]
	for _, look := range looks {
		l.assets = append(l.assets, look.uses...)
	}
	slices.Sort(l.assets)
	l.assets = slices.Compact(l.assets)
	for _, look := range looks {
		for _, id := range look.uses {
			i, _ := slices.BinarySearch(l.assets, id)
			look.assets = append(look.assets, i)
		}
		if look.key.Has(adapter.KeySkinned) {
			for _, id := range look.skin.Joints[:min(len(look.skin.Joints), look.mesh.JointCount())] {
				look.joints = append(look.joints, l.index[id])
			}
		}
	}
}
