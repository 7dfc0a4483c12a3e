package capture

import (
	"strings"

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

func summarize(enabled bool, messages []adapter.Message) Validation {
	v := Validation{
		Enabled:  enabled,
		Messages: rewrite(messages, func(text string) string { return withoutHandles(withoutPaths(text)) }),
	}
	if enabled {
		var s Summary
		s.count(messages)
		v.ErrorCount, v.WarningCount = &s.ValidationErrors, &s.ValidationWarnings
	}
	for _, m := range messages {
		if strings.HasPrefix(m.ID, "VUID-") {
			v.VUIDs = append(v.VUIDs, m.ID)
		}
	}
	v.VUIDs = sortedSet(v.VUIDs)
	return v
}

func (s *Summary) count(messages []adapter.Message) {
	for _, m := range messages {
		if m.Severity == adapter.SeverityError {
			s.ValidationErrors++
		} else {
			s.ValidationWarnings++
		}
	}
}

// rewrite returns a copy of messages with their texts passed through edit.
func rewrite(messages []adapter.Message, edit func(string) string) []adapter.Message {
	var out []adapter.Message
	for _, m := range messages {
		m.Text = edit(m.Text)
		out = append(out, m)
	}
	return out
}
