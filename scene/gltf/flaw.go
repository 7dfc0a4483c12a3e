package gltf

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"rendercap/internal/words"
)

// flawKind is the warning that stands for every flaw of one kind.
type flawKind struct {
	line   int    // in Model.Warnings
	first  string // that line, without the count
	places map[pointer]bool
}

// flaw warns of a breach of the specification that leaves the meaning plain. The
// flaws that share a format share a warning, which describes the first and counts
// the other places.
func (l *loader) flaw(at pointer, format string, args ...any) {
	kind, _ := l.flaws.Get(format, func() (*flawKind, error) {
		line := len(l.model.Warnings)
		l.warn(at, format, args...)
		return &flawKind{line, l.model.Warnings[line], map[pointer]bool{at: true}}, nil
	})
	if !kind.places[at] {
		kind.places[at] = true
		l.model.Warnings[kind.line] = fmt.Sprintf("%s (and in %s)", kind.first, words.Count(len(kind.places)-1, "other place"))
	}
}

// mendText undoes the flaws that would keep the JSON from being parsed.
func (l *loader) mendText(text []byte) []byte {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return text // UTF-16, which the parser names
	}
	if trimmed := bytes.TrimRight(text, "\x00"); len(trimmed) < len(text) {
		l.flaw("", "the JSON is padded with zero bytes, not with spaces")
		text = trimmed
	}
	if !utf8.Valid(text) {
		l.flaw("", "some names are not UTF-8; their bad bytes are replaced")
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	return text
}
