package difftest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rendercap/capture/diff"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// yard is tilted plates before a wall. Plates 1 and 2 overlap, and 3 is far from both.
const yard = `{"scenario": 1, "aa": "AA", "frames": 4} {"ops": [{"op": "mesh", "asset": 1, "shape": "quad"},
	{"op": "camera", "eye": [0, 0, 5]},
	{"op": "material", "asset": 11, "unlit": true, "color": [1, 0, 0]}, {"op": "material", "asset": 12, "unlit": true, "color": [0, 1, 0]},
	{"op": "material", "asset": 13, "unlit": true, "color": [0, 0, 1]}, {"op": "material", "asset": 14, "color": [0.5, 0.5, 0.5]},
	{"op": "light", "id": 9, "type": "directional", "intensity": 3},
	{"op": "spawn", "id": 1, "mesh": 1, "material": 11, "position": [-2.5, 0, 0], "rotation": [0, 0, 0.2, 0.98], "scale": [1.5, 1.5, 1]},
	{"op": "spawn", "id": 2, "mesh": 1, "material": 12, "position": [-1.5, 0, -0.1], "rotation": [0, 0, 0.1, 0.995], "scale": [1.5, 1.5, 1]},
	{"op": "spawn", "id": 3, "mesh": 1, "material": 13, "position": [2.5, 0, 0], "rotation": [0, 0, 0.2, 0.98], "scale": [1.5, 1.5, 1]},
	{"op": "spawn", "id": 4, "mesh": 1, "material": 14, "position": [0, 0, -1], "scale": [20, 20, 1]}]}`

var (
	recolourFirst  = []string{"[1, 0, 0]", "[1, 1, 1]"}
	recolourSecond = []string{"[0, 1, 0]", "[0, 0, 0]"}
	moveFirst      = []string{"[-2.5, 0, 0]", "[-2.63, 0.31, 0]"}
	dimLight       = []string{`"intensity": 3`, `"intensity": 0.3`}
)

// yard captures that scenario, with each text of the edits replaced by the next.
func (s *studio) yard(folder, aa string, edits ...[]string) string {
	text := strings.Replace(yard, "AA", aa, 1)
	for _, edit := range edits {
		text = strings.NewReplacer(edit...).Replace(text)
	}
	return s.shoot(folder, text)
}

// changedByID counts a frame's changed pixels by the object that B shows, without the diff's help.
func changedByID(t *testing.T, a, b string, frame int) map[scene.ObjectID]int {
	colorA, _ := colorAndIDs(t, a, frame)
	colorB, ids := colorAndIDs(t, b, frame)
	counts := map[scene.ObjectID]int{}
	for i := 0; i < len(ids); i += 4 {
		if !bytes.Equal(colorA[i:i+4], colorB[i:i+4]) {
			counts[scene.ObjectID(binary.LittleEndian.Uint32(ids[i:]))]++
		}
	}
	return counts
}

func pixelsOf(f *diff.Frame, id scene.ObjectID) int {
	for _, o := range f.Objects {
		if o.ID == id && !o.Inferred {
			return o.Pixels
		}
	}
	return 0
}

func TestSmoothedEdgesBelongToTheirObject(t *testing.T) {
	s := newStudio(t)
	for _, aa := range []string{"msaa", "taa"} {
		a := s.yard("a", aa)
		// each checks the last frame, by which TAA has a history, and those before.
		each := func(name string, edits [][]string, right func(f *diff.Frame, changed map[scene.ObjectID]int) bool) {
			b := s.yard("b", aa, edits...)
			r := s.compare(a, b)
			if len(r.Frames) != 4 {
				t.Fatalf("%s, %s: %d frames differ", aa, name, len(r.Frames))
			}
			for i := range r.Frames {
				f, changed := &r.Frames[i], changedByID(t, a, b, i)
				if f.Unexplained != 0 || !right(f, changed) || i == 3 && changed[4] == 0 {
					t.Errorf("%s, %s: changed pixels by id are %v: %+v", aa, name, changed, f)
				}
			}
		}
		firstHasAll := func(f *diff.Frame, _ map[scene.ObjectID]int) bool { return pixelsOf(f, 1) == f.Buffers[0].Changed }
		each("recoloured", [][]string{recolourFirst}, firstHasAll)
		each("moved", [][]string{moveFirst}, firstHasAll)
		each("with its neighbour", [][]string{recolourFirst, recolourSecond}, func(f *diff.Frame, changed map[scene.ObjectID]int) bool {
			one, two := pixelsOf(f, 1), pixelsOf(f, 2)
			return one >= changed[1] && two >= changed[2] && one+two == f.Buffers[0].Changed
		})
		each("with the light", [][]string{recolourFirst, dimLight}, func(f *diff.Frame, changed map[scene.ObjectID]int) bool {
			return pixelsOf(f, 1) == changed[1] && f.Findings[0].Pixels == f.Buffers[0].Changed-changed[1]
		})
	}
}

// B's pixels come from a run in which plate 3 changed as well, of which its log and records know nothing.
func TestDriftAwayFromAnEdgeStaysUnexplained(t *testing.T) {
	s := newStudio(t)
	for _, aa := range []string{"none", "msaa", "taa"} {
		a, honest := s.yard("a", aa), s.yard("honest", aa, recolourFirst)
		drifted := s.yard("drifted", aa, recolourFirst, []string{"[0, 0, 1]", "[0, 1, 1]"})
		own := s.compare(a, honest)
		graft(t, drifted, honest, 3)
		r := s.compare(a, honest)
		got, want := &r.Frames[3], own.Frames[3].Buffers[0].Changed
		if drift := got.Buffers[0].Changed - want; drift == 0 || got.Unexplained != drift || pixelsOf(got, 1) != want {
			t.Errorf("%s: want %d pixels for plate 1 and %d unexplained: %+v", aa, want, drift, got)
		}
	}
}

// graft gives a frame of one capture the colour image of another, and that image's entry in the record.
func graft(t *testing.T, from, to string, frame int) {
	path := func(dir, ending string) string {
		return filepath.Join(dir, "frames", fmt.Sprintf("%06d.%s", frame, ending))
	}
	read := func(dir, ending string) []byte {
		data, err := os.ReadFile(path(dir, ending))
		testkit.Must(t, err)
		return data
	}
	entry := regexp.MustCompile(`"pixel_artifact":\{[^}]*\}`)
	testkit.Must(t, os.WriteFile(path(to, "json"), entry.ReplaceAllLiteral(read(to, "json"), entry.Find(read(from, "json"))), 0o644))
	testkit.Must(t, os.WriteFile(path(to, "color.png"), read(from, "color.png"), 0o644))
}
