package cause

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rendercap/scene"
)

// maxQuoted is the length of the longest value that a sentence spells out.
const maxQuoted = 60

var commas = strings.NewReplacer(" ", ",")

// words returns the stable word for a field's gap, and a predicate that says it.
func words(name, label string, g gap) (what, text string) {
	what, rest, _ := strings.Cut(name, ".")
	switch {
	case name == existence && g.a == "":
		return "added", "is only in B"
	case name == existence && g.b == "":
		return "removed", "is only in A"
	case name == existence:
		return "kind", "is a " + g.b + " in B"
	case g.posed && !slices.Contains([]string{"position", "rotation", "scale", "weights", "matrix"}, name):
		return "animation", "has its " + label + " animated differently"
	case g.posed:
		return "animation", "is posed differently"
	case g.past:
		return what, "had a different " + label + " earlier"
	case name == scene.EmitterStopped:
		return what, fmt.Sprintf("stopped emitting at %s in A, and at %s in B", cmp.Or(g.a, "no frame"), cmp.Or(g.b, "no frame"))
	case strings.HasPrefix(name, scene.CellPrefix):
		return what, "changed tiles"
	case strings.HasPrefix(name, scene.ChannelPrefix):
		return what, "changed the keyframes of " + rest[strings.Index(rest, ".")+1:]
	case name == "content" || name == "map" || name == "tiles" || name == "flips" || max(len(g.a), len(g.b)) > maxQuoted:
		return what, "changed " + label
	}
	return what, fmt.Sprintf("changed %s from %s to %s", label, spell(g.a, g.b), spell(g.b, g.a))
}

// spell says a value, which may be absent, beside the other side's.
func spell(value, other string) string {
	if value == "" && other == "true" {
		return "false"
	}
	return cmp.Or(value, "none")
}

// label names a field in a sentence.
func (t *Tracker) label(k key, name string) string {
	if k.Class == scene.ClassAsset && t.either(k, existence) == "material" {
		for _, p := range scene.MaterialProperties {
			if p.Key == name {
				return p.Words
			}
		}
	}
	return strings.ReplaceAll(name, ".", " ")
}

// subject names a part in a sentence.
func (t *Tracker) subject(k key) string {
	switch k.Class {
	case scene.ClassCamera:
		return "the camera"
	case scene.ClassEnvironment:
		return "the environment"
	case scene.ClassBinding:
		return "the binding"
	case scene.ClassOutput:
		return "the output"
	case scene.ClassLayer:
		return fmt.Sprintf("layer %d of tile scene %d", t.known(k).Index, k.ID)
	}
	if name := t.name(k); name != "" && strings.HasSuffix(t.either(k, existence), "shader") {
		return name
	}
	text := fmt.Sprint(t.either(k, existence), " ", t.known(k).ID)
	if name := t.name(k); name != "" {
		text += " (" + name + ")"
	}
	return text
}

// shaderOf names the shader of a material.
func (s *side) shaderOf(material key) string {
	if m, ok := s.scene.Asset(scene.AssetID(material.ID)).(*scene.Material); ok && m.Shader != nil {
		if shader, ok := s.scene.Asset(*m.Shader).(*scene.Shader); ok {
			return cmp.Or(shader.Name, fmt.Sprint(*m.Shader))
		}
	}
	return "none"
}

// known returns the id by which the user knows a part: B's, or if only A has it, A's own.
func (t *Tracker) known(k key) key {
	if t.b.has(k) {
		return k
	}
	return lookUp(t.numbering.back, k)
}

// word returns the stable word for the changes of a part that is not an object.
func (t *Tracker) word(k key) string {
	switch k.Class {
	case scene.ClassCamera:
		return "camera"
	case scene.ClassEnvironment:
		return "environment"
	case scene.ClassBinding:
		return "binding"
	}
	return strings.ReplaceAll(t.either(k, existence), " ", "_")
}
