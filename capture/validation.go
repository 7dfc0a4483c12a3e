package capture

import (
	"rendercap/adapter"
)

// Validation is what a validation layer said during one span of a run.
type Validation struct {
	Enabled      bool              `json:"enabled" schema:"optional" doc:"False if no layer ran; the counts are then null."`
	ErrorCount   *int              `json:"error_count" schema:"min=0"`
	WarningCount *int              `json:"warning_count" schema:"min=0"`
	VUIDs        []string          `json:"vuids" schema:"pattern=^VUID-" doc:"Sorted and distinct."`
	Messages     []adapter.Message `json:"messages" schema:"optional" doc:"In order, with handles removed."`
}

// Clean reports whether a layer ran and had nothing to say.
func (v *Validation) Clean() bool {
	return v.ErrorCount != nil && *v.ErrorCount == 0 && v.WarningCount != nil && *v.WarningCount == 0
}
