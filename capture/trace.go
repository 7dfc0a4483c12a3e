package capture

import (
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
