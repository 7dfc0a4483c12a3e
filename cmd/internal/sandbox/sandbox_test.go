package sandbox

import (
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/cmd/internal/job"
	"rendercap/internal/testkit"
)

// plain has frames settle at once.
var plain = job.Settings{AA: new(adapter.AANone)}

func logged(t *testing.T) *strings.Builder {
	log, old := new(strings.Builder), slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	t.Cleanup(func() { slog.SetDefault(old) })
	return log
}

func TestStillSceneSettlesAndThenSleeps(t *testing.T) {
	r := visit(t, slide, Options{})
	shows(t, r.rest(), 7, 3)
	if len(r.plans) != 4+settleFrames {
		t.Errorf("it drew %d frames; want the input's 4, and %d for TAA", len(r.plans), settleFrames)
	}
	frames, presents, waits := len(r.plans), r.presents, r.waits
	r.look()
	if len(r.plans) != frames || r.presents != presents || r.waits > waits+8 {
		t.Errorf("at rest: %d frames, %d pictures and %d waits", len(r.plans)-frames, r.presents-presents, r.waits-waits)
	}
	if r.send(screen.Event{Kind: screen.Damage}).rest(); len(r.plans) != frames || r.presents != presents+1 {
		t.Error("damage must present the same frame once more")
	}
}

func TestPauseStepAndRestart(t *testing.T) {
	log := logged(t)
	r := visit(t, slide, Options{Paused: true, Settings: plain})
	at := func(p *adapter.Plan, frame float32) {
		t.Helper()
		shows(t, p, 7, frame)
		if want := 2 + float64(frame)/500; math.Abs(p.Time-want) > 1e-9 {
			t.Errorf("frame %d is at %g s; want %g", p.Frame, p.Time, want)
		}
	}
	at(r.rest(), 0)
	at(r.press("period").rest(), 1)

	// A stepped frame stays as it was drawn, in every view.
	frames := len(r.plans)
	if p := r.press("4").rest(); len(r.plans) != frames || p.Draws[0].Previous[12] != 0 {
		t.Error("the stepped frame has lost its motion")
	}
	at(r.send(screen.Event{Kind: screen.Scroll, Notches: 1}).rest(), 1)
	at(r.press("period").press("period").rest(), 3)
	zoomed := r.last().Camera.View
	if at(r.press("r").rest(), 0); r.last().Camera.View != zoomed {
		t.Error("a restart moved the user's camera")
	}
	if at(r.press("home").rest(), 0); r.last().Camera.View != r.plans[0].Camera.View {
		t.Error("Home did not bring back the input's camera")
	}
	r.press("space").draw(2)
	at(r.last(), 2)
	if strings.Contains(log.String(), "ERROR") {
		t.Error(log)
	}
}

func TestLoop(t *testing.T) {
	r := visit(t, slide, Options{Loop: new(true), Settings: plain})
	r.draw(10)
	for i := range r.plans {
		shows(t, &r.plans[i], 7, float32(i%4))
	}
}

func TestEmitterKeepsASceneMovingUntilItsLastParticleDies(t *testing.T) {
	r := visit(t, `{"scenario": 1, "size": [48, 32], "fps": 500}
{"ops": [{"op": "fx_create", "id": 1, "rate": 0, "lifetime": 0.02}, {"op": "fx_emit", "id": 1, "count": 3}]}`, Options{Settings: plain})
	if p := r.rest(); p.Time < 0.02 || len(p.Particles) != 0 || len(r.plans[5].Particles) != 3 {
		t.Errorf("it rests at %g s with %d particles", p.Time, len(p.Particles))
	}
}

func TestWindowWithoutPixels(t *testing.T) {
	r := visit(t, slide, Options{Paused: true})
	r.rest()
	size := r.state
	r.state.Width, r.state.Height = 0, 0
	p := r.send(screen.Event{Kind: screen.Damage}).press("space").rest()
	if shows(t, p, 7, 3); p.Buffers != 0 || p.Width != size.Width {
		t.Errorf("an unseen frame is %d wide and has %s", p.Width, p.Buffers)
	}
	presents := r.presents
	r.state = size
	r.send(screen.Event{Kind: screen.Damage}).draw(1)
	if shows(t, r.last(), 7, 3); r.last().History.Reset == "" || r.presents != presents+1 {
		t.Errorf("the first frame to be seen has history %+v, and %d pictures", r.last().History, r.presents-presents)
	}
}

