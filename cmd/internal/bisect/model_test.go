package bisect

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// sketch is a row of triangles, each with a material. The last has a texture.
type sketch struct {
	nodes, materials []string // names
	places, colors   []string
	wears            []int // the material of each node
	texel            uint8
}

func newSketch() *sketch {
	return &sketch{
		nodes: []string{"left", "middle", "right"}, places: []string{"-2,0,0", "0,0,0", "2,0,0"}, wears: []int{0, 1, 2},
		materials: []string{"red", "brass", "label"}, colors: []string{"1,0,0,1", "1,1,0,1", "1,1,1,1"}, texel: 200,
	}
}

// file writes the sketch with its nodes, meshes and materials in an order that seed picks.
func (s *sketch) file(t *testing.T, seed uint64) string {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	n := len(s.nodes)
	slots, order := random.Perm(3), random.Perm(n)
	materials, nodes, meshes, children := make([]string, 3), make([]string, n), make([]string, n), make([]string, n)
	for i, slot := range slots {
		materials[slot] = fmt.Sprintf(`{"name": %q, "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [%s]%s}}`,
			s.materials[i], s.colors[i], []string{"", "", `, "baseColorTexture": {"index": 0}`}[i])
	}
	for i, slot := range order {
		nodes[slot], children[i] = fmt.Sprintf(`{"name": %q, "mesh": %d, "translation": [%s]}`, s.nodes[i], slot, s.places[i]), fmt.Sprint(i)
		meshes[slot] = fmt.Sprintf(`{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": %d}]}`, slots[s.wears[i]])
	}
	m := image.NewGray(image.Rect(0, 0, 1, 1))
	m.SetGray(0, 0, color.Gray{s.texel})
	var picture bytes.Buffer
	testkit.Must(t, png.Encode(&picture, m))
	path := filepath.Join(t.TempDir(), "model.gltf")
	testkit.Must(t, os.WriteFile(path, fmt.Appendf(nil, `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [%d]}],
"nodes": [%s, {"children": [%s]}], "meshes": [%s], "materials": [%s],
"textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,%s"}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
  {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`,
		n, strings.Join(nodes, ","), strings.Join(children, ","), strings.Join(meshes, ","), strings.Join(materials, ","),
		base64.StdEncoding.EncodeToString(picture.Bytes())), 0o600))
	return path
}

func TestModelsAreMatchedByIdentity(t *testing.T) {
	o := Options{Settings: job.Settings{Size: &job.Size{64, 32}}}
	good := newSketch().file(t, 0)
	for i, c := range []struct {
		want    string // with ~ for what a rename adds
		change  func(*sketch)
		follows int
	}{
		{"", func(*sketch) {}, 0},
		{`changed material "brass~": color [1,1,0,1] -> [0,1,0,1]`, func(s *sketch) { s.colors[1] = "0,1,0,1" }, 0},
		{`changed texture in the base colour map of material "label~"`, func(s *sketch) { s.texel = 20 }, 0},
		{`changed node "middle~": position [0,0,0] -> [0.5,0,0]`, func(s *sketch) { s.places[1] = "0.5,0,0" }, 0},
		{`changed node "right~": position [2,0,0] -> [4,0,0]`, func(s *sketch) { s.places[2] = "4,0,0" }, 1},
		{`changed node "middle~": material "brass" -> material "red~"`, func(s *sketch) { s.wears[1] = 0 }, 0},
		{`inserted node "extra~"`, func(s *sketch) {
			s.nodes, s.places, s.wears = append(s.nodes, "extra"), append(s.places, "1,0,0"), append(s.wears, 0)
		}, 0},
		{`dropped node "middle"`, func(s *sketch) {
			s.nodes, s.places, s.wears = slices.Delete(s.nodes, 1, 2), slices.Delete(s.places, 1, 2), slices.Delete(s.wears, 1, 2)
		}, 0},
	} {
		for _, suffix := range []string{"", ".001"} {
			s := newSketch()
			c.change(s)
			rename := func(name string) string { return name + suffix }
			s.nodes, s.materials = mapped(s.nodes, rename), mapped(s.materials, rename)
			bad := s.file(t, uint64(1+i+10*len(suffix)))
			r := bisected(t, good, bad, o)
			if len(r.Causes) != min(1, len(c.want)) || len(r.Consequences) != c.follows {
				t.Fatalf("want %s, got\n%s", c.want, text(t, r))
			}
			if mustSay(t, r, strings.ReplaceAll(c.want, "~", suffix)); c.want == "" {
				continue
			}
			saved := filepath.Join(t.TempDir(), "repro.json")
			testkit.Must(t, r.Save(saved))
			a, _ := captured(t, bad, o.Settings, 0)
			if b, _ := captured(t, saved, job.Settings{}, 0); a.PixelArtifact.SHA256 != b.PixelArtifact.SHA256 {
				t.Errorf("%s: the saved scenario does not give BAD's frame", c.want)
			}
		}
	}
}

// Of two triangles in one place, the order decides which shows.
func TestAnOrderThatShowsIsACause(t *testing.T) {
	s, o := newSketch(), Options{Settings: job.Settings{Size: &job.Size{64, 32}}}
	s.places[1] = s.places[0]
	good, shown := s.file(t, 0), 0
	a, _ := captured(t, good, o.Settings, 0)
	for seed := range uint64(5) {
		bad := s.file(t, seed+1)
		b, _ := captured(t, bad, o.Settings, 0)
		if r := bisected(t, good, bad, o); a.PixelArtifact.SHA256 == b.PixelArtifact.SHA256 {
			if r.Verdict == Different {
				t.Errorf("equal pictures differ:\n%s", text(t, r))
			}
		} else {
			shown++
			mustSay(t, r, "changed the order of nodes and materials")
		}
	}
	if shown == 0 {
		t.Error("no order changed the picture")
	}
}
