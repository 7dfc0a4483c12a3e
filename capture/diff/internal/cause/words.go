package cause

import (
	"cmp"
	"fmt"
	"strings"
)

// maxQuoted is the length of the longest value that a sentence spells out.
const maxQuoted = 60

// words returns the stable word for a field's gap, and a predicate that says it.
func words(c class, name string, g gap) (what, text string) {
	_, posedA := posedBy(g.a)
	_, posedB := posedBy(g.b)
	what, rest, _ := strings.Cut(name, ".")
	label := strings.ReplaceAll(name, ".", " ")
	switch {
	case name == existence && g.a == "":
		return "added", "is only in B"
	case name == existence && g.b == "":
		return "removed", "is only in A"
	case name == existence:
		return "kind", "is a " + g.b + " in B"
	case posedA || posedB:
		return "animation", "is posed differently"
	case g.past:
		return what, "had a different " + label + " earlier"
	case name == emitterPrefix+"stopped":
		return what, fmt.Sprintf("stopped emitting at %s in A, and at %s in B", cmp.Or(g.a, "no frame"), cmp.Or(g.b, "no frame"))
	case strings.HasPrefix(name, cellPrefix):
		return what, "changed tiles"
	case strings.HasPrefix(name, channelPrefix):
		return what, "changed the keyframes of " + rest[strings.Index(rest, ".")+1:]
	case name == "content" || name == "map" || name == "tiles" || name == "flips" || max(len(g.a), len(g.b)) > maxQuoted:
		return what, "changed " + label
	}
	return what, fmt.Sprintf("changed %s from %s to %s", label, spell(c, name, g.a), spell(c, name, g.b))
}

func spell(c class, name, value string) string {
	if value = cmp.Or(value, defaults[c][name]); value == "" || value == noAsset {
		return "none"
	}
	return value
}

// subject names an entity in a sentence.
func (t *Tracker) subject(k key) string {
	switch k.class {
	case camera:
		return "the camera"
	case environment:
		return "the environment"
	case binding:
		return "the binding"
	case output:
		return "the output"
	case layer:
		return fmt.Sprintf("layer %d of tile scene %d", k.index, k.id)
	}
	text := fmt.Sprint(t.either(k, existence), " ", k.id)
	if name := t.name(k); name != "" {
		text += " (" + name + ")"
	}
	return text
}

// word returns the stable word for the changes of an entity that is not an object.
func (t *Tracker) word(k key) string {
	switch k.class {
	case camera:
		return "camera"
	case environment:
		return "environment"
	case binding:
		return "binding"
	}
	return strings.ReplaceAll(t.either(k, existence), " ", "_")
}
