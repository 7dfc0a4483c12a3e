package layout

import (
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The first branch is a JSON pointer after "line:column: ", which stays.
// The second is the folders of an absolute path; their names may hold spaces.
var folders = regexp.MustCompile(`(:\d+: /\S*: )|(^|[\s"'(\[=]|file://)/(?:[^\s/:"][^/:"\n]*/+)*([^\s/])`)

// WithoutPaths cuts each absolute path in text down to its last element.
func WithoutPaths(text string) string { return folders.ReplaceAllString(text, "${1}${2}${3}") }

// Encoding makes equal values equal bytes, and lets a name that is not UTF-8
// through with U+FFFD in place of its bad bytes.
var Encoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
