package capture

import (
	"fmt"

	"rendercap/internal/jsonx"
)

// SchemaVersion marks a record of any kind.
const SchemaVersion = "fparkan-stage4-capture-v1"

// Envelope holds the keys that every kind of record has. The records of one
// frame differ here in Kind alone.
type Envelope struct {
	SchemaVersion string            `json:"schema_version" schema:"enum=fparkan-stage4-capture-v1"`
	Kind          string            `json:"capture_kind"`
	GamePart      string            `json:"game_part"`
	Mission       string            `json:"mission"`
	FrameID       int               `json:"frame_id" schema:"min=0"`
	Tick          int               `json:"tick" doc:"The simulation step; one for each frame."`
	ModuleHashes  map[string]SHA256 `json:"module_hashes" schema:"pattern=^[0-9a-f]{64}$"`
	ToolVersion   string            `json:"tool_version"`
	Notes         []string          `json:"notes"`
}

// is refuses a record of another version or kind; data is its text.
func (e *Envelope) is(kind string, data []byte) error {
	if e.SchemaVersion != SchemaVersion {
		return jsonx.At(data, "/schema_version", fmt.Sprintf("is %q; want %q", e.SchemaVersion, SchemaVersion))
	}
	if e.Kind != kind {
		return jsonx.At(data, "/capture_kind", fmt.Sprintf("is %q; want %q", e.Kind, kind))
	}
	return nil
}

// enveloped is a pointer to a record type.
type enveloped[T any] interface {
	*T
	is(kind string, data []byte) error
}

func parse[T any, P enveloped[T]](data []byte, kind string) (*T, error) {
	record := new(T)
	if err := jsonx.Unmarshal(data, record); err != nil {
		return nil, err
	}
	if err := P(record).is(kind, data); err != nil {
		return nil, err
	}
	return record, nil
}
