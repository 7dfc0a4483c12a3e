package serve

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/internal/wire"
)

// closingViewer holds "jump" from frame 1 on, and is closed at frame 2.
type closingViewer struct{ shown int }

var errViewerClosed = errors.New("closed")

func (*closingViewer) PollInput(frame int) (adapter.Input, error) {
	if frame == 0 {
		return nil, nil
	}
	return adapter.Input{"jump": 1}, nil
}

func (v *closingViewer) Present(r *adapter.Result) error {
	if v.shown++; r.Plan.Frame == 2 {
		return errViewerClosed
	}
	return nil
}

func TestViewerSeesFramesAndGivesInput(t *testing.T) {
	viewer, out := new(closingViewer), new(strings.Builder)
	o := Options{Viewer: viewer}
	o.Settings.Adapter = new("null")
	in := strings.NewReader(`{"type": "hello", "protocol": 1, "require": ["player_input"]}` + strings.Repeat(`{"type": "frame"}`, 5))
	if err := Stream(t.Context(), wire.NewStream(in, out), o); !errors.Is(err, errViewerClosed) || viewer.shown != 3 {
		t.Errorf("got %v after %d frames", err, viewer.shown)
	}
	if got := out.String(); strings.Count(got, `"input"`) != 1 || !strings.Contains(got, `"frame":1,"actions":{"jump":1}`) {
		t.Errorf("got %s", got)
	}
}

func TestFrameRateForgetsOldFrames(t *testing.T) {
	var rate frameRate
	var now time.Time
	for _, fps := range []time.Duration{10, 50} {
		for range len(rate.times) {
			now = now.Add(time.Second / fps)
			rate.add(now)
		}
		if got := rate.perSecond(); math.Abs(got-float64(fps)) > 1e-9 {
			t.Errorf("got %g, want %d", got, fps)
		}
	}
}
