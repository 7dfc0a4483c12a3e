package cause_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/cause"
	"rendercap/capture/store"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// stage is delta 0. Object 2 hangs from object 1.
const stage = `{"scenario":1} {"ops":[{"op":"mesh","asset":1,"shape":"quad"},{"op":"material","asset":2},
{"op":"spawn","id":1},{"op":"spawn","id":2,"name":"wheel","parent":1,"mesh":1,"material":2},{"op":"spawn","id":3,"mesh":1}]}`

// logged applies deltas to a scene, and returns the folder of a capture that has their log.
func logged(t testing.TB, deltas string) string {
	t.Helper()
	dir := t.TempDir()
	w, err := store.Create(dir, store.Options{Run: capture.Run{Settings: capture.Settings{FPS: 10, AA: "none"}}})
	testkit.Must(t, err)
	source, err := scenario.NewReader(strings.NewReader(stage+deltas), "test", scenario.Options{})
	testkit.Must(t, err)
	for world := scene.New(); ; {
		frame, d, err := source.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		testkit.Must(t, err)
		var rejected *adapter.Rejected
		_, err = world.Apply(d)
		if r, ok := errors.AsType[*scene.Rejection](err); ok {
			rejected = &adapter.Rejected{Rejection: *r}
		} else {
			testkit.Must(t, err)
		}
		testkit.Must(t, w.Delta(frame, d, world.Version(), rejected))
	}
	_, err = w.Close(store.End{})
	testkit.Must(t, err)
	return dir
}

func track(t *testing.T, dirs ...string) *cause.Tracker {
	t.Helper()
	var readers []*capture.Reader
	for _, dir := range dirs {
		r, err := capture.Open(dir)
		testkit.Must(t, err)
		t.Cleanup(func() { testkit.Must(t, r.Close()) })
		readers = append(readers, r)
	}
	tracker := cause.New(readers[0], readers[1], cause.Match(readers[0], readers[1]))
	t.Cleanup(tracker.Close)
	return tracker
}

// brief lists the global changes and each object's chief one, with side, delta and op.
func brief(c *cause.Changes) string {
	var parts []string
	add := func(who string, c cause.Change) {
		parts = append(parts, fmt.Sprintf("%s%s %s%d.%d", who, c.What, c.Origin.Side, c.Origin.Delta, c.Origin.Op))
	}
	for _, g := range c.Global {
		add("", g)
	}
	for _, id := range slices.Sorted(maps.Keys(c.Objects)) {
		add(fmt.Sprint(id, ":"), c.Objects[id][0])
	}
	return strings.Join(parts, ", ")
}

// at returns a delta. Each op is given without its braces and its first key.
func at(frame int, ops ...string) string {
	return fmt.Sprintf(`{"frame":%d,"ops":[{"op":%s}]}`, frame, strings.Join(ops, `},{"op":`))
}

func TestBlame(t *testing.T) {
	const (
		left, right = `"update","id":3,"position":[-1,0,0]`, `"update","id":3,"position":[1,0,0]`
		grow        = `"update","id":3,"scale":[2,2,2]`
		clip        = `"clip","asset":5,"channels":[{"object":3,"path":"scale","times":[0,1],"values":[1,1,1,2,2,2]}]`
		play, stop  = `"play","asset":5`, `"stop_clip","asset":5`
		lamp        = `"light","id":4,"type":"point","parent":1`
		pause       = `"clock","rate":0`
		emitter     = `"fx_create","id":4`
	)
	for _, c := range []struct{ name, a, b, want string }{
		{"equal", at(1, left), at(1, left), ""},
		{"a later equal op", at(1, left, grow) + at(2, grow), at(1, right, grow) + at(2, grow), "3:position b1.0"},
		{"overwritten", at(1, left) + at(2, left), at(1, right) + at(2, left), ""},
		{"said again", at(1, left) + at(2, left), "", "3:position a1.0"},
		{"dropped after an equal write", at(1, left) + at(2, grow, right), at(1, left) + at(2, grow), "3:position a2.1"},
		{"one camera op", "", at(1, `"camera","fov":40,"eye":[0,0,1]`), "camera b1.0"},
		{"an inserted delta", at(2, left), at(1, `"camera","fov":45`) + at(2, right), "3:position b2.0"},
		{"a stated default", "", at(1, `"update","id":3,"visible":true,"material":null,"scale":[1,1,1]`), ""},
		{"a dropped key", at(1, left+`,"visible":false`), at(1, left), "3:visible b1.0"},
		{"swapped", at(1, left, right), at(1, right, left), "3:position b1.1"},
		{"rejected", at(3, left), at(3, left, `"remove","id":9`), "rejection b1.1, 3:position b1.1"},
		{"rejected on both", at(3, `"remove","id":9`), at(2, `"camera"`) + at(3, `"remove","id":9`), ""},
		{"a dropped remove", at(1, `"remove","id":1`), "", "1:added a1.0, 2:added a1.0"},
		{"saved from a remove", at(2, `"remove","id":1`), at(1, `"update","id":2,"parent":0`) + at(2, `"remove","id":1`), "2:added b1.0"},
		{"an asset", "", at(1, `"material","asset":2,"metallic":1`), "2:material b1.0"},
		{"an unused asset", "", at(1, `"material","asset":9`), "material b1.0"},
		{"a lamp's parent", at(1, lamp), at(1, lamp, `"update","id":1,"position":[0,1,0]`), "light b1.1, 1:position b1.1, 2:ancestor b1.1"},
		{"a new lamp", "", at(1, lamp), "light b1.0"},
		{"a pose outlives its clip", at(0, clip, play) + at(2, stop), at(0, clip, play+`,"speed":2`) + at(2, stop), "3:animation b1.1"},
		{"a pose wins", at(0, clip, play), at(0, clip, play) + at(1, grow), ""},
		{"particles outlive a rate", at(0, emitter), at(0, emitter+`,"rate":5`) + at(1, `"fx_update","id":4,"rate":60`), "4:emitter b1.0"},
		{"a pause", at(0, clip, play), at(0, clip, play) + at(1, grow, pause), "time b2.1, 3:animation b2.1"},
		{"a pause that has ended", at(0, pause) + at(1, `"clock","rate":1`), "", "time a1.0"},
		{"a pause made up for", "", at(1, pause) + at(2, `"clock","time":0.2,"rate":1`), ""},
		{"a shared pause", at(0, clip, play, pause), at(0, clip, play+`,"speed":0`, pause), "3:animation b1.1"},
		{"a clip started late", at(0, clip) + at(2, play), at(0, clip, pause) + at(2, play), "time b1.1, 3:animation b1.1"},
		{"a size outlives a clear", at(2, `"clear"`), at(1, `"output","size":[4,4]`) + at(2, `"clear"`), "output b1.0"},
		{"the header's aa", "", at(1, `"output","aa":"none"`), ""},
		{"the header's exposure", "", at(1, `"output","exposure":0`), ""},
		{"a new look", "", at(1, `"output","exposure":1`, `"output","tonemap":"neutral"`, `"output","background":[1,0,0]`), "output b1.2, output b1.0, output b1.1"},
		{"a past cut", "", at(2, `"cut"`), ""},
		{"a cut", at(3, `"cut"`), "", "cut a1.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a, b := logged(t, c.a), logged(t, c.b)
			for _, first := range []int{0, 3} { // frames not asked for count all the same
				tracker := track(t, a, b)
				for frame := first; frame <= 3; frame++ {
					got, err := tracker.At(frame)
					testkit.Must(t, err)
					if frame == 3 && brief(got) != c.want {
						t.Errorf("from frame %d: got %q, want %q", first, brief(got), c.want)
					}
				}
			}
		})
	}
}

