package serve

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/renderer/wire"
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

func (*closingViewer) Attend(*job.Run, bool) error { return nil }

func (v *closingViewer) Present(_ *job.Run, r *adapter.Result) error {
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

// leavingViewer is closed once it has been attended to a few times.
type leavingViewer struct {
	closingViewer
	attended int
}

func (v *leavingViewer) Attend(*job.Run, bool) error {
	if v.attended++; v.attended == 3 {
		return ErrViewerClosed
	}
	return nil
}

func TestAStalledPeerDoesNotHoldTheViewer(t *testing.T) {
	for name, says := range map[string]string{"silent": "", "deaf": `{"type": "hello", "protocol": 1}`} {
		o := Options{Viewer: new(leavingViewer)}
		o.Settings.Adapter = new("null")
		unread, out := io.Pipe()
		unwritten, in := io.Pipe()
		if says == "" {
			go io.Copy(io.Discard, unread) //nolint:errcheck // it ends with the stream
		}
		if err := Stream(t.Context(), wire.NewStream(io.MultiReader(strings.NewReader(says), unwritten), out), o); err != nil {
			t.Errorf("a %s peer: %v", name, err)
		}
		in.Close()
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
