package scenario_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

var placed = regexp.MustCompile(`^s:\d+:\d+: `)

// An error has a place, a rejected delta changes nothing, and the scene that
// results survives being written and read.
func FuzzScenario(f *testing.F) {
	f.Add([]byte(bareHeader+testkit.EveryOp), []byte{})
	f.Add([]byte(bareHeader+testkit.EveryOp), []byte{0, 90, 0, 9})
	f.Add([]byte(threeFrames), []byte{})
	f.Fuzz(func(t *testing.T, text, edits []byte) {
		s := sceneOf(t, testkit.Mutate(text, edits))
		var snapshot bytes.Buffer
		w, err := scenario.NewWriter(&snapshot, scenario.Header{})
		testkit.Must(t, err)
		testkit.Must(t, w.Write(0, &scene.Delta{Ops: s.Snapshot()}))
		if sceneOf(t, snapshot.Bytes()).Hash() != s.Hash() {
			t.Errorf("this snapshot gives another scene:\n%s", &snapshot)
		}
	})
}

func sceneOf(t *testing.T, text []byte) *scene.Scene {
	s := scene.New()
	r, err := scenario.NewReader(bytes.NewReader(text), "s", scenario.Options{Files: fstest.MapFS{}})
	for err == nil {
		var d *scene.Delta
		if _, d, err = r.Read(); err != nil {
			break
		}
		before := s.Hash()
		if _, err := s.Apply(d); err != nil && s.Hash() != before {
			t.Errorf("the scene changed in spite of: %v", err)
		}
	}
	if !errors.Is(err, io.EOF) && !placed.MatchString(err.Error()) {
		t.Errorf("an error without a place: %v", err)
	}
	return s
}

func FuzzMove(f *testing.F) {
	f.Add(`"id":1,"position":[0,-2.5E+3,1e-50], "rotation" : [0,0,0,1],"scale":[1,1,1]`)
	f.Add(`"scale":[01,.5,+1],"id":4294967296`)
	f.Fuzz(func(t *testing.T, keys string) {
		// An escape in the op's name sends the same move to the general decoder.
		decode := func(name string) (*scene.Delta, error) {
			text := strings.Join([]string{`{"ops":[{"op":`, name, ",", keys, `}]}`}, "")
			_, d, err := scenario.NewDecoder(scenario.Options{Files: fstest.MapFS{}}).Delta([]byte(text))
			return d, err
		}
		got, err := decode(`     "update"`)
		want, wantErr := decode(`"\u0075pdate"`)
		if !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
			t.Errorf("got %+v and %v; want %+v and %v", got, err, want, wantErr)
		}
	})
}
