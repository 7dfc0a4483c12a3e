package native

// #include "rendercap_adapter.h"
import "C"

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

// asset is a scene's asset as C sees it. The loan lasts as long as the asset.
type asset struct {
	loan loan
	view C.rc_asset
}

// lendAsset returns the view of an asset, or of its release.
func lendAsset(l *loan, change scene.AssetChange) C.rc_asset {
	view := C.rc_asset{id: C.int32_t(change.ID), kind: C.RC_ASSET_OTHER}
	switch a := change.Asset.(type) {
	case nil:
		view.kind = C.RC_ASSET_RELEASED
	case *scene.Mesh:
		view.kind, view.data = C.RC_ASSET_MESH, unsafe.Pointer(lendMesh(l, a))
	case *scene.Material:
		view.kind, view.data = C.RC_ASSET_MATERIAL, unsafe.Pointer(lendMaterial(l, a))
	case *scene.Texture:
		view.kind, view.data = C.RC_ASSET_TEXTURE, unsafe.Pointer(lendOne(l, C.rc_texture{
			size: C.sizeof_rc_texture, width: C.uint32_t(a.Width), height: C.uint32_t(a.Height), pixels: lend[C.uint8_t](l, a.Pixels),
		}))
	case *scene.GlyphBank:
		view.kind, view.data = C.RC_ASSET_GLYPH_BANK, unsafe.Pointer(lendOne(l, C.rc_glyph_bank{
			size: C.sizeof_rc_glyph_bank, width: C.uint32_t(a.Width), height: C.uint32_t(a.Height),
			tile_width: C.uint32_t(a.Tile[0]), tile_height: C.uint32_t(a.Tile[1]), pixels: lend[C.uint8_t](l, a.Pixels),
		}))
	case *scene.EnvironmentMap:
		view.kind, view.data = C.RC_ASSET_ENVIRONMENT_MAP, unsafe.Pointer(lendOne(l, C.rc_environment_map{
			size: C.sizeof_rc_environment_map, width: C.uint32_t(a.Width), height: C.uint32_t(a.Height), pixels: lend[C.float](l, a.Pixels),
		}))
	}
	return view
}

func lendMesh(l *loan, m *scene.Mesh) *C.rc_mesh {
	return lendOne(l, C.rc_mesh{
		size: C.sizeof_rc_mesh, topology: enum(m.Topology, scene.Triangles, scene.Lines, scene.Points),
		vertex_count: count(m.Positions), index_count: count(m.Indices),
		influence_count: count(m.Influences), target_count: count(m.Targets), joint_count: C.uint32_t(m.JointCount()),
		positions: lend[C.float](l, m.Positions), normals: lend[C.float](l, m.Normals), tangents: lend[C.float](l, m.Tangents),
		uv:     [2]*C.float{lend[C.float](l, m.UV0), lend[C.float](l, m.UV1)},
		colors: lend[C.float](l, m.Colors), indices: lend[C.uint32_t](l, m.Indices),
		influences: lendEach(l, m.Influences, func(set *scene.Influences) C.rc_influences {
			return C.rc_influences{joints: lend[C.uint16_t](l, set.Joints), weights: lend[C.float](l, set.Weights)}
		}),
		targets: lendEach(l, m.Targets, func(t *scene.Target) C.rc_target {
			return C.rc_target{positions: lend[C.float](l, t.Positions), normals: lend[C.float](l, t.Normals), tangents: lend[C.float](l, t.Tangents)}
		}),
		surface_targets: lendEach(l, m.Targets, func(t *scene.Target) C.rc_surface_target {
			return C.rc_surface_target{uv: [2]*C.float{lend[C.float](l, t.UV0), lend[C.float](l, t.UV1)}, colors: lend[C.float](l, t.Colors)}
		}),
	})
}

func lendMaterial(l *loan, m *scene.Material) *C.rc_material {
	material := C.rc_material{
		size: C.sizeof_rc_material, alpha: enum(m.Alpha, scene.AlphaOpaque, scene.AlphaMask, scene.AlphaBlend),
		unlit: flag(m.Unlit), double_sided: flag(m.DoubleSided),
		color: [4]C.float(floats(m.Color[:])), emissive: [3]C.float(floats(m.Emissive[:])),
		metallic: C.float(m.Metallic), roughness: C.float(m.Roughness), normal_scale: C.float(m.NormalScale),
		occlusion_strength: C.float(m.OcclusionStrength), cutoff: C.float(m.Cutoff),
	}
	var factors []C.rc_factor
	for _, p := range scene.MaterialFactors {
		values := m.Factor(p)
		factors = append(factors, C.rc_factor{name: lendText(l, p.Key), count: count(values)})
		copy(factors[len(factors)-1].values[:], floats(values))
	}
	var maps []C.rc_named_map
	for i, p := range scene.MaterialMaps {
		if i < len(material.maps) {
			material.maps[i] = convertMap(m.Map(p))
		}
		if use := m.Map(p); use != nil {
			maps = append(maps, C.rc_named_map{name: lendText(l, p.Key), srgb: flag(p.SRGB), use: convertMap(use)})
		}
	}
	material.factor_count, material.factors = count(factors), lend[C.rc_factor](l, factors)
	material.named_map_count, material.named_maps = count(maps), lend[C.rc_named_map](l, maps)
	return lendOne(l, material)
}

func convertMap(m *scene.Map) C.rc_map {
	if m == nil {
		m = &scene.Map{Texture: scene.NoAsset}
	}
	scale := mgl32.Vec2{1, 1}
	if m.Scale != nil {
		scale = *m.Scale
	}
	filters := []scene.Filter{scene.FilterLinear, scene.FilterNearest, scene.FilterNone}
	wraps := []scene.Wrap{scene.WrapRepeat, scene.WrapClamp, scene.WrapMirror}
	return C.rc_map{
		texture: C.int32_t(m.Texture), uv: C.uint32_t(m.UV),
		mag: enum(m.Mag, filters...), min: enum(m.Min, filters...), mip: enum(m.Mip, filters...),
		wrap_u: enum(m.WrapU, wraps...), wrap_v: enum(m.WrapV, wraps...),
		scale: [2]C.float(floats(scale[:])), rotation: C.float(m.Rotation), offset: [2]C.float(floats(m.Offset[:])),
	}
}
