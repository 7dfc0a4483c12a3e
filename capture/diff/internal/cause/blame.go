package cause

import (
	"maps"
	"slices"
	"strings"
)

// gap is a field that differs, and the op that made it so.
type gap struct {
	a, b   string
	origin Origin
	// past marks an emitter's field that is equal again. Its particles are not.
	past bool
}

// compare brings the gaps up to date with what the sides have set.
func (t *Tracker) compare(frame int) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(t.a.dirty)), maps.Keys(t.b.dirty))
	if len(keys) > 0 && len(t.gaps) > 0 {
		t.latest = nil
	}
	// Objects come after assets, since a pose takes the blame from its clip.
	slices.SortFunc(keys, func(x, y key) int { return y.compare(x) })
	for _, k := range slices.Compact(keys) {
		t.compareEntity(k, frame)
		if !t.a.entities[k].exists() && !t.b.entities[k].exists() {
			delete(t.a.entities, k)
			delete(t.b.entities, k)
		}
	}
	if len(keys) > 0 {
		t.a.dirty, t.b.dirty = map[key][]write{}, map[key][]write{}
		if len(t.gaps) > 0 {
			t.latest = nil
		}
	}
}

func (t *Tracker) compareEntity(k key, frame int) {
	a, b := t.a.entities[k], t.b.entities[k]
	var names []string
	for _, w := range slices.Concat(t.a.dirty[k], t.b.dirty[k]) {
		names = append(names, w.name)
	}
	old := t.gaps[k]
	now := maps.Clone(old)
	if slices.Contains(names, existence) || !a.exists() || !b.exists() {
		now, names = nil, []string{existence}
		if a.exists() && a.get(existence) == b.get(existence) {
			names = slices.AppendSeq(slices.Collect(maps.Keys(a.fields)), maps.Keys(b.fields))
		}
	}
	for _, name := range names {
		g := gap{a: a.get(name), b: b.get(name)}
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
			g.origin = t.blame(k, name, frame)
		}
		if now == nil {
			now = map[string]gap{}
		}
		now[name] = g
	}
	if start := a.field(emitterPrefix + "start"); start.value != "" && start.value == b.get(emitterPrefix+"start") &&
		start.by.origin.Frame == frame {
		maps.DeleteFunc(now, func(_ string, g gap) bool { return g.past }) // both emitters start afresh
	}
	if t.gaps[k] = now; len(now) == 0 {
		delete(t.gaps, k)
	}
}

// shapesParticles reports whether a field's past values show in an emitter's particles.
func shapesParticles(name string) bool {
	name, ok := strings.CutPrefix(name, emitterPrefix)
	return ok && slices.Contains([]string{"seed", "rate", "lifetime", "velocity", "spread", "gravity", "bursts", "max_particles"}, name)
}

// blame finds the op that makes a field differ. The entity's gaps are still
// those from before the frame.
func (t *Tracker) blame(k key, name string, frame int) Origin {
	a, b := t.a.entities[k].field(name), t.b.entities[k].field(name)
	if k.class == object {
		if origin, ok := t.blameClip(k.id, a.value, b.value); ok {
			return origin
		}
	}
	for _, by := range []*step{b.by, a.by} {
		if by != nil && !by.shared && by.origin.Frame == frame {
			return by.origin
		}
	}
	if t.retimed != nil && !t.sameTime(frame) && followsTime(name, a.value, b.value) {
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

// followsTime reports whether the clock decides a field that has the values a and b.
func followsTime(name, a, b string) bool {
	_, posedA := posedBy(a)
	_, posedB := posedBy(b)
	return posedA && posedB || name == "playback"
}

// blameClip finds the cause of a difference in the clip that posed an object.
func (t *Tracker) blameClip(id int64, a, b string) (Origin, bool) {
	var chief *gap
	for _, value := range []string{b, a} {
		if clip, ok := posedBy(value); ok {
			gaps := t.gaps[assetKey(clip)]
			for _, name := range drivers(id) {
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
