package native

// #include "rendercap_adapter.h"
import "C"

import (
	"rendercap/adapter"
	"rendercap/scene"
)

// lendPlan returns p as C sees it, valid until the next call.
func (e *engine) lendPlan(l *loan, p *adapter.Plan) *C.rc_plan {
	e.draws = e.draws[:0]
	for i := range p.Draws {
		e.draws = append(e.draws, convertDraw(&p.Draws[i]))
	}
	view := &C.rc_plan{
		size: C.sizeof_rc_plan, width: C.uint32_t(p.Width), height: C.uint32_t(p.Height), buffers: C.uint32_t(p.Buffers),
		frame: C.int64_t(p.Frame), time: C.double(p.Time),
		background: [4]C.float(floats(p.Background[:])), exposure: C.float(p.Exposure),
		tonemap: enum(p.Tonemap, adapter.TonemapNone, adapter.TonemapNeutral),
		aa:      enum(p.AA, adapter.AANone, adapter.AAMSAA, adapter.AATAA),
		reset:   enum(p.History.Reset, "", adapter.ResetStart, adapter.ResetResize, adapter.ResetCut, adapter.ResetResync, adapter.ResetMode),

		keep_temporal: flag(p.Export), history_length: C.uint32_t(p.History.Length), still: flag(p.History.Still),
		camera:                convertCamera(&p.Camera),
		environment_intensity: C.float(p.Environment.Intensity), environment_rotation: C.float(p.Environment.Rotation),
		default_material: e.defaultMaterial,

		draw_count: count(p.Draws), draws: lend[C.rc_draw](l, e.draws),
		batch_count: count(p.Batches), batches: lendEach(l, p.Batches, convertBatch),
		resource_count: count(p.Resources), resources: lendEach(l, p.Resources, e.resource),
		light_count: count(p.Lights), lights: lendEach(l, p.Lights, convertLight),
		joint_count: count(p.Joints), joints: lend[C.float](l, p.Joints),
		weight_count: count(p.Weights), weights: lend[C.float](l, p.Weights),
		layer_count: count(p.Layers), layers: lendEach(l, p.Layers, convertLayer),
		cell_count: count(p.Cells), cells: lend[C.uint32_t](l, p.Cells),
		particle_count: count(p.Particles), particles: lend[C.rc_particle](l, p.Particles),

		shadow_size:  C.uint32_t(p.ShadowMaps.Size),
		caster_count: count(p.ShadowMaps.Casters), casters: lendEach(l, p.ShadowMaps.Casters, convertDraw),
		shadow_view_count: count(p.ShadowMaps.Views), shadow_views: lendEach(l, p.ShadowMaps.Views, func(v *adapter.ShadowView) C.rc_shadow_view {
			return C.rc_shadow_view{
				light: C.uint32_t(v.Light), until: C.float(v.Until), camera: convertCamera(&v.Camera),
				batch_count: count(v.Batches), batches: lendEach(l, v.Batches, convertBatch),
			}
		}),
	}
	if a := e.assets[scene.EnvironmentAsset]; a != nil {
		view.environment = (*C.rc_environment_map)(a.view.data)
	}
	return view
}

func (e *engine) resource(id *scene.AssetID) C.rc_asset {
	if a := e.assets[*id]; a != nil {
		return a.view
	}
	return C.rc_asset{id: C.int32_t(*id), kind: C.RC_ASSET_RELEASED}
}

func convertDraw(d *adapter.Draw) C.rc_draw {
	return C.rc_draw{
		id: C.uint64_t(d.ID), order: C.uint64_t(d.Order), phase: C.uint32_t(d.Phase), key: C.uint32_t(d.Key &^ adapter.KeyMaterialFeatures),
		object: C.uint32_t(d.Object), mesh: C.int32_t(d.Mesh), material: C.int32_t(d.Material), count: C.uint32_t(d.Count),
		transform: [16]C.float(floats(d.Transform[:])), previous: [16]C.float(floats(d.Previous[:])),
		first_joint: C.uint32_t(d.Joints), first_weight: C.uint32_t(d.Weights), layer: C.uint32_t(d.Layer),
		first_particle: C.uint32_t(d.FirstParticle), particle_count: C.uint32_t(d.Particles),
	}
}

func convertBatch(b *adapter.Batch) C.rc_batch {
	return C.rc_batch{first: C.uint32_t(b.First), count: C.uint32_t(b.Count)}
}

func convertCamera(c *adapter.Camera) C.rc_camera {
	return C.rc_camera{
		view: [16]C.float(floats(c.View[:])), projection: [16]C.float(floats(c.Projection[:])),
		previous_view: [16]C.float(floats(c.PreviousView[:])), previous_projection: [16]C.float(floats(c.PreviousProjection[:])),
		jitter: [2]C.float(floats(c.Jitter[:])), previous_jitter: [2]C.float(floats(c.PreviousJitter[:])),
		z_near: C.float(c.Near), z_far: C.float(c.Far),
	}
}

func convertLight(l *adapter.Light) C.rc_light {
	return C.rc_light{
		_type: enum(l.Type, scene.Directional, scene.Point, scene.Spot),
		color: [3]C.float(floats(l.Color[:])), intensity: C.float(l.Intensity),
		position: [3]C.float(floats(l.Position[:])), direction: [3]C.float(floats(l.Direction[:])),
		_range: C.float(l.Range), inner_angle: C.float(l.InnerAngle), outer_angle: C.float(l.OuterAngle),
	}
}

func convertLayer(l *adapter.Layer) C.rc_layer {
	return C.rc_layer{
		glyphs: C.int32_t(l.Glyphs), slot: C.uint32_t(l.Slot),
		first_cell: C.uint32_t(l.First), columns: C.uint32_t(l.Columns), rows: C.uint32_t(l.Rows), wrap: flag(l.Wrap),
		origin: [2]C.float(floats(l.Origin[:])), zoom: C.float(l.Zoom),
		min:          [2]C.int32_t{C.int32_t(l.Min[0]), C.int32_t(l.Min[1])},
		max:          [2]C.int32_t{C.int32_t(l.Max[0]), C.int32_t(l.Max[1])},
		color:        [4]C.float(floats(l.Color[:])),
		motion_scale: C.float(l.MotionScale), motion_offset: [2]C.float(floats(l.MotionOffset[:])),
	}
}
