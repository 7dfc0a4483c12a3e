package capture

import (
	"github.com/go-gl/mathgl/mgl32"

	"rendercap/capture/layout"
	"rendercap/scene"
)

// Trace is a frame-trace record: the steps that made a frame.
type Trace struct {
	Envelope
	Events        []Event       `json:"events" doc:"In the order run."`
	QueueCounters QueueCounters `json:"queue_counters"`
	RNGState      []Generator   `json:"rng_state,omitzero" doc:"Each emitter's generator after the frame; absent without emitters."`
}

// Event is one step of a frame.
type Event struct {
	Phase    string         `json:"phase" doc:"Update, Animation, Simulation, Begin, a draw's phase, or End."`
	Symbol   string         `json:"symbol" doc:"What was done."`
	Sequence int            `json:"sequence" schema:"min=0" doc:"Rises from event to event."`
	ObjectID scene.ObjectID `json:"object_id,omitzero"`
	FXID     scene.ObjectID `json:"fx_id,omitzero" doc:"The emitter's object."`
	CameraID *int           `json:"camera_id,omitzero" schema:"min=0" doc:"A frame has one camera, 0."`
}

// QueueCounters count a frame's work.
type QueueCounters struct {
	DeferredOperations int `json:"deferred_operations" schema:"min=0" doc:"The deltas applied since the frame before, derived ones too."`
	VisibleObjects     int `json:"visible_objects" schema:"min=0"`
	EmittedFX          int `json:"emitted_fx" schema:"min=0" doc:"The particles born since the frame before."`
	UICallbacks        int `json:"ui_callbacks" schema:"min=0" doc:"The draws of the Ui phase."`
}

// Generator is the state of an emitter's random numbers.
type Generator struct {
	FXID  scene.ObjectID `json:"fx_id"`
	State string         `json:"state" schema:"pattern=^[0-9a-f]{16}$" doc:"64 bits, in hex."`
}

// ParseTrace is [ParseRecord] for a frame-trace record.
func ParseTrace(data []byte) (*Trace, error) { return parse[Trace](data, layout.KindFrameTrace) }

// Pose is an animation-pose record: what one clip set on one node in a frame.
type Pose struct {
	Envelope
	ClipID         uint64         `json:"clip_id" doc:"The asset id's 32 bits, unsigned."`
	NodeIndex      int            `json:"node_index" doc:"The node's index in its glTF file."`
	ObjectID       scene.ObjectID `json:"object_id,omitzero"`
	SampleTime     float64        `json:"sample_time" doc:"In seconds from the clip's 0."`
	NumericProfile string         `json:"numeric_profile"`
	Translation    mgl32.Vec3     `json:"translation" doc:"The parent's space, metres."`
	RotationQuat   mgl32.Vec4     `json:"rotation_quat" doc:"x, y, z, w."`
	Scale          mgl32.Vec3     `json:"scale"`
	Weights        []float32      `json:"weights,omitempty" doc:"One for each morph target."`
	MatrixHash     SHA256         `json:"matrix_hash" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the object-to-parent matrix: 16 little-endian float32, row-major, zeros positive."`
}

// ParsePose is [ParseRecord] for an animation-pose record.
func ParsePose(data []byte) (*Pose, error) { return parse[Pose](data, layout.KindAnimationPose) }

// Effect is an fx-lifecycle record: what one emitter did since the frame before.
type Effect struct {
	Envelope
	FXID         scene.ObjectID `json:"fx_id" doc:"The emitter's object."`
	InstanceID   int            `json:"instance_id" schema:"min=0" doc:"Counts the emitters that this id has had, from 1."`
	Time         float64        `json:"time" doc:"The emitter's age, in seconds."`
	OpcodeEvents []string       `json:"opcode_events" doc:"The ops that reached it, in order."`
	RNGCalls     int            `json:"rng_calls" schema:"min=0" doc:"The random numbers drawn."`
	ResourceRefs []uint64       `json:"resource_refs" doc:"The assets that it uses; plain discs use none."`
	Emissions    int            `json:"emissions" schema:"min=0" doc:"The particles born."`
	Alive        int            `json:"alive" schema:"optional min=0" doc:"The particles that live afterwards."`
	RNGState     string         `json:"rng_state,omitzero" schema:"pattern=^[0-9a-f]{16}$" doc:"The generator afterwards: 64 bits, in hex."`
}

// ParseEffect is [ParseRecord] for an fx-lifecycle record.
func ParseEffect(data []byte) (*Effect, error) { return parse[Effect](data, layout.KindFXLifecycle) }
