package difftest

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
)

// shelf is a model of two plates and a lamp. Its fields are glTF's JSON.
type shelf struct {
	nodes     []string
	materials [2]string
	// paints gives the material of each mesh, and corners how many indices the second draws.
	paints  [2]int
	corners int
	extra   string
}

const (
	brass = `{"name":"brass","pbrMetallicRoughness":{"baseColorFactor":[0.8,0.6,0.2,1],"metallicFactor":0}}`
	slate = `{"name":"slate","pbrMetallicRoughness":{"baseColorFactor":[0.2,0.2,0.3,1],"metallicFactor":0}}`
	crate = `{"name":"crate","mesh":0,"translation":[-1.5,0,0]}`
	book  = `{"name":"book","mesh":1,"translation":[1.5,0,0]}`
)

func newShelf(edit func(*shelf)) string {
	s := shelf{nodes: []string{crate, book}, materials: [2]string{brass, slate}, paints: [2]int{0, 1}, corners: 6}
	edit(&s)
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0})
	data = append(data, 0, 1, 2, 0, 2, 3)
	var roots []string
	for i := range s.nodes {
		roots = append(roots, fmt.Sprint(i))
	}
	return fmt.Sprintf(`{"asset":{"version":"2.0"},%s"scenes":[{"nodes":[%s]}],"nodes":[%s],"materials":[%s],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"material":%d}]},
			{"primitives":[{"attributes":{"POSITION":0},"indices":2,"material":%d}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","min":[-1,-1,0],"max":[1,1,0]},
			{"bufferView":1,"componentType":5121,"count":6,"type":"SCALAR"},{"bufferView":1,"componentType":5121,"count":%d,"type":"SCALAR"}],
		"bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":6}],
		"buffers":[{"byteLength":54,"uri":"data:application/octet-stream;base64,%s"}]}`,
		s.extra, strings.Join(roots, ","), strings.Join(s.nodes, ","), strings.Join(s.materials[:], ","),
		s.paints[0], s.paints[1], s.corners, base64.StdEncoding.EncodeToString(data))
}

// reorder changes every index in the file, and adds an empty node.
func reorder(s *shelf) {
	slices.Reverse(s.nodes)
	s.nodes = append([]string{`{"name":"socket"}`}, s.nodes...)
	s.materials, s.paints = [2]string{s.materials[1], s.materials[0]}, [2]int{1 - s.paints[0], 1 - s.paints[1]}
}

func wantWords(t *testing.T, r *diff.Report, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(r.Summary, word) {
			t.Errorf("want %q in: %s", word, r.Summary)
		}
	}
}

func TestModelsAreMatchedByIdentity(t *testing.T) {
	s := newStudio(t)
	a := s.capture("a", s.write("a.gltf", newShelf(func(*shelf) {})))
	for name, c := range map[string]struct {
		edit func(*shelf)
		// chief has every changed pixel, and is empty if none changes.
		chief string
		words []string
	}{
		"nothing": {func(*shelf) {}, "", []string{"nothing visible changed"}},
		"rename":  {func(m *shelf) { m.nodes[0] = strings.Replace(crate, "crate", "box", 1) }, "", []string{"nothing visible changed"}},
		"recolour": {
			func(m *shelf) { m.materials[0] = strings.Replace(brass, "0.8", "0.1", 1) },
			"crate", []string{"brass", "[0.8,0.6,0.2,1] to [0.1,0.6,0.2,1]"},
		},
		"move":     {func(m *shelf) { m.nodes[1] = strings.Replace(book, "1.5", "3", 1) }, "book", []string{"position", "automatic framing"}},
		"decimate": {func(m *shelf) { m.corners = 3 }, "book", []string{"indices 6 to 3"}},
		"remove":   {func(m *shelf) { m.nodes = m.nodes[1:] }, "crate", []string{"object 1 (crate) is only in A"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := s.compare(a, s.capture("b", s.write("b.gltf", newShelf(func(m *shelf) { c.edit(m); reorder(m) }))))
			wantWords(t, r, c.words...)
			f := r.Frames[0]
			if c.chief == "" && len(f.Buffers) > 0 || c.chief != "" && (f.Objects[0].Name != c.chief || f.Objects[0].Pixels != f.Buffers[0].Changed) {
				t.Errorf("want every pixel to go to %q: %+v", c.chief, f)
			}
			var text strings.Builder
			testkit.Must(t, r.WriteText(&text))
			if lines := strings.Split(strings.TrimSpace(text.String()), "\n"); !strings.Contains(lines[len(lines)-1], "renumbered") {
				t.Errorf("want renumbering in the last line:\n%s", &text)
			}
		})
	}
}

