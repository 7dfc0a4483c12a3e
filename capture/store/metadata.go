package store

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
)

// exportMetadata describes an exported frame, so that it needs no record.
func exportMetadata(sceneName string, res *adapter.Result) *enginenative.Metadata {
	p, c := res.Plan, &res.Plan.Camera
	m := &enginenative.Metadata{
		FrameIndex: p.Frame, HistoryFrameIndex: max(p.Frame-1, 0), Width: p.Width, Height: p.Height,
		SourceKind: enginenative.SourceKind, RealExternalData: true, SceneName: sceneName,
		DataDescription: "the inputs of rendercap's TAA pass",
		JitterX:         &c.Jitter[0], JitterY: &c.Jitter[1],
		PreviousJitterX: &c.PreviousJitter[0], PreviousJitterY: &c.PreviousJitter[1],
		Camera:         &enginenative.Camera{View: rowMajor(&c.View), Projection: rowMajor(&c.Projection)},
		PreviousCamera: &enginenative.Camera{View: rowMajor(&c.PreviousView), Projection: rowMajor(&c.PreviousProjection)},
		Near:           &c.Near, Far: &c.Far, DepthEncoding: enginenative.DepthNormalized, Exposure: &p.Exposure,
		HistoryLength: &p.History.Length, MovingObjects: new(movingObjects(p)),
	}
	if reason := p.History.Reset; reason != "" {
		m.HistoryReset, m.HistoryFrameIndex = true, p.Frame
		m.Notes = []string{"History was reset (" + string(reason) + ") and equals the current frame."}
	}
	if res.Reference != nil {
		m.ReferenceSamples = res.Reference.Samples
	}
	return m
}

// movingObjects reports whether some motion may not follow from depth and the
// cameras. Even a particle at rest counts, since it writes motion but no depth.
func movingObjects(p *adapter.Plan) bool {
	var joints, weights []uint32
	for i := range p.Draws {
		switch d := &p.Draws[i]; {
		case d.Key.Has(adapter.KeyLayer):
			if l := &p.Layers[d.Layer]; l.MotionScale != 0 || l.MotionOffset != (mgl32.Vec2{}) {
				return true
			}
		case d.Particles > 0, d.Transform != d.Previous:
			return true
		default:
			if d.Key.Has(adapter.KeySkinned) {
				joints = append(joints, d.Joints)
			}
			if d.Key.Has(adapter.KeyMorphed) {
				weights = append(weights, d.Weights)
			}
		}
	}
	return poseChanged(p.Joints, joints) || poseChanged(p.Weights, weights)
}

// poseChanged compares the halves, present and previous, of each run of values.
// A run reaches from one of starts to the next.
func poseChanged[T comparable](values []T, starts []uint32) bool {
	for _, start := range slices.Backward(sortedSet(starts)) {
		run := values[start:]
		if !slices.Equal(run[:len(run)/2], run[len(run)/2:]) {
			return true
		}
		values = values[:start]
	}
	return false
}
