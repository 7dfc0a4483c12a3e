package store

import (
	"path/filepath"
	"regexp"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
)

// A handle follows its type or the word "handle". Any other number of more
// than 32 bits is taken for a pointer.
var handles = regexp.MustCompile(`(\bVk\w+ |[hH]andle(?: =|:)? )0x[0-9a-fA-F]+|\b0x[0-9a-fA-F]{9,}`)

// withoutHandles removes what differs between runs from a validation message.
func withoutHandles(text string) string { return handles.ReplaceAllString(text, "${1}<handle>") }

func eachWithoutPaths(texts []string) []string {
	var out []string
	for _, text := range texts {
		out = append(out, layout.WithoutPaths(text))
	}
	return out
}

// scrub removes host paths from the fields that a caller fills.
func scrub(r *capture.Run) {
	if r.Settings.Input != "" {
		r.Settings.Input = filepath.Base(r.Settings.Input)
	}
	if r.Settings.Environment != "" {
		r.Settings.Environment = filepath.Base(r.Settings.Environment)
	}
	r.Mission, r.Adapter.Name = layout.WithoutPaths(r.Mission), layout.WithoutPaths(r.Adapter.Name)
	r.Notes, r.Warnings = eachWithoutPaths(r.Notes), eachWithoutPaths(r.Warnings)
}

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
