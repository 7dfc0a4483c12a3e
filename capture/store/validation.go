package store

import (
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
)

func summarize(enabled bool, messages []adapter.Message) capture.Validation {
	v := capture.Validation{
		Enabled:  enabled,
		Messages: rewrite(messages, func(text string) string { return withoutHandles(layout.WithoutPaths(text)) }),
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
