package live_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/live"
)

func TestSharedFramesLastUntilTheyAreReleased(t *testing.T) {
	s := launch(t, live.Options{Slots: 3}, always())
	s.apply(ops(t, `{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1}, {"op": "camera", "eye": [0, 0, 3]}`)...)
	piped := live.Request{Pixels: []adapter.Buffer{adapter.Color}}
	shared := live.Request{Pixels: piped.Pixels, Shared: true}
	var held, want []*live.Frame
	hold := func() { held, want = append(held, s.frame(shared)), append(want, s.frame(piped)) }

	for range 10 { // more than there are slots
		f := s.frame(shared)
		f.Release()
		f.Release()
	}
	hold()
	s.apply(ops(t, `{"op": "output", "size": [400, 300]}`)...)
	hold()
	testkit.Must(t, s.renderer().Kill())
	s.apply(ops(t, `{"op": "update", "id": 1, "position": [1, 0, 0]}`)...)
	hold()

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := s.Frame(ctx, shared); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with every slot held: %v", err)
	}
	testkit.Must(t, s.Close())
	for i, f := range held {
		if got := f.Pixels[adapter.Color]; len(got) == 0 || f.Width != want[i].Width || !bytes.Equal(got, want[i].Pixels[adapter.Color]) {
			t.Errorf("frame %d differs from the piped one", i)
		}
		f.Release()
	}
	if maps, err := os.ReadFile("/proc/self/maps"); err != nil || bytes.Contains(maps, []byte("rendercap-ring")) {
		t.Errorf("a ring is still mapped (%v)", err)
	}
}