func TestAChangedVariantIsNotCalledIgnored(t *testing.T) {
	s := newStudio(t)
	shoot := func(name string) string {
		return s.capture(name, s.write(name+".gltf", newShelf(func(m *shelf) {
			m.extra = fmt.Sprintf(`"extensions":{"KHR_materials_variants":{"variants":[{"name":%q}]}},`, name)
		})))
	}
	if r := s.compare(shoot("day"), shoot("night")); strings.Contains(r.Summary, "ignored") || !strings.Contains(r.Summary, "variants") {
		t.Error(r.Summary)
	}
}

func TestARenameGetsNoPixels(t *testing.T) {
	s := newStudio(t)
	scenario := func(name string, intensity float64) string {
		return fmt.Sprintf(`{"scenario":1} {"ops":[{"op":"mesh","asset":1,"shape":"cube"},{"op":"spawn","id":1,"name":%q,"mesh":1},
			{"op":"light","id":2,"name":"key","type":"directional","intensity":%g}]}`, name, intensity)
	}
	r := s.compare(s.shoot("a", scenario("die", 3)), s.shoot("b", scenario("dice", 0.5)))
	wantWords(t, r, "key", "intensity from 3 to 0.5")
	if f := r.Frames[0]; f.Findings[0].Pixels != f.Buffers[0].Changed || len(f.Objects) != 1 || f.Objects[0].Pixels != 0 {
		t.Errorf("%+v", f)
	}
}

func TestLayersAreMatchedByName(t *testing.T) {
	s := newStudio(t)
	scenario := func(layers string) string {
		return fmt.Sprintf(`{"scenario":1} {"ops":[{"op":"glyph_bank","asset":1,"width":1,"height":1,"pixels":"/wAA/w==","tile":[1,1]},
			{"op":"tile_scene","asset":2,"layers":[%s]},{"op":"bind_scene","asset":2}]}`, layers)
	}
	const gem = `{"name":"gem","glyphs":1,"columns":1,"tiles":[0],"zoom":4}`
	const knight = `{"name":"knight","glyphs":1,"columns":1,"tiles":[0],"zoom":8,"position":[20,8]}`
	both, one := s.shoot("a", scenario(gem+","+knight)), s.shoot("b", scenario(knight))
	for side, r := range map[string]*diff.Report{"A": s.compare(both, one), "B": s.compare(one, both)} {
		wantWords(t, r, "(gem) is only in "+side, "16 pixels")
		if len(r.Objects) != 1 {
			t.Errorf("only in %s: %+v", side, r.Objects)
		}
	}
}

func TestEveryObjectIsListed(t *testing.T) {
	s := newStudio(t)
	ops := []string{`{"op":"mesh","asset":1,"shape":"cube"}`}
	for id := 1; id <= 150; id++ {
		ops = append(ops, fmt.Sprintf(`{"op":"spawn","id":%d,"mesh":1}`, id))
	}
	r := s.compare(s.shoot("a", `{"scenario":1} {"ops":[]}`), s.shoot("b", `{"scenario":1} {"ops":[`+strings.Join(ops, ",")+`]}`))
	if len(r.Objects) != 150 {
		t.Errorf("%d objects", len(r.Objects))
	}
}
