package cause

import (
	"maps"
	"slices"
	"strings"
)

// places reports whether a note on an object moves it, and so all below it.
func places(n note) bool {
	return slices.Contains([]string{"parent", "position", "rotation", "scale", "matrix"}, n.field)
}

func placesOrHides(n note) bool { return places(n) || n.field == "visible" }

// common returns the id that a field holds, if it is the same on both sides.
func (x *explanation) common(k key, name string) (int64, bool) {
	a, okA := x.a.entities[k].ref(name)
	b, okB := x.b.entities[k].ref(name)
	return a, okA && okB && a == b
}

// handedDown returns what an object passes to all that hang from it.
func (x *explanation) handedDown(id int64) []note {
	notes, done := x.placement[id]
	if !done {
		x.placement[id] = nil // a damaged log may hold a cycle
		k := objectKey(id)
		notes = chief(append(x.through(k, "ancestor", only(x.own[k], placesOrHides)), x.inherited(k)...))
		x.placement[id] = notes
	}
	return notes
}

// inherited returns what an object or the camera takes from its ancestors.
func (x *explanation) inherited(k key) []note {
	if parent, ok := x.common(k, "parent"); ok {
		return x.handedDown(parent)
	}
	return nil
}

// borrowed returns what an object or a material takes from its assets.
func (x *explanation) borrowed(k key) []note {
	var out []note
	for _, u := range x.b.entities[k].uses() {
		if _, same := x.common(k, u.field); !same {
			continue
		}
		a := assetKey(u.asset)
		if len(x.own[a]) > 0 {
			out = append(out, x.through(a, x.word(a), x.own[a])...)
		}
		switch u.field {
		case "material":
			if x.b.entities[a].get(existence) == "material" {
				out = append(out, x.borrowed(a)...)
			}
		case "skin":
			for _, joint := range x.b.entities[a].refs("joints") {
				for _, n := range only(x.handedDown(joint), places) {
					n.What = "joint"
					out = append(out, n)
				}
			}
		}
	}
	return out
}

// view reports the camera, the environment and the output.
func (x *explanation) view() {
	k := key{class: camera}
	for _, n := range x.about(k, chief(slices.Concat(byOp(x.own[k]), only(x.inherited(k), places)))) {
		x.global(n, "camera", true)
	}
	k = key{class: environment}
	for _, n := range x.about(k, x.own[k]) {
		x.global(n, "environment", true)
	}
	k = key{class: output}
	for _, n := range x.about(k, x.own[k]) {
		x.global(n, "output", true)
	}
}

// byOp joins the notes that one op caused.
func byOp(notes []note) (out []note) {
	for _, n := range notes {
		if i := slices.IndexFunc(out, func(o note) bool { return o.Origin == n.Origin }); i >= 0 {
			out[i].Text += " and " + strings.TrimPrefix(n.Text, "changed ")
		} else {
			out = append(out, n)
		}
	}
	return out
}

// animated returns what each object takes from the clips that drive it on either side.
func (x *explanation) animated() map[int64][]note {
	out := map[int64][]note{}
	for _, k := range slices.SortedFunc(maps.Keys(x.own), key.compare) {
		for _, e := range []*entity{x.b.entities[k], x.a.entities[k]} {
			if e == nil || e.clip == nil || x.either(k, "playback") == "" {
				continue
			}
			for _, ch := range e.clip.Channels {
				var notes []note
				for _, name := range drivers(ch.Object) {
					if i, ok := slices.BinarySearchFunc(x.own[k], name, func(n note, name string) int { return strings.Compare(n.field, name) }); ok {
						notes = append(notes, x.own[k][i])
					}
				}
				out[ch.Object] = append(out[ch.Object], x.through(k, "animation", notes)...)
			}
		}
	}
	return out
}

func (x *explanation) objects() {
	animated := x.animated()
	lights := map[key][]note{}
	visit := func(k key) {
		notes := slices.Concat(x.own[k], animated[k.id], x.borrowed(k), x.inherited(k))
		if len(notes) > 0 && x.either(k, lightPrefix+"type") != "" {
			lights[k] = x.light(k)
			notes = only(notes, func(n note) bool {
				drawn := x.either(k, "mesh") != "" || x.either(k, emitterPrefix+"start") != ""
				return !strings.HasPrefix(n.field, lightPrefix) && (drawn || n.minor)
			})
		}
		x.report(k.id, k, notes)
	}
	for k := range x.b.entities {
		if k.class == object {
			visit(k)
		}
	}
	for k := range x.own {
		if k.class == object && x.b.entities[k] == nil {
			visit(k)
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(lights), key.compare) {
		for _, n := range x.about(k, lights[k]) {
			x.global(n, "light", true)
		}
	}
}

// light returns the changes to the light that an object carries.
func (x *explanation) light(k key) []note {
	kind, changed := x.gaps[k][lightPrefix+"type"]
	oneSided := changed && (kind.a == "" || kind.b == "")
	own := only(x.own[k], func(n note) bool {
		if strings.HasPrefix(n.field, lightPrefix) {
			return !oneSided || n.field == lightPrefix+"type"
		}
		return n.field == existence || placesOrHides(n)
	})
	return chief(append(own, x.inherited(k)...))
}

// layers reports those of the tile scenes that are bound.
func (x *explanation) layers() {
	bound := key{class: binding}
	for _, s := range []*side{x.b, x.a} {
		tileScene, ok := s.entities[bound].ref("asset")
		if !ok {
			continue
		}
		for _, k := range s.layers(tileScene) {
			notes := slices.Concat(x.through(bound, "binding", x.own[bound]), x.own[k])
			if bank, ok := x.common(k, "glyphs"); ok {
				notes = append(notes, x.through(assetKey(bank), "glyph_bank", x.own[assetKey(bank)])...)
			}
			id, _ := s.entities[k].ref("id")
			x.report(id, k, notes)
		}
	}
}
