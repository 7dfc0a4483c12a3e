package inspect

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/capture"
	"rendercap/internal/floats"
	"rendercap/scene"
)

func (h *history) state(p scene.Part) State {
	s := State{Fields: map[string]jsontext.Value{}, Animated: slices.Sorted(maps.Keys(h.posed[p])), Changed: h.changes[p]}
	for _, name := range h.now.FieldNames(p) {
		value := jsontext.Value(h.now.Field(p, name))
		if len(value) == 0 || h.lacks(p, name) {
			continue
		}
		if !value.IsValid() { // a digest, or words
			value, _ = jsontext.AppendQuote(nil, value) // it mends what it reports
		}
		s.Fields[name] = value
	}
	return s
}

// lacks reports whether a clip has set a field to a value that the log left out.
func (h *history) lacks(p scene.Part, field string) bool {
	logged, posed := h.posed[p][field]
	return posed && !logged
}

// object describes an object that exists, given the frame's draws.
func (h *history) object(id scene.ObjectID, draws map[scene.ObjectID]*capture.Draw) Object {
	o := h.now.Object(id)
	out := Object{ID: id, Name: o.Name, Parent: o.Parent, Drawn: draws[id] != nil, State: h.state(id.Part())}
	out.uses = slices.DeleteFunc([]scene.AssetID{o.Mesh, o.Material, o.Skin}, func(a scene.AssetID) bool { return a == scene.NoAsset })
	known := true
	for at := id; at != 0; at = h.now.Object(at).Parent {
		out.depth++
		known = known && !h.lacks(at.Part(), "position") && !h.lacks(at.Part(), "rotation") && !h.lacks(at.Part(), "scale")
	}
	world := capture.Matrix(h.now.World(id).Transpose())
	switch {
	case out.Drawn && o.Skin == scene.NoAsset: // a skinned draw is placed by its joints
		out.Transform = &draws[id].Transform
	case known && floats.Finite(world[:]):
		out.Transform = &world
	}
	return out
}

// objects describes every object, depth first, and siblings by id.
func (h *history) objects(draws map[scene.ObjectID]*capture.Draw) (list []Object) {
	children := map[scene.ObjectID][]scene.ObjectID{}
	for o := range h.now.Objects() {
		children[o.Parent] = append(children[o.Parent], o.ID)
	}
	var walk func(scene.ObjectID)
	walk = func(parent scene.ObjectID) {
		slices.Sort(children[parent])
		for _, id := range children[parent] {
			list = append(list, h.object(id, draws))
			walk(id)
		}
	}
	walk(0)
	return list
}

// describeAssets describes those of ids that exist.
func (h *history) describeAssets(ids []scene.AssetID) (list []Asset) {
	for _, id := range ids {
		a := Asset{ID: id, Kind: h.now.Field(id.Part(), scene.Existence), State: h.state(id.Part())}
		switch content := h.now.Asset(id).(type) {
		case nil:
			continue
		case *scene.Material:
			a.Name = content.Name
		case *scene.Clip:
			a.Name = content.Name
		case *scene.Mesh:
			a.Vertices = len(content.Positions)
		case *scene.Texture:
			a.Size = [2]int{content.Width, content.Height}
		}
		list = append(list, a)
	}
	return list
}