func TestWords(t *testing.T) {
	got, err := track(t, logged(t, ""), logged(t, at(0, `"update","id":2,"material":null`))).At(0)
	testkit.Must(t, err)
	if text := got.Names[2] + " " + got.Objects[2][0].Text; text != "wheel changed material from 2 to none" {
		t.Error(text)
	}
}

func TestMaterialsAreWordedByTheirTable(t *testing.T) {
	plain := logged(t, "")
	for _, p := range scene.MaterialProperties {
		value := `{"texture":9}`
		if n := len(p.Default); n > 0 {
			if value = strings.Repeat(fmt.Sprint(",", max(p.Min, 0)+0.625), n)[1:]; n > 1 {
				value = "[" + value + "]"
			}
		}
		edit := at(0, `"texture","asset":9,"width":1,"height":1,"pixels":"/////w=="`, fmt.Sprintf(`"material","asset":2,%q:%s`, p.Key, value))
		got, err := track(t, plain, logged(t, edit)).At(0)
		testkit.Must(t, err)
		if c := got.Objects[2]; len(c) != 1 || !strings.Contains(c[0].Text, "changed "+p.Words+" from ") || !strings.HasSuffix(c[0].Text, " to "+value) {
			t.Errorf("%s: %+v", p.Key, c)
		}
	}
}

func TestTheLogsOfTheReleaseReplay(t *testing.T) {
	v1 := filepath.Join(testkit.Root(t), "cmd/internal/compat/testdata/v1")
	got, err := track(t, filepath.Join(v1, "baselines/first-frame"), filepath.Join(v1, "capture")).At(1)
	testkit.Must(t, err)
	if want := "rejection b2.0, 7:position b3.0, 9:emitter b3.1"; brief(got) != want {
		t.Errorf("got %q, want %q", brief(got), want)
	}
}

func TestDamagedLogs(t *testing.T) {
	for ops, fails := range map[string]bool{
		`{"op":"spawn","id":1,"new":2},{"op":"new"}`:                           false,
		`{"op":"spawn","id":1,"parent":2},{"op":"spawn","id":2,"parent":1}`:    true,
		`{"op":"tiles","asset":1,"layer":4,"tiles":[1]}`:                       true,
		`{"op":"clip","asset":1,"channels":7}`:                                 true,
		`{"op":"output","existence":1}`:                                        false,
		strings.Repeat(`{"op":"group","ops":[`, 40) + strings.Repeat("]}", 40): true,
		`{`: true,
	} {
		dir := logged(t, "")
		line := `{"frame":0,"status":"applied","ops":[` + ops + "]}\n"
		testkit.Must(t, os.WriteFile(filepath.Join(dir, "deltas.jsonl"), []byte(line), 0o644))
		if _, err := track(t, logged(t, ""), dir).At(0); (err != nil) != fails {
			t.Errorf("%s: %v", ops, err)
		}
	}
}
