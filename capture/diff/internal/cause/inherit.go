package cause

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"rendercap/scene"
)

// places reports whether a note on an object moves it, and so all below it.
func places(n note) bool {
	return slices.Contains([]string{"parent", "position", "rotation", "scale", "matrix"}, n.Field)
}

func placesOrHides(n note) bool { return places(n) || n.Field == "visible" }

// descends reports whether a note on an object holds for all below it.
func descends(n note) bool {
	return placesOrHides(n) || n.Field == "cast_shadows" || n.Field == "receive_shadows"
}

// common returns the id that a field holds, if it is the same on both sides.
func (x *explanation) common(k key, name string) (int64, bool) {
	text := x.b.get(k, name)
	id, err := strconv.ParseInt(text, 10, 64)
	return id, err == nil && text == x.a.get(k, name)
}

// handedDown returns what an object passes to all that hang from it.
func (x *explanation) handedDown(id scene.ObjectID) []note {
	notes, done := x.placement[id]
	if !done {
		k := id.Part()
		notes = x.settle(id, append(x.through(k, "ancestor", only(x.own[k], descends)), x.inherited(k)...), false)
		notes = chief(only(notes, func(n note) bool { return n.Effect != Harmless && (n.Effect == Visible || n.Field != "parent") }))
		x.placement[id] = notes
	}
	return notes
}

// inherited returns what an object or the camera takes from its ancestors.
func (x *explanation) inherited(k key) []note {
	if parent, ok := x.common(k, "parent"); (ok || x.numbering.loaded[k] && x.a.has(k)) && parent != 0 {
		return x.handedDown(scene.ObjectID(parent))
	}
	return nil
}

// borrowed returns what an object takes from the assets that it has on both sides.
func (x *explanation) borrowed(id scene.ObjectID) (out []note) {
	a, b := x.a.scene.Object(id), x.b.scene.Object(id)
	if a == nil || b == nil {
		return nil
	}
	shares := func(a, b scene.AssetID) bool {
		if k := b.Part(); a == b && len(x.own[k]) > 0 {
			out = append(out, x.through(k, x.word(k), x.own[k])...)
		}
		return a == b && b != scene.NoAsset
	}
	loaded := x.numbering.Loaded(id)
	if loaded {
		out = x.loadedAssets(a, b)
	} else {
		shares(a.Mesh, b.Mesh)
	}
	if !loaded && shares(a.Material, b.Material) {
		if id, ok := x.common(b.Material.Part(), "shader"); ok {
			shares(scene.AssetID(id), scene.AssetID(id))
		}
		mapsA := x.a.scene.Asset(a.Material).(*scene.Material).Maps()
		for i, m := range x.b.scene.Asset(b.Material).(*scene.Material).Maps() {
			if m != nil && mapsA[i] != nil {
				shares(mapsA[i].Texture, m.Texture)
			}
		}
	}
	if loaded && b.Skin != scene.NoAsset || !loaded && shares(a.Skin, b.Skin) {
		for _, joint := range x.b.scene.Asset(b.Skin).(*scene.Skin).Joints {
			for _, n := range only(x.handedDown(joint), places) {
				n.What = "joint"
				out = append(out, n)
			}
		}
	}
	return out
}

// view reports the camera, the environment, the output, and post and resolve shaders.
func (x *explanation) view() {
	k := key{Class: scene.ClassCamera}
	for _, n := range x.about(k, chief(slices.Concat(byOp(x.own[k]), only(x.inherited(k), places)))) {
		x.global(n, "camera", true)
	}
	k = key{Class: scene.ClassEnvironment}
	for _, n := range x.about(k, x.own[k]) {
		x.global(n, "environment", true)
	}
	k = key{Class: scene.ClassOutput}
	for _, n := range x.about(k, x.own[k]) {
		x.global(n, "output", true)
	}
	for _, k := range slices.SortedFunc(maps.Keys(x.own), key.Compare) {
		if what := x.word(k); strings.HasSuffix(what, "_shader") {
			for _, n := range x.about(k, x.own[k]) {
				x.global(n, what, true)
			}
		}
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
func (x *explanation) animated() map[scene.ObjectID][]note {
	out := map[scene.ObjectID][]note{}
	for _, k := range slices.SortedFunc(maps.Keys(x.own), key.Compare) {
		for _, s := range []*side{x.b, x.a} {
			clip, ok := s.scene.Asset(scene.AssetID(k.ID)).(*scene.Clip)
			if k.Class != scene.ClassAsset || !ok || x.either(k, "playback") == "" {
				continue
			}
			for _, ch := range clip.Channels {
				if ch.Target().Class != scene.ClassObject {
					continue // a material or the camera has gaps of its own
				}
				var notes []note
				for _, name := range x.drivers(k, ch.Target()) {
					if i, ok := slices.BinarySearchFunc(x.own[k], name, func(n note, name string) int { return strings.Compare(n.Field, name) }); ok {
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
	visit := func(id scene.ObjectID) {
		k := id.Part()
		notes := x.settle(id, slices.Concat(x.own[k], animated[id], x.borrowed(id), x.inherited(k)), false)
		if len(notes) > 0 && x.either(k, scene.LightPrefix+"type") != "" {
			lights[k] = x.light(k)
			notes = only(notes, func(n note) bool {
				drawn := x.either(k, "mesh") != "" || x.either(k, scene.EmitterStart) != ""
				return !strings.HasPrefix(n.Field, scene.LightPrefix) && (drawn || n.Field == "name" || n.Field == "owns")
			})
		}
		x.report(id, k, notes)
	}
	for o := range x.b.scene.Objects() {
		visit(o.ID)
	}
	for k := range x.own {
		if k.Class == scene.ClassObject && !x.b.has(k) {
			visit(scene.ObjectID(k.ID))
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(lights), key.Compare) {
		for _, n := range x.about(k, lights[k]) {
			x.global(n, "light", true)
		}
	}
}

// light returns the changes to the light that an object carries.
func (x *explanation) light(k key) []note {
	kind, changed := x.gaps[k][scene.LightPrefix+"type"]
	oneSided := changed && (kind.a == "" || kind.b == "")
	own := only(x.own[k], func(n note) bool {
		if strings.HasPrefix(n.Field, scene.LightPrefix) {
			return !oneSided || n.Field == scene.LightPrefix+"type"
		}
		return n.Field == existence || placesOrHides(n)
	})
	aimed := !changed && x.either(k, scene.LightPrefix+"type") == `"directional"`
	return chief(x.settle(scene.ObjectID(k.ID), append(own, only(x.inherited(k), placesOrHides)...), aimed))
}

// layers reports those of the tile scenes that are bound.
func (x *explanation) layers() {
	bound := key{Class: scene.ClassBinding}
	for _, s := range []*side{x.b, x.a} {
		tileScene, layers := s.scene.Bound()
		for i, l := range layers {
			k := lookUp(s.numbering.ids, key{Class: scene.ClassLayer, ID: int64(tileScene), Index: i})
			notes := slices.Concat(x.through(bound, "binding", x.own[bound]), x.own[k])
			if _, ok := x.common(k, "glyphs"); ok {
				notes = append(notes, x.through(l.Glyphs.Part(), "glyph_bank", x.own[l.Glyphs.Part()])...)
			}
			x.report(scene.ObjectID(lookUp(s.numbering.ids, l.ID.Part()).ID), k, notes)
		}
	}
}
