package plan

import (
	"rendercap/adapter"
	"rendercap/scene"
)

type lookIDs struct{ mesh, material, skin scene.AssetID }

// look is what the objects with one mesh, material and skin have in common.
type look struct {
	ids   lookIDs
	mesh  *scene.Mesh
	skin  *scene.Skin
	rest  scene.Box // in object space
	count uint32
	key   adapter.PipelineKey // without KeyMirrored
	phase adapter.Phase
	order uint64 // 0 if transparent: those are sorted each frame

	uses   []scene.AssetID
	assets []int   // uses, as indices in layout.assets
	joints []int32 // the item of each of the skin's joints
}

var defaultMaterial = scene.NewMaterial()

func newLook(s *scene.Scene, ids lookIDs) *look {
	l := &look{ids: ids, uses: []scene.AssetID{ids.mesh}}
	l.mesh, _ = s.Asset(ids.mesh).(*scene.Mesh)
	l.skin, _ = s.Asset(ids.skin).(*scene.Skin)
	material := defaultMaterial
	if m, ok := s.Asset(ids.material).(*scene.Material); ok {
		material, l.uses = m, append(l.uses, ids.material)
	}
	l.rest, l.count, l.key = l.mesh.Bounds(nil), uint32(l.mesh.Count()), keyOf(l.mesh, material)
	if l.skin != nil && l.mesh.JointCount() > 0 {
		l.key |= adapter.KeySkinned
		l.uses = append(l.uses, ids.skin)
	}
	if id := material.Shader; id != nil {
		l.key, l.uses = l.key|adapter.KeyShader, append(l.uses, *id)
		if shader, _ := s.Asset(*id).(*scene.Shader); shader.Vertex != nil {
			l.key |= adapter.KeyDisplaced
		}
	}
	for _, p := range scene.MaterialMaps {
		if m := material.Map(p); m != nil && l.key.Has(adapter.FeatureKey(p.Feature)) {
			l.uses = append(l.uses, m.Texture)
		}
	}
	l.phase, l.order = adapter.PhaseOpaque, uint64(uint32(ids.material))<<32|uint64(uint32(ids.mesh))
	switch {
	case l.key.SeeThrough():
		l.phase, l.order = adapter.PhaseTransparent, 0
	case l.key.Has(adapter.KeyAlphaTest):
		l.phase = adapter.PhaseAlphaTest
	}
	return l
}

// keyOf returns the bits that follow from a mesh and a material alone.
func keyOf(mesh *scene.Mesh, material *scene.Material) adapter.PipelineKey {
	var key adapter.PipelineKey
	set := func(bits adapter.PipelineKey, on bool) {
		if on {
			key |= bits
		}
	}
	set(adapter.KeyBlend|adapter.KeyDepthRead, material.Alpha == scene.AlphaBlend)
	set(adapter.KeyDepthWrite, material.Alpha != scene.AlphaBlend)
	set(adapter.KeyAlphaTest, material.Alpha == scene.AlphaMask)
	set(adapter.KeyLines, mesh.Topology == scene.Lines)
	set(adapter.KeyPoints, mesh.Topology == scene.Points)

	triangles, normals := !key.Has(adapter.KeyLines|adapter.KeyPoints), len(mesh.Normals) > 0
	unlit := material.Unlit || !triangles && !normals
	set(adapter.KeyCullBack, triangles && !material.DoubleSided)
	set(adapter.KeyFlat, !normals)
	set(adapter.KeyUnlit, unlit)
	set(adapter.KeyVertexColor, len(mesh.Colors) > 0)
	set(adapter.KeyMorphed, len(mesh.Targets) > 0)
	for _, p := range scene.MaterialProperties {
		if p.Feature != "" && material.Uses(p) {
			bit := adapter.FeatureKey(p.Feature)
			set(bit, !unlit || material.Shader != nil || bit == adapter.KeyColorMap || bit == adapter.KeyEmissiveMap && !material.Unlit)
		}
	}
	// glTF ignores the tangents of a mesh without normals.
	set(adapter.KeyTangents, key.Has(adapter.KeyNeedsTangents) && normals && len(mesh.Tangents) > 0)
	return key
}
