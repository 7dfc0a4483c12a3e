package store

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/scene"
)

// numericProfile names the arithmetic of the poses that a [Writer] records.
const numericProfile = "ieee754-float32"

func pose(e capture.Envelope, p *scene.Pose) *capture.Pose {
	return &capture.Pose{
		Envelope: e, ClipID: resourceID(p.Clip), NodeIndex: p.Node, ObjectID: p.Object,
		SampleTime: p.SampleTime, NumericProfile: numericProfile,
		Translation: p.Position, RotationQuat: p.Rotation, Scale: p.Scale, Weights: p.Weights,
		MatrixHash: matrixHash(p),
	}
}

func matrixHash(p *scene.Pose) capture.SHA256 {
	var o scene.Object
	o.Position, o.Rotation, o.Scale = p.Position, p.Rotation, p.Scale
	var data [64]byte
	for i, v := range rowMajor(new(o.Local())) {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(v))
	}
	return scene.Hash(sha256.Sum256(data[:])).String()
}

func effect(e capture.Envelope, fx *adapter.Effect) *capture.Effect {
	return &capture.Effect{
		Envelope: e, FXID: fx.Object, InstanceID: fx.Instance, Time: fx.Time, OpcodeEvents: fx.Events,
		RNGCalls: fx.RandomCalls, Emissions: fx.Emitted, Alive: fx.Alive, RNGState: randomState(fx),
	}
}

// randomState is text, since a reader that holds numbers as doubles would round it.
func randomState(fx *adapter.Effect) string { return fmt.Sprintf("%016x", fx.RandomState) }

// trace describes a frame in which the given number of objects is visible.
func trace(e capture.Envelope, res *adapter.Result, visible int) *capture.Trace {
	t := &capture.Trace{Envelope: e, QueueCounters: capture.QueueCounters{DeferredOperations: res.Deltas, VisibleObjects: visible}}
	add := func(e capture.Event) {
		e.Sequence = len(t.Events)
		t.Events = append(t.Events, e)
	}
	if res.Deltas > 0 {
		add(capture.Event{Phase: "Update", Symbol: "apply_deltas"})
	}
	for i := range res.Poses {
		add(capture.Event{Phase: "Animation", Symbol: layout.SymbolPose, ObjectID: res.Poses[i].Object})
	}
	for i := range res.Plan.Effects {
		fx := &res.Plan.Effects[i]
		for _, op := range fx.Events {
			add(capture.Event{Phase: "Simulation", Symbol: op, FXID: fx.Object})
		}
		add(capture.Event{Phase: "Simulation", Symbol: layout.SymbolStep, FXID: fx.Object})
		t.QueueCounters.EmittedFX += fx.Emitted
		t.RNGState = append(t.RNGState, capture.Generator{FXID: fx.Object, State: randomState(fx)})
	}
	add(capture.Event{Phase: "Begin", Symbol: "begin_frame", CameraID: new(0)})
	for i := range res.Plan.Draws {
		d := &res.Plan.Draws[i]
		event := capture.Event{Phase: d.Phase.String(), Symbol: layout.SymbolDraw, ObjectID: d.Object}
		if d.Key.Has(adapter.KeyParticles) {
			event.FXID = d.Object
		}
		if d.Phase == adapter.PhaseUI {
			t.QueueCounters.UICallbacks++
		}
		add(event)
	}
	add(capture.Event{Phase: "End", Symbol: "end_frame"})
	return t
}
