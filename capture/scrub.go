package capture

import (
	"path/filepath"
	"regexp"
)

var (
	// A handle follows its type or the word "handle". Any other number of more
	// than 32 bits is taken for a pointer.
	handles = regexp.MustCompile(`(\bVk\w+ |[hH]andle(?: =|:)? )0x[0-9a-fA-F]+|\b0x[0-9a-fA-F]{9,}`)

	// The first branch is a JSON pointer after "line:column: ", which stays.
	// The second is the folders of an absolute path; their names may hold spaces.
	folders = regexp.MustCompile(`(:\d+: /\S*: )|(^|[\s"'(\[=]|file://)/(?:[^\s/:"][^/:"\n]*/+)*([^\s/])`)
)

// withoutHandles removes what differs between runs from a validation message.
func withoutHandles(text string) string { return handles.ReplaceAllString(text, "${1}<handle>") }

// withoutPaths cuts each absolute path in text down to its last element.
func withoutPaths(text string) string { return folders.ReplaceAllString(text, "${1}${2}${3}") }

func eachWithoutPaths(texts []string) []string {
	var out []string
	for _, text := range texts {
		out = append(out, withoutPaths(text))
	}
	return out
}

// scrub removes host paths from the fields that a caller fills.
func (r *Run) scrub() {
	if r.Settings.Input != "" {
		r.Settings.Input = filepath.Base(r.Settings.Input)
	}
	if r.Settings.Environment != "" {
		r.Settings.Environment = filepath.Base(r.Settings.Environment)
	}
	r.Mission, r.Adapter.Name = withoutPaths(r.Mission), withoutPaths(r.Adapter.Name)
	r.Notes, r.Warnings = eachWithoutPaths(r.Notes), eachWithoutPaths(r.Warnings)
}
