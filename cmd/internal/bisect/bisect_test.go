package bisect

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

var quick = Options{Settings: job.Settings{Validation: new(adapter.ValidationOff)}}

const moveTile = `{"op": "update", "id": 2, "position": [0.4, 0, 0.5]}`

func TestTransparency(t *testing.T) {
	glass := func(alpha string) string {
		return `{"op": "material", "asset": 3, "alpha": "blend", "unlit": true, "color": [0, 0, 1, ` + alpha + `]}`
	}
	good := scenarioFile(t, plainHeader, at(2, decoy(0), "\n"+glass("0.5")))
	bad := scenarioFile(t, plainHeader, at(1, decoy(1)), at(2, decoy(2), "\n"+glass("0.6"), decoy(3)), at(3, moveTile))
	r := mustExplain(t, good, bad, quick, 2, "changed material asset 3 4>5")
	mustSay(t, r, "color [0,0,1,0.5] -> [0,0,1,0.6]")
	mustSay(t, r, bad+":5: delta 2, op 1")
	if want := (Counts{Inserted: 2, Changed: 1}); r.Deltas != want || !slices.Equal(r.Buffers, []string{"color"}) {
		t.Errorf("got %+v in %v, want %+v in color alone", r.Deltas, r.Buffers, want)
	}
}

func TestMotionOfALateFrame(t *testing.T) {
	// The frames before the first edit are not drawn, but must still count for motion.
	good, bad := scenarioFile(t, plainHeader, at(3, moveTile)), scenarioFile(t, plainHeader, at(3, moveTile, `{"op": "cut"}`))
	o := Options{Settings: job.Settings{Buffers: new(adapter.Buffers(adapter.Color, adapter.Motion))}}
	mustSay(t, mustExplain(t, good, bad, o, 3, "inserted cut 0>3"), "at frame 3, in motion\n")
}

func TestLightUnderFlags(t *testing.T) {
	lamp := `{"op": "light", "id": 9, "type": "point", "position": [0.5, 0.5, 1], "intensity": 3}`
	good := scenarioFile(t, plainHeader, at(1, decoy(0)), at(1, lamp))
	bad := scenarioFile(t, plainHeader, at(1, decoy(0)))
	o := quick
	o.Settings.Orbit, o.Settings.Environment = new(true), new("none")
	mustExplain(t, good, bad, o, 1, "dropped light id 9 4>0")
}

func TestTAAHistory(t *testing.T) {
	const header = `{"scenario": 1, "size": [48, 48], "frames": 5, "aa": "taa"}`
	// The cut loses history while a front layer hides all, so it shows only later.
	cover := at(0, `{"op": "glyph_bank", "asset": 10, "tile": [1, 1], "width": 1, "height": 1, "pixels": "AAAA/w=="}`,
		`{"op": "tile_scene", "asset": 11, "layers": [{"glyphs": 10, "columns": 1, "tiles": [0], "front": true, "zoom": 48}]}`,
		`{"op": "bind_scene", "asset": 11}`)
	uncover := at(4, `{"op": "unbind_scene"}`)
	good := scenarioFile(t, header, cover, uncover)
	bad := scenarioFile(t, header, cover, at(2, decoy(0), `{"op": "cut"}`), at(3, decoy(1), `{"op": "remove", "id": 101}`), uncover)
	mustExplain(t, good, bad, quick, 4, "inserted cut 0>4")

	// At frame 3 the scenes are equal again, and only history differs.
	back := at(3, `{"op": "update", "id": 2, "position": [0, 0, 0.5]}`)
	good, bad = scenarioFile(t, header, back), scenarioFile(t, header, at(1, decoy(0)), at(2, moveTile), back)
	o := quick
	o.At = new(3)
	mustExplain(t, good, bad, o, 3, "inserted update id 2 0>4")
	o.Settings.AA = new(adapter.AANone)
	mustSay(t, bisected(t, good, bad, o), "no pixel differs in frame 3")
}

