package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

var allKinds = capture.Run{Settings: capture.Settings{Kinds: layout.OptionalKinds}}

// lively returns a frame with two poses and an emitter.
func lively(frame int) *adapter.Result {
	res := result(frame)
	res.Deltas = 2
	res.Poses = []scene.Pose{
		{Clip: -2, Node: 3, Object: 4, SampleTime: 0.25, Position: mgl32.Vec3{1, 2, 3}, Rotation: mgl32.Vec4{0, 0, 1, 0}, Scale: mgl32.Vec3{4, 5, 6}},
		{Clip: -2, Object: 9, Rotation: mgl32.Vec4{3: 1}, Weights: []float32{0.5}},
	}
	res.Plan.Effects = []adapter.Effect{{Object: 4, Instance: 1, Time: 0.5, Events: []string{"fx_emit"}, Emitted: 5, RandomCalls: 10, Alive: 7, RandomState: 255}}
	d := &res.Plan.Draws[1]
	d.Phase, d.Key, d.Particles = adapter.PhaseEffects, adapter.KeyParticles, 7
	return res
}

func TestParseKinds(t *testing.T) {
	for text, want := range map[string][]string{
		"": nil, "render-frame": nil, "all": layout.OptionalKinds,
		"fx-lifecycle, frame-trace,fx-lifecycle": {layout.KindFrameTrace, layout.KindFXLifecycle},
	} {
		equal(t, text, must(layout.ParseKinds(text)), want)
	}
	_, err := layout.ParseKinds("frame-trace,pose")
	refused(t, err, `unknown kind "pose"`, false)
	_, err = Create(t.TempDir(), Options{Run: capture.Run{Settings: capture.Settings{Kinds: []string{"pose"}}}})
	refused(t, err, `unknown kind "pose"`, false)
}

func TestKindsRoundTrip(t *testing.T) {
	dir := record(t, allKinds, result(0), lively(1))
	r := open(t, dir)
	equal(t, "frames", r.Frames, []int{0, 1})
	equal(t, "records of a still frame", len(must(r.Poses(0)))+len(must(r.Effects(0))), 0)
	for _, kind := range layout.OptionalKinds {
		for line := range bytes.Lines(contents(dir, layout.KindPath(1, kind))) {
			testkit.Must(t, validate(kind, line))
			if validate(layout.KindRenderFrame, line) == nil {
				t.Errorf("a %s passes for a render-frame", kind)
			}
		}
	}
	drawn, trace, poses, effects := must(r.Record(1)), must(r.Trace(1)), must(r.Poses(1)), must(r.Effects(1))
	for _, e := range []capture.Envelope{trace.Envelope, poses[1].Envelope, effects[0].Envelope} {
		e.Kind = layout.KindRenderFrame
		equal(t, "envelope", e, drawn.Envelope)
	}

	var steps []string
	for _, e := range trace.Events {
		steps = append(steps, fmt.Sprint(e.Sequence, " ", e.Phase, " ", e.Symbol, " ", e.ObjectID, e.FXID))
	}
	equal(t, "events", steps, []string{
		"0 Update apply_deltas 0 0", "1 Animation pose 4 0", "2 Animation pose 9 0", "3 Simulation fx_emit 0 4", "4 Simulation fx_step 0 4",
		"5 Begin begin_frame 0 0", "6 Opaque draw 9 0", "7 Effects draw 4 4", "8 Ui draw 9 0", "9 End end_frame 0 0",
	})
	equal(t, "counters", trace.QueueCounters, capture.QueueCounters{DeferredOperations: 2, VisibleObjects: 2, EmittedFX: 5, UICallbacks: 1})
	equal(t, "generators", trace.RNGState, []capture.Generator{{FXID: 4, State: "00000000000000ff"}})
	equal(t, "effect", effects[0], &capture.Effect{
		Envelope: effects[0].Envelope, FXID: 4, InstanceID: 1, Time: 0.5, OpcodeEvents: []string{"fx_emit"},
		RNGCalls: 10, ResourceRefs: []uint64{}, Emissions: 5, Alive: 7, RNGState: "00000000000000ff",
	})
	equal(t, "particles", drawn.Draws[1].Particles, 7)

	halfTurn := must(binary.Append(nil, binary.LittleEndian, capture.Matrix{-4, 0, 0, 1, 0, -5, 0, 2, 0, 0, 6, 3, 0, 0, 0, 1}))
	equal(t, "pose", poses[0], &capture.Pose{
		Envelope: poses[0].Envelope, ClipID: math.MaxUint32 - 1, NodeIndex: 3, ObjectID: 4, SampleTime: 0.25, NumericProfile: numericProfile,
		Translation: mgl32.Vec3{1, 2, 3}, RotationQuat: mgl32.Vec4{0, 0, 1, 0}, Scale: mgl32.Vec3{4, 5, 6},
		MatrixHash: fmt.Sprintf("%x", sha256.Sum256(halfTurn)),
	})
	equal(t, "weights", poses[1].Weights, []float32{0.5})

	name := layout.KindPath(1, layout.KindAnimationPose)
	plant(t, dir, name, append(contents(dir, name), contents(dir, layout.KindPath(1, layout.KindFXLifecycle))...))
	_, err := r.Poses(1)
	refused(t, err, "000001.animation-pose.jsonl:3:", false)
}

func TestKindsLeaveNothingBehind(t *testing.T) {
	dir := record(t, allKinds, lively(0))
	w := must(Create(dir, Options{Overwrite: true, Run: allKinds}))
	bad := lively(1)
	bad.Plan.Effects[0].Time = math.NaN()
	refused(t, w.Frame(bad), "/time is not finite", false)
	must(w.Close(End{}))
	equal(t, "files", len(must(os.ReadDir(filepath.Join(dir, layout.FramesDir)))), 0)
}

func TestClipsAndEnvironmentsAppearWithoutTheirBulk(t *testing.T) {
	clip := &scene.Clip{Name: "walk", Channels: []scene.Channel{{Object: 1, Path: "scale", Times: []float32{0}, Values: []float32{1, 1, 1}}}}
	sky := &scene.EnvironmentMap{Width: 2, Height: 1, Pixels: make([]float32, 6)}
	line := must(appendLogLine(nil, 0, &scene.Delta{Ops: []scene.Op{
		&scene.SetClip{Asset: 1, Clip: clip}, &scene.SetEnvironment{Intensity: new(float32(2)), EnvironmentMap: sky},
	}}, 1, nil))
	testkit.Must(t, validate("delta", line))
	want := fmt.Sprintf(`[{"op":"clip","sha256":"%s","asset":1,"name":"walk","duration":0,"channels":[{"object":1,"path":"scale","sha256":"%s","essence":"%.16[2]s"}]},`+
		`{"op":"environment","sha256":"%s","intensity":2}]`, clip.Digest(), (&scene.Clip{Channels: clip.Channels}).Digest(), sky.Digest())
	if !strings.Contains(string(line), want) {
		t.Errorf("%s is missing from %s", want, line)
	}

	plain, lit := result(0), result(1)
	lit.Plan.AA, lit.Plan.Environment = adapter.AAMSAA, scene.Environment{Intensity: 2, Rotation: 90, Map: sky}
	r := open(t, record(t, capture.Run{}, plain, lit))
	equal(t, "environment", must(r.Record(1)).Environment, capture.Environment{Intensity: 2, Rotation: 90, SHA256: sky.Digest().String()})
	equal(t, "aa", []adapter.AA{must(r.Record(0)).Output.AA, must(r.Record(1)).Output.AA}, []adapter.AA{"none", "msaa"})
}
