package bisect

import (
	"slices"

	"rendercap/scene"
)

// numbering gives the ids of one model's ops in the scene that both share.
type numbering struct {
	objects map[scene.ObjectID]scene.ObjectID
	assets  map[scene.AssetID]scene.AssetID
}

// numberLike keeps the ids of host. Guest's parts take those of their twins, or new ones.
func numberLike(host, guest *model) (ofHost, ofGuest numbering) {
	fresh := func() numbering {
		return numbering{map[scene.ObjectID]scene.ObjectID{}, map[scene.AssetID]scene.AssetID{}}
	}
	ofHost, ofGuest = fresh(), fresh()
	var lastObject scene.ObjectID
	var lastAsset scene.AssetID
	for _, n := range host.nodes {
		ofHost.objects[n.ID], lastObject = n.ID, max(lastObject, n.ID)
	}
	for _, a := range host.assets {
		ofHost.assets[a.id], lastAsset = a.id, max(lastAsset, a.id)
	}
	for _, n := range guest.nodes {
		if ofGuest.objects[n.ID] = lastObject + n.ID; n.twin != nil {
			ofGuest.objects[n.ID] = n.twin.ID
		}
	}
	for _, a := range guest.assets {
		if ofGuest.assets[a.id] = lastAsset + a.id; a.twin != nil {
			ofGuest.assets[a.id] = a.twin.id
		}
	}
	return ofHost, ofGuest
}

// renumbered reports whether some part has no twin, or another id than that.
func (m *model) renumbered() bool {
	return slices.ContainsFunc(m.nodes, func(n *node) bool { return n.twin == nil || n.twin.ID != n.ID }) ||
		slices.ContainsFunc(m.assets, func(a *asset) bool { return a.twin == nil || a.twin.id != a.id })
}

// unused is an id that no model reaches. A channel that names it rests.
const unused scene.ObjectID = 1<<32 - 1

func (n numbering) object(id scene.ObjectID) scene.ObjectID {
	if to, ok := n.objects[id]; ok || id == 0 {
		return to
	}
	return unused
}

func renumbered[T any](id *T, to func(T) T) *T {
	if id == nil {
		return nil
	}
	return new(to(*id))
}

func (n numbering) asset(id scene.AssetID) scene.AssetID { return n.assets[id] }

// op returns a copy of a model's op with the new ids. It shares the bulk.
func (n numbering) op(op scene.Op) scene.Op {
	switch op := op.(type) {
	case *scene.SetMesh:
		return &scene.SetMesh{Asset: n.asset(op.Asset), Mesh: op.Mesh}
	case *scene.SetTexture:
		return &scene.SetTexture{Asset: n.asset(op.Asset), Texture: op.Texture}
	case *scene.SetSkin:
		return &scene.SetSkin{Asset: n.asset(op.Asset), Skin: &scene.Skin{Joints: mapped(op.Joints, n.object), InverseBind: op.InverseBind}}
	case *scene.SetShader:
		return &scene.SetShader{Asset: n.asset(op.Asset), Shader: op.Shader}
	case *scene.SetMaterial:
		m := op.Clone()
		m.Shader = renumbered(m.Shader, n.asset)
		for _, p := range scene.MaterialMaps {
			if use := m.Map(p); use != nil {
				m.SetMap(p, new(*use))
				m.Map(p).Texture = n.asset(use.Texture)
			}
		}
		return &scene.SetMaterial{Asset: n.asset(op.Asset), Material: m}
	case *scene.SetClip:
		channels := slices.Clone(op.Channels)
		for i := range channels {
			c := &channels[i]
			c.Object, c.Material, c.Node = n.object(c.Object), renumbered(c.Material, n.asset), 0
		}
		return &scene.SetClip{Asset: n.asset(op.Asset), Clip: &scene.Clip{Name: op.Name, Channels: channels}}
	case *scene.Spawn:
		return &scene.Spawn{ID: n.object(op.ID)}
	case *scene.Update:
		u := *op
		u.ID, u.Parent = n.object(u.ID), renumbered(u.Parent, n.object)
		u.Mesh, u.Material, u.Skin = renumbered(u.Mesh, n.asset), renumbered(u.Material, n.asset), renumbered(u.Skin, n.asset)
		return &u
	case *scene.SetLight:
		return &scene.SetLight{ID: n.object(op.ID), Light: op.Light}
	case *scene.Play:
		p := *op
		p.Asset = renumbered(p.Asset, n.asset)
		return &p
	case *scene.SetCamera:
		c := *op
		c.Parent = renumbered(c.Parent, n.object)
		return &c
	}
	return op
}
