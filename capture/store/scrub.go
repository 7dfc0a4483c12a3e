package store

import (
	"path/filepath"
	"regexp"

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
