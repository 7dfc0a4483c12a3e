package cause

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	english "rendercap/internal/words"
	"rendercap/scene"
)

// wordContent says how the bulk of an asset of A differs from that of one of B, as far as the logs tell.
func (t *Tracker) wordContent(n *note, a, b key) {
	x, y := t.a.marks[a].made.measures, t.b.marks[b].made.measures
	kind := t.b.get(b, existence)
	count := func(what string, from, to int) string {
		return fmt.Sprintf("%s %s to %s", what, number(from), number(to))
	}
	switch {
	case strings.HasSuffix(kind, "shader"):
		n.Text = "changed"
	case x.Essence != "" && x.Essence == y.Essence && kind == "skin":
		n.Text, n.Effect = "has renumbered joints", Harmless
	case x.Essence != "" && x.Essence == y.Essence:
		n.Text, n.Effect = "stores the same triangles in another way: "+count("vertices", x.Vertices, y.Vertices), Faint
	case kind == "skin" && (x.Essence == "" || y.Essence == "") && t.numbering.Objects > 0:
		n.Text, n.Effect = "has renumbered joints, or changed content", Faint
	case x.Vertices > 0 && y.Vertices > 0 && x.Corners != y.Corners:
		n.Text, n.first = "changed: "+count("vertices", x.Vertices, y.Vertices)+", "+count("indices", x.Corners, y.Corners), true
	case x.Vertices > 0 && y.Vertices > 0 && x.Vertices != y.Vertices:
		n.Text = "changed: " + count("vertices", x.Vertices, y.Vertices)
	case x.Vertices > 0 && y.Vertices > 0:
		n.Text = "changed content, with as many vertices"
	case x.Width > 0 && y.Width > 0 && (x.Width != y.Width || x.Height != y.Height):
		n.Text = fmt.Sprintf("changed: texture %dx%d to %dx%d", x.Width, x.Height, y.Width, y.Height)
	}
}

func number(n int) string {
	digits, _, _ := strings.Cut(english.Grouped(n, "vertex"), " ")
	return digits
}

// loadedAssets returns what a model's node takes from its assets. A loader chose
// their ids, so it compares the one that A gives it with the one that B does.
func (x *explanation) loadedAssets(a, b *scene.Object) []note {
	return slices.Concat(x.contrast(a.Material, b.Material), x.contrast(a.Mesh, b.Mesh), x.contrast(a.Skin, b.Skin))
}

// contrast returns how two assets differ, as the notes of an object that has one in A and the other in B.
func (x *explanation) contrast(idA, idB scene.AssetID) []note {
	a, b := idA.Part(), idB.Part()
	out, done := x.contrasts[[2]key{a, b}]
	if done || !x.a.has(a) || x.a.get(a, existence) != x.b.get(b, existence) {
		return out
	}
	var own, textures []note
	same := map[string]bool{} // the maps that differ in no more than their texture
	if material, ok := x.b.scene.Asset(idB).(*scene.Material); ok {
		materialA := x.a.scene.Asset(idA).(*scene.Material)
		if same["shader"] = materialA.Shader != nil && material.Shader != nil; same["shader"] {
			textures = slices.Clone(x.contrast(*materialA.Shader, *material.Shader))
		}
		mapsA := materialA.Maps()
		for i, m := range material.Maps() {
			if m != nil && mapsA[i] != nil {
				use := *mapsA[i]
				for _, n := range x.contrast(use.Texture, m.Texture) {
					n.Text = strings.Replace(n.Text, ", which", fmt.Sprintf(", the %s of %s, which", scene.MaterialMaps[i].Words, x.subject(b)), 1)
					textures = append(textures, n)
				}
				use.Texture = m.Texture
				same[scene.MaterialMaps[i].Key] = or(use.Scale, unitScale) == or(m.Scale, unitScale) && unscaled(use) == unscaled(*m)
			}
		}
	}
	names := slices.Concat(x.a.fieldNames(a), x.b.fieldNames(b))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		g := gap{a: x.a.get(a, name), b: x.b.get(b, name), posed: x.a.mark(a, name).posed || x.b.mark(b, name).posed}
		if g.a != g.b && (!same[name] || g.posed) {
			g.origin = cmp.Or(x.gaps[b][name].origin, x.b.mark(b, name).by.origin)
			own = append(own, x.note(a, b, name, g))
		}
	}
	out = append(x.through(b, x.word(b), own), textures...)
	x.contrasts[[2]key{a, b}] = out
	return out
}

var unitScale = mgl32.Vec2{1, 1}

func unscaled(m scene.Map) scene.Map {
	m.Scale = nil
	return m
}

// exchanged weighs the note that a node has another asset in B. What differs between the two is told apart.
func (x *explanation) exchanged(n *note, g gap) {
	if g.a != "" && g.b != "" {
		n.Text, n.Effect = fmt.Sprintf("takes its %s from another entry of the file", n.Field), Harmless
	}
}
