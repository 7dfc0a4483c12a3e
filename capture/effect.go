package capture

import (
	"rendercap/capture/layout"
	"rendercap/scene"
)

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