func TestTwoDeltasAmongDecoys(t *testing.T) {
	// Every delta has a base, and the second cause cannot apply without the first.
	var good, bad []string
	add := func(lines *[]string, frame int, ops string) {
		*lines = append(*lines, fmt.Sprintf(`{"frame": %d, "base": %d, "ops": [%s]}`, frame, len(*lines)+1, ops))
	}
	for frame := range 12 {
		add(&bad, frame, decoy(frame))
		add(&good, frame, decoy(50+frame))
		add(&bad, frame, decoy(50+frame))
		switch frame {
		case 3:
			add(&bad, frame, `{"op": "material", "asset": 4, "color": [0, 1, 0]}, `+decoy(20))
		case 9:
			add(&bad, frame, decoy(21)+`, {"op": "update", "id": 2, "material": 4}`)
		}
	}
	const header = `{"scenario": 1, "size": [48, 48]}`
	mustExplain(t, scenarioFile(t, header, good...), scenarioFile(t, header, bad...), quick, 9,
		"inserted material asset 4 0>11", "inserted update id 2 0>24")
}

func TestRejections(t *testing.T) {
	moved := `{"frame": 2, "base": 1, "ops": [` + moveTile + `]}`
	r := mustExplain(t, scenarioFile(t, plainHeader, moved), scenarioFile(t, plainHeader, at(1, decoy(0)), moved), quick, 2, "changed base 3>4")
	mustSay(t, r, "its base is 1 but the scene is at version 2")

	// Without the spawn, a delta that both sides have fails as a whole.
	moved = at(2, `{"op": "remove", "id": 100}`, moveTile)
	r = mustExplain(t, scenarioFile(t, plainHeader, at(1, decoy(0)), moved), scenarioFile(t, plainHeader, moved), quick, 2, "dropped spawn id 100 3>0")
	mustSay(t, r, "(unknown_object)")
}

func TestFileContent(t *testing.T) {
	textured := func(name string, grey uint8) string {
		path := scenarioFile(t, plainHeader, at(1, `{"op": "texture", "asset": 5, "image": "`+name+`"}`),
			at(2, `{"op": "material", "asset": 3, "color_map": {"texture": 5}}`))
		img := image.NewGray(image.Rect(0, 0, 1, 1))
		img.SetGray(0, 0, color.Gray{Y: grey})
		var data bytes.Buffer
		testkit.Must(t, png.Encode(&data, img))
		testkit.Must(t, os.WriteFile(filepath.Join(filepath.Dir(path), name), data.Bytes(), 0o600))
		return path
	}
	good := textured("a.png", 200)
	r := mustExplain(t, good, textured("a.png", 90), quick, 2, "changed texture asset 5 3>3")
	mustSay(t, r, `the content of "a.png" differs`)
	mustSay(t, bisected(t, good, textured("renamed.png", 200), quick), "nothing differs")
}

func TestHeaders(t *testing.T) {
	good := scenarioFile(t, plainHeader)
	bad := scenarioFile(t, `{"scenario": 1, "size": [40, 48], "frames": 4, "fps": 30, "aa": "msaa"}`, at(0, decoy(0)))
	r := mustExplain(t, good, bad, quick, 0, "header size 0>0", "header aa 0>0")
	mustSay(t, r, "the headers differ: fps 60 -> 30")

	r = bisected(t, good, scenarioFile(t, `{"scenario": 1, "size": [48, 48], "frames": 3}`, at(1, decoy(0))), quick)
	mustSay(t, r, "the headers differ: frames 5 -> 3")
	mustSay(t, r, "no pixel differs in the 3 frames")
}

func TestClock(t *testing.T) {
	slide := at(0, `{"op": "clip", "asset": 5, "channels": [{"object": 2, "path": "translation", "times": [0, 0.1], "values": [0, 0, 0.5, 1, 0, 0.5]}]}`,
		`{"op": "play", "asset": 5}`)
	good := scenarioFile(t, plainHeader, slide)
	bad := scenarioFile(t, plainHeader, slide, at(2, decoy(0), `{"op": "clock", "rate": 0}`))
	mustExplain(t, good, bad, quick, 3, "inserted clock 0>4")
}

func TestOutputOps(t *testing.T) {
	// The frames before the one explained must keep the size, and build up TAA's history.
	change := at(1, `{"op": "output", "size": [40, 24], "aa": "taa"}`)
	good, bad := scenarioFile(t, plainHeader, change), scenarioFile(t, plainHeader, change, at(4, `{"op": "cut"}`))
	mustExplain(t, good, bad, quick, 4, "inserted cut 0>4")

	// The saved scenario holds only what the flag leaves of the op.
	o := quick
	o.Settings.Size = &job.Size{32, 32}
	mustExplain(t, scenarioFile(t, plainHeader), good, o, 1, "inserted output 0>3")
}
