package cause

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rendercap/scene"
)

// gap is a field that differs, and the op that made it so.
type gap struct {
	a, b   string
	origin Origin
	// past marks an emitter's field that is equal again. Its particles are not.
	past bool
	// posed marks a field that a clip has set on either side.
	posed bool
}

// compare brings the gaps up to date with what the sides have set.
func (t *Tracker) compare(frame int) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(t.a.dirty)), maps.Keys(t.b.dirty))
	if len(keys) > 0 && len(t.gaps) > 0 {
		t.latest = nil
	}
	// Clips come first, since what they drive takes the blame from them.
	rank := func(k key) int {
		if k.Class == scene.ClassAsset && t.either(k, existence) == "material" {
			return 1
		} else if k.Class < scene.ClassAsset {
			return 2
		}
		return 0
	}
	slices.SortFunc(keys, func(x, y key) int { return cmp.Or(rank(x)-rank(y), y.Compare(x)) })
	for _, k := range slices.Compact(keys) {
		t.comparePart(k, frame)
		if !t.a.has(k) && !t.b.has(k) {
			delete(t.a.marks, k)
			delete(t.b.marks, k)
		}
	}
	if len(keys) > 0 {
		t.a.dirty, t.b.dirty = map[key][]write{}, map[key][]write{}
		if len(t.gaps) > 0 {
			t.latest = nil
		}
	}
}

// suspects returns the fields of a part that may have come to differ, and
// whether they stand in for all its earlier gaps.
func (t *Tracker) suspects(k key) (names []string, anew bool) {
	for _, w := range slices.Concat(t.a.dirty[k], t.b.dirty[k]) {
		names = append(names, w.name)
	}
	switch kind := t.a.field(k, existence); {
	case kind == "" || kind != t.b.field(k, existence):
		return []string{existence}, true
	case slices.Contains(names, existence):
		names, anew = slices.Concat(t.a.fieldNames(k), t.b.fieldNames(k)), true
	}
	slices.Sort(names)
	return slices.Compact(names), anew
}

func (t *Tracker) comparePart(k key, frame int) {
	if t.a.kept(k) && t.b.kept(k) && t.a.scene.Alike(t.b.scene, k) {
		delete(t.gaps, k)
		return
	}
	old := t.gaps[k]
	var now map[string]gap
	names, anew := t.suspects(k)
	if !anew {
		now = maps.Clone(old)
	}
	for _, name := range names {
		g := gap{a: t.a.get(k, name), b: t.b.get(k, name)}
		was, differed := old[name]
		switch {
		case g.a == g.b && differed && shapesParticles(name):
			was.past = true
			g = was
		case g.a == g.b:
			delete(now, name)
			continue
		case differed && !was.past && was.a == g.a && was.b == g.b:
			g = was
		default:
			g.origin, g.posed = t.blame(k, name, frame), t.a.mark(k, name).posed || t.b.mark(k, name).posed
		}
		if now == nil {
			now = map[string]gap{}
		}
		now[name] = g
	}
	if len(now) > 0 && t.a.get(k, scene.EmitterStart) == moment(frame) && t.b.get(k, scene.EmitterStart) == moment(frame) {
		maps.DeleteFunc(now, func(_ string, g gap) bool { return g.past }) // both emitters start afresh
	}
	if t.gaps[k] = now; len(now) == 0 {
		delete(t.gaps, k)
	}
}

// shapesParticles reports whether a field's past values show in an emitter's particles.
func shapesParticles(name string) bool {
	name, ok := strings.CutPrefix(name, scene.EmitterPrefix)
	return ok && slices.Contains([]string{"seed", "rate", "lifetime", "velocity", "spread", "gravity", "bursts", "max_particles"}, name)
}

// blame finds the op that makes a field differ. The part's gaps are still
// those from before the frame.
func (t *Tracker) blame(k key, name string, frame int) Origin {
	a, b := t.a.mark(k, name), t.b.mark(k, name)
	if origin, ok := t.blameClip(k, a, b); ok {
		return origin
	}
	for _, by := range []*step{b.by, a.by} {
		if by != nil && !by.shared && by.origin.Frame == frame {
			return by.origin
		}
	}
	if t.retimed != nil && !t.sameTime(frame) && (a.posed && b.posed || name == "playback") {
		return *t.retimed
	}
	// An op that both sides share has different effects, so something differed before it.
	for _, name := range []string{name, existence, "parent"} {
		if was, ok := t.gaps[k][name]; ok {
			return was.origin
		}
		for _, w := range slices.Concat(t.b.dirty[k], t.a.dirty[k]) {
			if w.name == name && !w.by.shared {
				return w.by.origin
			}
		}
	}
	// The order of the ops differs, or the settings do.
	if b.by == nil || a.by != nil && a.by.origin.Frame > b.by.origin.Frame {
		return a.by.origin
	}
	return b.by.origin
}

// blameClip finds the cause of a difference in the clip that drove a part.
func (t *Tracker) blameClip(k key, a, b mark) (Origin, bool) {
	var chief *gap
	for _, m := range []mark{b, a} {
		if m.posed {
			gaps := t.gaps[m.clip.Part()]
			for _, name := range t.drivers(m.clip.Part(), k) {
				if g, differs := gaps[name]; differs && (chief == nil || g.origin.Frame > chief.origin.Frame) {
					chief = &g
				}
			}
		}
	}
	if chief == nil {
		return Origin{}, false
	}
	return chief.origin, true
}

// drivers lists the fields in which a clip differs that bear on a part that it drives, sorted.
func (t *Tracker) drivers(clip, driven key) (names []string) {
	gaps := t.gaps[clip]
	add := func(name string) {
		if _, differs := gaps[name]; differs {
			names = append(names, name)
		}
	}
	if driven.Class == scene.ClassObject { // which spares a walk over a skeleton's channels for each joint
		for _, path := range objectPaths {
			add(scene.ChannelField(scene.ObjectID(driven.ID), path))
		}
	} else {
		for name := range gaps {
			if target, ok := scene.ChannelTarget(name); ok && target == driven {
				add(name)
			}
		}
	}
	for _, name := range []string{"duration", existence, "playback"} {
		add(name)
	}
	slices.Sort(names)
	return names
}

var objectPaths = slices.DeleteFunc(scene.ChannelPaths(), func(p scene.ChannelPath) bool {
	return (&scene.Channel{Path: p}).Target().Class != scene.ClassObject
})
