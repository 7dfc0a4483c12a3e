package suite

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"rendercap/capture"
	"rendercap/capture/diff"
	"rendercap/internal/testkit"
)

// triangles is a model of two triangles under a sun. All of it stands at x metres, and the second gap metres further.
type triangles struct {
	x, gap, lux float64
	name        string
}

func (m triangles) String() string {
	points, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1,2]}],"extensionsUsed":["KHR_lights_punctual"],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"directional","intensity":%g}]}},
		"nodes":[{"name":%q,"mesh":0,"translation":[%g,0,0]},{"name":"mover","mesh":0,"translation":[%g,0,0]},
			{"extensions":{"KHR_lights_punctual":{"light":0}}}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
		"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,%s"}]}`,
		m.lux, m.name, m.x, m.x+m.gap, base64.StdEncoding.EncodeToString(points))
}

// modelCase returns a function that runs a suite of one model, and the suite.
func modelCase(t *testing.T, rules string) (func(m triangles, update bool, want Status) Result, *Suite) {
	dir, out := t.TempDir(), t.TempDir()
	s := load(t, dir, `{"suite":1,"defaults":{"judge":"pixels","flags":["--size=48x32","--validation=off"]},
		"cases":[{"name":"a","input":"a.gltf",`+rules+`}]}`)
	return func(m triangles, update bool, want Status) Result {
		t.Helper()
		write(t, filepath.Join(dir, "a.gltf"), m.String())
		r, err := s.Run(t.Context(), Options{Output: out, Update: update})
		testkit.Must(t, err)
		expect(t, r, out, want != Failed, want)
		if d := r.Cases[0].Diff; d != nil && d.A != "" {
			d.A, d.B = filepath.Join(out, d.A), filepath.Join(out, d.B)
		}
		return r.Cases[0]
	}, s
}

// view is how the last frame of a capture looks at its model.
type view struct {
	// point is where the first triangle's corner lies in view space, in metres.
	point mgl64.Vec3
	stops float32
}

func viewOf(t *testing.T, dir string, x float64) (v view) {
	r, err := capture.Open(dir)
	testkit.Must(t, err)
	defer func() { testkit.Must(t, r.Close()) }()
	record, err := r.Record(r.Frames[len(r.Frames)-1])
	testkit.Must(t, err)
	p := mgl64.Vec3{x, 0, 0}
	if r.Run.Origin != nil {
		p = p.Sub(*r.Run.Origin)
	}
	for row := range v.point {
		for column, factor := range p.Vec4(1) {
			v.point[row] += float64(record.Camera.View[4*row+column]) * factor
		}
	}
	v.stops = r.Run.Settings.Exposure
	return v
}

func TestACaseKeepsItsBaselinesView(t *testing.T) {
	for name, c := range map[string]struct {
		flags string
		x     float64
	}{"framed": {`[]`, 0}, "orbit": {`["--orbit","--frames=2"]`, 0}, "aimed": {`["--eye=1,1,6"]`, 0}, "remote": {`[]`, 1e6}} {
		t.Run(name, func(t *testing.T) {
			run, _ := modelCase(t, `"flags":`+c.flags)
			before, after := triangles{x: c.x, gap: 2, lux: 1000}, triangles{x: c.x, gap: 3, lux: 8000}
			run(before, true, Updated)
			if r := run(before, false, Passed); r.Diff.Verdict != diff.Identical || len(r.Warnings) > 0 {
				t.Errorf("an unchanged case is %s, with %q", r.Message, r.Warnings)
			}
			r := run(after, false, Failed)
			bounds := fmt.Sprintf("from [%.0f,0,0]..[%.0f,1,0] to [%.0[1]f,0,0]..[%.0[3]f,1,0]", c.x, c.x+3, c.x+4)
			if len(r.Warnings) != 2 || !strings.Contains(r.Warnings[0], bounds) || !strings.Contains(r.Warnings[1], "from -8 to -11 stops") {
				t.Errorf("the warnings are %q", r.Warnings)
			}
			if a, b := viewOf(t, r.Diff.A, c.x), viewOf(t, r.Diff.B, c.x); a.point.Sub(b.point).Len() > 1e-5 || a.stops != b.stops {
				t.Errorf("the view went from %v to %v", a, b)
			}
			r = run(after, true, Updated)
			if a, b := viewOf(t, r.Diff.A, c.x), viewOf(t, r.Diff.B, c.x); a.point.Sub(b.point).Len() < 0.01 || a.stops == b.stops {
				t.Error("--update kept the view")
			}
			if r = run(after, false, Passed); len(r.Warnings) > 0 {
				t.Errorf("after --update, the warnings are %q", r.Warnings)
			}
		})
	}
}

func TestUpdateRecordsAFramingThatTheBaselineLacks(t *testing.T) {
	run, s := modelCase(t, `"flags":[]`)
	m := triangles{gap: 2, lux: 1}
	run(m, true, Updated)
	path := filepath.Join(s.baseline("a"), "run.json")
	write(t, path, regexp.MustCompile(`"framed":[^}]*},`).ReplaceAllString(read(t, path), ""))
	run(m, false, Passed)
	run(m, true, Updated)
	run(m, true, Passed)
}

func TestTheJudgeOutlastsAPresetAndYieldsToACase(t *testing.T) {
	for rules, want := range map[string]Status{`"tolerance":{"preset":"exact"}`: Passed, `"judge":"all"`: Failed} {
		run, _ := modelCase(t, rules)
		run(triangles{gap: 2, lux: 1, name: "old"}, true, Updated)
		run(triangles{gap: 2, lux: 1, name: "new"}, false, want)
	}
}
