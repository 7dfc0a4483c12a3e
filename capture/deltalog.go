package capture

import (
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

// Status says what became of a delta.
type Status string

// The statuses.
const (
	Applied  Status = "applied"
	Rejected Status = "rejected"
)

// Delta is one line of deltas.jsonl.
type Delta struct {
	Frame     int        `json:"frame" schema:"min=0" doc:"The frame that was drawn next."`
	Index     int        `json:"delta" doc:"The delta's place in its stream, from 0; -1 if it is derived."`
	Derived   bool       `json:"derived" doc:"True if it follows from time or settings; it then leaves the version alone."`
	Base      *uint64    `json:"base,omitzero"`
	Expect    scene.Code `json:"expect,omitzero"`
	Status    Status     `json:"status" schema:"enum=applied|rejected"`
	Rejection *Rejection `json:"rejection,omitzero"`
	Version   uint64     `json:"version" doc:"The scene's version afterwards."`
	OpCount   int        `json:"op_count" schema:"min=0"`
	Ops       []Op       `json:"ops,omitzero" doc:"Absent from a large derived delta."`
}

// Op is a logged op.
type Op struct {
	Kind   string `json:"op"`
	SHA256 SHA256 `json:"sha256,omitzero" schema:"pattern=^[0-9a-f]{64}$" doc:"Of the asset that the op carries, unless that is invalid."`
	// Fields is an object of the op's other keys, as scenario.AppendByDigest
	// writes them. A group has id, file and ops.
	Fields jsontext.Value `json:",embed"`
}
