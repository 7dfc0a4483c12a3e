package store

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/scene"
)

// omitOne leaves a default of 1 out of a record.
func omitOne(n int) int {
	if n == 1 {
		return 0
	}
	return n
}

// describe returns a frame's record, less its images and draws. It reads only the fields
// of run that stay fixed while frames are written.
func describe(run *capture.Run, res *adapter.Result) *capture.Record {
	p, c, t := res.Plan, &res.Plan.Camera, &res.Timings
	r := &capture.Record{
		Envelope: envelope(run, layout.KindRenderFrame, p.Frame), Time: p.Time,
		SceneVersion: res.SceneVersion, SceneHash: res.SceneHash.String(),
		Output: capture.Output{
			Width: p.Width, Height: p.Height, Background: p.Background,
			Tonemap: p.Tonemap, Exposure: p.Exposure, AA: cmp.Or(p.AA, adapter.AANone), Shadows: p.Shadows,
			Skybox: p.Skybox, Anisotropy: omitOne(p.Anisotropy),
		},
		Environment: capture.Environment{Intensity: p.Environment.Intensity, Rotation: p.Environment.Rotation},
		Camera: capture.Camera{
			View: rowMajor(&c.View), Projection: rowMajor(&c.Projection),
			PreviousView: rowMajor(&c.PreviousView), PreviousProjection: rowMajor(&c.PreviousProjection),
			Jitter: c.Jitter, Near: c.Near, Far: c.Far,
		},
		History:    capture.History{Reset: p.History.Reset, Length: p.History.Length},
		Validation: summarize(run.Device.Validating, res.Frame.Messages),
		Buffers:    map[string]capture.Artifact{},
		Diagnostics: capture.Diagnostics{
			Device: run.Device.Name, DrawCalls: len(p.Batches), Slots: layerSlots(p.Layers),
			Timings:     capture.Timings{Apply: millis(t.Apply), Plan: millis(t.Plan), Submit: millis(t.Submit), Wait: millis(t.Wait)},
			RawMessages: rewrite(res.Frame.Messages, layout.WithoutPaths),
		},
	}
	if m := p.Environment.Map; m != nil {
		r.Environment.SHA256 = m.Digest().String()
	}
	for i := range res.Rejected {
		r.RejectedDeltas = append(r.RejectedDeltas, rejection(&res.Rejected[i]))
	}
	for _, l := range p.Lights {
		r.Lights = append(r.Lights, capture.Light(l))
	}
	for _, id := range p.Resources {
		r.ResourceIDs = append(r.ResourceIDs, resourceID(id))
	}
	slices.Sort(r.ResourceIDs) // negative ids move to the end
	for _, s := range slices.Concat(p.MaterialShaders, []adapter.Pass{p.Resolve}, p.Posts) {
		if s.Shader != nil {
			r.Shaders = append(r.Shaders, capture.Shader{
				Asset: resourceID(s.Asset), Stage: s.Stage, Name: layout.WithoutPaths(s.Name), SHA256: s.Digest().String(), Remembers: s.Mentions("rc_last"),
			})
		}
	}
	r.Shadows = describeShadows(&p.ShadowMaps)
	sumUpDraws(r, p.Draws, p.ShadowMaps.Casters)
	return r
}

func describeShadows(s *adapter.Shadows) *capture.Shadows {
	if len(s.Views) == 0 {
		return nil
	}
	out := &capture.Shadows{Size: s.Size, Casters: slices.Collect(describeDraws(s.Casters))}
	for i := range s.Views {
		v := &s.Views[i]
		view := capture.ShadowView{Light: v.Light, View: rowMajor(&v.Camera.View), Projection: rowMajor(&v.Camera.Projection), Until: v.Until}
		for _, b := range v.Batches {
			for j := range b.Count {
				view.ObjectIDs = append(view.ObjectIDs, s.Casters[b.First+j].Object)
			}
		}
		out.Views = append(out.Views, view)
	}
	return out
}

// describeDraws yields the draws of a record.
func describeDraws(draws []adapter.Draw) iter.Seq[capture.Draw] {
	return func(yield func(capture.Draw) bool) {
		for i := range draws {
			d := &draws[i]
			if !yield(capture.Draw{
				ID: d.ID, Phase: d.Phase.String(), ObjectID: d.Object,
				Mesh: resourceID(d.Mesh), Material: resourceID(d.Material),
				PipelineKey: d.Key, StableOrder: d.Order,
				Transform: rowMajor(&d.Transform), Range: capture.Range{Count: d.Count}, Particles: d.Particles,
			}) {
				return
			}
		}
	}
}

// sumUpDraws lists the objects that draws show, and the pipelines that they and casters use.
func sumUpDraws(r *capture.Record, draws, casters []adapter.Draw) {
	var keys []adapter.PipelineKey
	for i := range casters {
		keys = append(keys, casters[i].Key)
	}
	r.VisibleObjectIDs = make([]scene.ObjectID, 0, len(draws))
	for i := range draws {
		d := &draws[i]
		if d.Object != 0 {
			r.VisibleObjectIDs = append(r.VisibleObjectIDs, d.Object)
		}
		if i == 0 || d.Key != draws[i-1].Key {
			keys = append(keys, d.Key)
		}
	}
	r.VisibleObjectIDs = sortedSet(r.VisibleObjectIDs)
	for _, key := range sortedSet(keys) {
		r.PipelineKeys = append(r.PipelineKeys, key.State())
	}
}

// sortedSet sorts values in place and drops repeats.
func sortedSet[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

// rowMajor transposes m, and writes every zero as +0.
func rowMajor(m *mgl32.Mat4) (out capture.Matrix) {
	for i, v := range m {
		if v != 0 {
			out[i%4*4+i/4] = v
		}
	}
	return out
}

func resourceID(id scene.AssetID) uint64 { return uint64(uint32(id)) }

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func rejection(r *adapter.Rejected) capture.Rejection {
	return capture.Rejection{Delta: r.Delta, Op: r.Op, Code: r.Code, Message: layout.WithoutPaths(r.Message), Expected: r.Expected}
}

// envelope reads only the fields that stay fixed while frames are written.
func envelope(r *capture.Run, kind string, frame int) capture.Envelope {
	return capture.Envelope{
		SchemaVersion: capture.SchemaVersion, Kind: kind, GamePart: r.GamePart, Mission: r.Mission,
		FrameID: frame, Tick: frame, ModuleHashes: r.ModuleHashes, ToolVersion: r.ToolVersion, Notes: r.Notes,
	}
}

// glyphMiss returns the miss that err reports, or nil.
func glyphMiss(err error) *capture.GlyphMiss {
	m, ok := errors.AsType[*scene.GlyphMiss](err)
	if !ok {
		return nil
	}
	out := &capture.GlyphMiss{Phase: m.Phase, Frame: m.Frame, Scene: m.Scene, Layer: m.Layer, Missing: m.Missing}
	for _, r := range m.Resident {
		out.Resident = append(out.Resident, capture.Slot{Slot: r.Slot, Asset: r.Asset})
	}
	return out
}

// layerSlots returns where each drawn layer found its bank.
func layerSlots(layers []adapter.Layer) []capture.Slot {
	var slots []capture.Slot
	for i := range layers {
		slots = append(slots, capture.Slot{Slot: layers[i].Slot, Asset: layers[i].Glyphs})
	}
	return slots
}
