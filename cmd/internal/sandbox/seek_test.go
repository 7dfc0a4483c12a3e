package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/capture/store"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// trail is a post shader with feedback.
const trail = "vec4 post(ivec2 p) { return mix(rc_color(p), rc_last(p), 0.75); }"

// sparks is slide for 24 frames, with particles and a post shader.
func sparks(shader string) string {
	return strings.NewReplacer(`"time": 2`, `"time": 2, "frames": 24, "aa": "taa"`, `"fps": 500`, `"fps": 30`, `{"op": "mesh",`,
		`{"op": "fx_create", "id": 1, "rate": 60, "size": 2, "velocity": [0, 9, 0]}, {"op": "post", "asset": 5, `+shader+`}, {"op": "mesh",`).Replace(slide)
}

// colors is a sink that keeps each frame's colour.
type colors struct {
	adapter.DeltaSink
	frames [24][]byte
}

func (c *colors) Frame(r *adapter.Result) error {
	c.frames[r.Plan.Frame] = slices.Clone(r.Frame.Pixels[adapter.Color])
	return nil
}

// captured returns the frames of the rig's input as it is now, drawn without a window.
func (r *rig) captured() *[24][]byte {
	sink := &colors{DeltaSink: new(store.Audit)}
	settings := job.Settings{Validation: new(adapter.ValidationOff), Environment: new("none")}
	run, err := job.Start(job.Open(r.path), job.Options{Settings: settings, Sinks: []adapter.Sink{sink}})
	testkit.Must(r.t, err)
	testkit.Must(r.t, run.Play(r.t.Context(), len(sink.frames)))
	_, err = run.Stop()
	testkit.Must(r.t, err)
	return &sink.frames
}

func (r *rig) restsOn(what string, want []byte) {
	r.t.Helper()
	if r.rest(); !bytes.Equal(r.color, want) {
		r.t.Errorf("%s does not give the frame of a capture", what)
	}
}

func TestEveryWayToAFrameGivesThatOfACapture(t *testing.T) {
	r := visit(t, sparks(`"source": "`+trail+`"`), Options{At: new(19), HUD: true})
	want := r.captured()
	if bytes.Equal(want[18], want[19]) {
		t.Fatal("the frames are alike")
	}
	r.restsOn("--at", want[19])
	r.press("comma").restsOn("a step back", want[18])
	r.press("comma").press("comma").press("period").restsOn("keys in a row", want[17])
	r.press("period").restsOn("a step", want[18])
	on := func(kind screen.EventKind, key screen.Key, frame float32) screen.Event {
		return screen.Event{Kind: kind, Key: key, At: mgl32.Vec2{2*frame + 1, 30}}
	}
	r.send(on(screen.Press, screen.MouseLeft, 3)).rest()
	r.send(on(screen.Move, "", 9)).rest()
	r.send(on(screen.Release, screen.MouseLeft, 9)).restsOn("a drag on the timeline", want[9])
	r.send(on(screen.Press, screen.MouseLeft, 0), on(screen.Release, screen.MouseLeft, 0)).restsOn("a click at its start", want[0])
	r.press("r").rest()
	r.press("period").restsOn("a step from a settled frame", want[1])
}

func TestReloadFollowsEveryFileAndKeepsTheFrame(t *testing.T) {
	log := logged(t)
	r := visit(t, sparks(`"source": "`+trail+`"`), Options{At: new(5)})
	r.rest()
	file := filepath.Join(filepath.Dir(r.path), "fx", "post", "trail.glsl")
	save := func(text string) { // as an editor does
		testkit.Must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		testkit.Must(t, os.WriteFile(file+"~", []byte(text), 0o600))
		testkit.Must(t, os.Rename(file+"~", file))
	}
	fails := func(cause string) {
		t.Helper()
		frames := len(r.plans)
		r.until(cause, func(time.Duration) bool { return strings.Contains(log.String(), cause) })
		if r.rest(); len(r.plans) != frames {
			t.Errorf("the frame did not stay under the error %q", cause)
		}
	}
	r.write(sparks(`"file": "fx/post/trail.glsl"`))
	fails("trail.glsl")
	save(strings.Replace(trail, "0.75", "0.5", 1))
	r.draw(1)
	r.restsOn("a file that was missing", r.captured()[5])

	save("\n" + strings.Replace(trail, "0.75", "slip", 1))
	fails("trail.glsl:2")
	save(strings.Replace(trail, "0.75", "0.25", 1))
	if r.draw(1); r.last().History.Reset == adapter.ResetResync || !strings.Contains(r.last().Posts[0].Source, "0.25") {
		t.Error("the first picture of a shader waited for the whole input")
	}
	r.restsOn("a mended shader", r.captured()[5])
}

func TestSavedShaderOfAFlagStaysWhileTheInputPlays(t *testing.T) {
	file := filepath.Join(t.TempDir(), "trail.glsl")
	testkit.Must(t, os.WriteFile(file, []byte(trail), 0o600))
	r := visit(t, slide, Options{Settings: job.Settings{Posts: &[]string{file}}})
	r.rest()
	testkit.Must(t, os.WriteFile(file, []byte(strings.Replace(trail, "0.75", "0.125", 1)), 0o600))
	r.draw(1)
	if p := r.rest(); !strings.Contains(p.Posts[0].Source, "0.125") {
		t.Errorf("the shader is %q", p.Posts[0].Source)
	}
}
