package gltf

import (
	"rendercap/internal/assetfs"
	"rendercap/scene"
)

// Bulk returns the meshes, textures and clips of the default placement, by digest.
func (m *Model) Bulk() map[scene.Hash]scene.Asset {
	bulk := map[scene.Hash]scene.Asset{}
	place := Placement{}.orDefault()
	for i, id := range m.AssetIDs(place) {
		if a := bulkOf(m.assets[i](id, place)); a != nil {
			bulk[a.Digest()] = a
		}
	}
	return bulk
}

func bulkOf(op scene.Op) scene.Asset {
	switch op := op.(type) {
	case *scene.SetMesh:
		return op.Mesh
	case *scene.SetTexture:
		return op.Texture
	case *scene.SetClip:
		return op.Clip
	}
	return nil
}

// provenance ties a model's assets to its files. The zero value ties none.
type provenance struct {
	origin *assetfs.Origin
	loaded map[scene.Hash]scene.Asset
}

func (m *Model) trace(o Options) {
	if origin := o.Via.Origin; origin != nil {
		origin.Model, origin.Variant = o.Via.Name, o.Variant
		m.provenance = provenance{origin, m.Bulk()}
	}
}

// mark gives op's asset its origin, unless placing or recentring has made it another.
func (p provenance) mark(op scene.Op) scene.Op {
	if a := bulkOf(op); p.origin != nil && a != nil && p.loaded[a.Digest()] != nil {
		scene.SetOrigin(a, p.origin)
	}
	return op
}
