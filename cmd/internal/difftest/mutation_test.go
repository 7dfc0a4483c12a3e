package difftest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// studio captures scenarios on one Vulkan device.
type studio struct {
	t    *testing.T
	host job.Host
	dir  string
}

func newStudio(t *testing.T) *studio {
	s := &studio{t: t, dir: t.TempDir()}
	t.Cleanup(func() {
		_, err := s.host.Close()
		testkit.Must(t, err)
	})
	s.write("red.gltf", triangle("1,0,0"))
	s.write("green.gltf", triangle("0,1,0"))
	return s
}

func (s *studio) write(name, text string) string {
	path := filepath.Join(s.dir, name)
	testkit.Must(s.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// shoot captures a scenario into a folder, in place of any capture there.
func (s *studio) shoot(folder, scenario string) string {
	return s.capture(folder, s.write("scenario.json", scenario))
}

func (s *studio) capture(folder, input string) string {
	dir, settings := filepath.Join(s.dir, folder), job.Settings{Size: &job.Size{64, 32}, Validation: new(adapter.ValidationOff)}
	j, err := job.Start(job.Open(input), job.Options{Settings: settings, Host: &s.host, Dir: dir, Overwrite: true})
	testkit.Must(s.t, err)
	_, err = j.Capture(s.t.Context(), nil)
	testkit.Must(s.t, err)
	return dir
}

func (s *studio) compare(a, b string) *diff.Report {
	r, err := diff.Compare(s.t.Context(), a, b, diff.Options{NoFLIP: true})
	testkit.Must(s.t, err)
	return r
}

// mutation gives one entry of a script another text.
type mutation struct {
	action
	entry int
	text  string
}

// compose returns a shuffled script of the actions, and a mutation for each. Over
// three seeds, each action is changed, dropped and inserted.
func compose(seed int) (script, []mutation) {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	frames := make([]int, len(actions))
	for i, a := range actions {
		frames[i] = cmp.Or(a.frame, 1+rng.IntN(2))
	}
	order := rng.Perm(len(actions))
	slices.SortStableFunc(order, func(i, j int) int { return frames[i] - frames[j] })
	var s script
	var mutations []mutation
	for _, i := range order {
		a := actions[i]
		op, changed := a.texts(rng)
		m := mutation{action: a, entry: len(s)}
		switch mode := (seed + i) % 3; {
		case mode == 0 && changed != op:
			m.text = changed
		case mode == 1 && a.kind() != "restore_binding": // the next action needs its binding
			m.text, op = op, ""
		}
		s, mutations = append(s, entry{frames[i], op, rng.IntN(2) == 0}), append(mutations, m)
		// A later op on the same object, equal on both sides, must not take the blame.
		if slices.Contains([]int{1, 2, 3, 4, 6, 7, 11, 12, 13, 15, 16}, int(a.object)) && a.frame == 0 {
			decoy := fmt.Sprintf(`{"op":"update","id":%d,"rotation":[0,0,%.3f,1]}`, a.object, 0.1*rng.Float64())
			s = append(s, entry{frames[i], decoy, rng.IntN(2) == 0})
		}
	}
	return s, mutations
}

// names reports whether a report lays the difference to the mutation's object, or
// to none if it has none, and to the op at want, and blames no object on another delta.
// The object must have the changed pixels that show it.
func (m mutation) names(r *diff.Report, want diff.Cause, shown int) bool {
	right := func(c *diff.Cause) bool {
		return c != nil && c.Side == want.Side && c.Delta == want.Delta && c.Op == want.Op
	}
	if slices.ContainsFunc(r.Objects, func(o diff.Object) bool { return o.Cause != nil && o.Cause.Delta != want.Delta }) {
		return false
	}
	if m.object == 0 {
		return slices.ContainsFunc(r.Frames[0].Findings, func(f diff.Finding) bool { return right(f.Cause) })
	}
	i := slices.IndexFunc(r.Objects, func(o diff.Object) bool { return o.ID == m.object })
	if i < 0 || !right(r.Objects[i].Cause) {
		return false
	}
	// An op with a frame of its own may change several objects, which share the pixels.
	return m.frame > 0 || r.Objects[i].Pixels >= shown && (i == 0 || r.Objects[0].Pixels == 0)
}

// The expected frame, delta and op are where the script put the mutation, and the
// expected object is written beside each action.
func TestMutationsAreTracedToTheirOps(t *testing.T) {
	s := newStudio(t)
	total, named, explained := 0, 0, 0
	for seed := range 7 {
		base, mutations := compose(seed)
		text, placesA := base.encode()
		a := s.shoot("a", text)
		if r := s.compare(a, s.shoot("b", text)); r.Verdict != diff.Identical {
			t.Errorf("seed %d: equal runs differ: %s", seed, r.Summary)
		}
		for _, m := range mutations {
			text, placesB := base.with(m.entry, m.text).encode()
			b := s.shoot("b", text)
			r := s.compare(a, b)
			frame := base[m.entry].frame
			label := fmt.Sprintf("seed %d, frame %d, %q to %q", seed, frame, base[m.entry].text, m.text)
			if m.kind() == "glyph_move" { // slots are no part of the content
				if slices.ContainsFunc(r.Frames, func(f diff.Frame) bool { return len(f.Buffers)+len(f.Objects) > 0 }) {
					t.Errorf("%s: a slot made a difference: %s", label, r.Summary)
				}
				continue
			}
			total++
			if r.FirstDivergentFrame == nil || *r.FirstDivergentFrame != frame {
				t.Errorf("%s: wrong frame: %s", label, r.Summary)
				continue
			}
			want := diff.Cause{Side: "b", Delta: placesB[m.entry].delta, Op: placesB[m.entry].op}
			if m.text == "" {
				want = diff.Cause{Side: "a", Delta: placesA[m.entry].delta, Op: placesA[m.entry].op}
			}
			pixels := tallyPixels(t, a, b, frame, m.object)
			if n := r.Frames[0].Unexplained; n == 0 {
				explained++
			} else if n > pixels.veiled {
				t.Errorf("%s: only %d changed pixels lie under something translucent: %s", label, pixels.veiled, r.Summary)
			}
			if m.names(r, want, pixels.shown) {
				named++
			} else {
				t.Logf("%s: want object %d by %+v: %s", label, m.object, want, r.Summary)
			}
		}
	}
	t.Logf("the right object and op for %d of %d mutations; every pixel explained for %d", named, total, explained)
	if total < 200 || named*100 < total*95 {
		t.Error("want 95% of at least 200")
	}
}

func TestTwoModelsDifferByTheirMaterial(t *testing.T) {
	s := newStudio(t)
	r := s.compare(s.capture("a", filepath.Join(s.dir, "red.gltf")), s.capture("b", filepath.Join(s.dir, "green.gltf")))
	if len(r.Objects) != 1 || r.Objects[0].Name != "sail" || r.Objects[0].Pixels == 0 || r.Objects[0].Changes[0].What != "material" {
		t.Errorf("%s: %+v", r.Summary, r.Objects)
	}
}

func TestMutationsCoverEveryOp(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testkit.Root(t), "docs/schema/scenario.schema.json"))
	testkit.Must(t, err)
	kinds := opConst.FindAllSubmatch(data, -1)
	if len(kinds) == 0 {
		t.Fatal("the schema names no op")
	}
	for _, kind := range kinds {
		if string(kind[1]) == "refused" || string(kind[1]) == "stored" { // no scene applies them
			continue
		}
		if !slices.ContainsFunc(actions, func(a action) bool { return a.kind() == string(kind[1]) }) {
			t.Errorf("no action mutates %s", kind[1])
		}
	}
}

var opConst = regexp.MustCompile(`"op": \{[^}]*"enum": \[\s*"(\w+)"\s*\]`)