func TestWindowThatRefusesPictures(t *testing.T) {
	r := visit(t, slide, Options{Settings: job.Settings{Frames: new(100000)}})
	r.refuse = true
	r.draw(8)
	shows(t, r.last(), 7, 3)

	// The waits between offers grow, and the loop sleeps through them.
	r.press("space")
	start, presents, waits := time.Now(), r.presents, r.waits
	r.until("six refusals", func(time.Duration) bool { return r.presents >= presents+6 })
	if took := time.Since(start); took < 31*firstRetry || r.waits > waits+60 {
		t.Errorf("six refusals took %v and %d waits", took, r.waits-waits)
	}
	r.refuse, presents = false, r.presents
	r.press("space").until("a picture", func(time.Duration) bool { return r.presents > presents })
	if r.draw(1); r.last().History.Reset == "" {
		t.Error("the history outlived the refusals")
	}
}

func TestReload(t *testing.T) {
	log := logged(t)
	r := visit(t, slide, Options{Settings: plain})
	r.rest()
	view := r.send(screen.Event{Kind: screen.Scroll, Notches: 1}).rest().Camera.View
	for text, cause := range map[string]string{
		slide[:len(slide)-20]: "input.json:8:",
		strings.Replace(slide, `"mesh": 1}`, `"mesh": 9}`, 1): "unknown_asset",
	} {
		r.write(text)
		r.until(cause, func(time.Duration) bool { return strings.Contains(log.String(), cause) })
		shows(t, r.rest(), 7, 3)
	}
	r.write(strings.ReplaceAll(slide, `"id": 7`, `"id": 88`))
	r.draw(1)
	if shows(t, r.rest(), 88, 3); r.last().Camera.View != view {
		t.Error("a reload moved the user's camera")
	}
}

func TestDrop(t *testing.T) {
	log := logged(t)
	r := visit(t, slide, Options{Paused: true, Settings: plain})
	r.rest()
	r.send(screen.Event{Kind: screen.Scroll, Notches: 1}).rest()
	r.path = filepath.Join(t.TempDir(), "other.json")
	drop := screen.Event{Kind: screen.Drop, Paths: []string{r.path}}
	if shows(t, r.send(drop).rest(), 7, 0); !strings.Contains(log.String(), "other.json") {
		t.Errorf("the log does not name the missing file: %s", log)
	}
	other := strings.NewReplacer(`"id": 7`, `"id": 9`, `"fps": 500, "time": 2`, `"fps": 100, "exposure": 1`).Replace(slide)
	testkit.Must(t, os.WriteFile(r.path, []byte(other), 0o600))
	r.send(drop).rest()
	p := r.press("period").rest()
	if shows(t, p, 9, 1); math.Abs(p.Time-0.01) > 1e-9 || p.Exposure != 1 || p.Camera.View != r.plans[0].Camera.View {
		t.Errorf("the dropped file lacks its own rate, look or camera: %g s, %g stops, %v", p.Time, p.Exposure, p.Camera.View)
	}
}

func TestHeldKeyFliesUntilItIsUp(t *testing.T) {
	r := visit(t, slide, Options{Paused: true, Settings: plain})
	z := r.rest().Camera.View[14]
	r.held = "w"
	r.press("w")
	for range 3 {
		r.draw(1)
		if now := r.last().Camera.View[14]; now <= z {
			t.Errorf("the origin went from z = %g to %g; want it nearer", z, now)
		}
		z = r.last().Camera.View[14]
	}
	if r.held = ""; r.rest().Camera.View[14] != z {
		t.Error("the camera flew on")
	}
}

func TestSlowFramesAreSummedUp(t *testing.T) {
	log := logged(t)
	r := visit(t, slide, Options{Paused: true, Settings: plain})
	r.delay = slowFrame
	r.draw(1)
	r.press("period").press("period").draw(2)
	r.press("escape").resume()
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], "1 slow frame:") || !strings.Contains(lines[1], "2 slow frames,") {
		t.Fatalf("want a line for the first frame, and one for the others: %s", log)
	}
	_, present, _ := strings.Cut(lines[1], " presenting ")
	if took, err := time.ParseDuration(strings.TrimRight(present, `)"`) + "ms"); err != nil || took < slowFrame {
		t.Errorf("the log does not blame presenting: %s", log)
	}
}
