package layout

import (
	"bufio"
	"bytes"
	"io"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
)

// The first branch is a JSON pointer, which stays: one after "line:column: ", or into a list of a glTF file.
// The second is the folders of an absolute path; their names may hold spaces.
var folders = regexp.MustCompile(`(:\d+: /\S*: |(?:^|: )/(?:accessors|animations|buffers|bufferViews|cameras|images|materials|meshes|nodes|samplers|scenes|skins|textures|extensions\w*)/\S*: )|` +
	`(^|[\s"'(\[=]|file://)/(?:[^\s/:"][^/:"\n]*/+)*([^\s/])`)

// windowsFolders are those after a drive letter or in a UNC or device path. A quoted path has each backslash twice.
var windowsFolders = regexp.MustCompile(`(^|[\s"'(\[=])(?:(?:\\{2,}[?.]\\+)?[A-Za-z]:[\\/]+|\\{2,})(?:[^\s\\/:"](?:[^\\/:"\n]*[^\s\\/:"(\[=])?[\\/]+)*([^\s\\/"])`)

// WithoutPaths cuts each absolute path in text, of any system, down to its last element.
func WithoutPaths(text string) string {
	return folders.ReplaceAllString(windowsFolders.ReplaceAllString(text, "${1}${2}"), "${1}${2}${3}")
}

// Encoding makes equal values equal bytes, and lets a name that is not UTF-8
// through with U+FFFD in place of its bad bytes.
var Encoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// EachLine visits the lines that are not blank, less any byte-order mark, until
// visit returns false. Unless the text is complete, it leaves out a last line
// that was cut short.
func EachLine(text io.Reader, complete bool, visit func(n int, line []byte) bool) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, int(limit.FileBytes.Max))
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) { return bufio.ScanLines(data, atEOF && complete) })
	for n := 1; lines.Scan(); n++ {
		if line := jsonx.TrimBOM(lines.Bytes()); len(bytes.TrimSpace(line)) > 0 && !visit(n, line) {
			return nil
		}
	}
	return lines.Err()
}
