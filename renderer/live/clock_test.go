package live_test

import (
	"os/exec"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/renderer/live"
	"rendercap/scene/scenario"
)

func TestRestartKeepsClockAndOutput(t *testing.T) {
	o := live.Options{Header: scenario.Header{Size: &[2]int{8, 8}, FPS: new(4.0)}}
	s := launch(t, o, func(int) *exec.Cmd { return exec.Command(program, "serve", "--adapter", "debug") })
	s.apply(ops(t, stage+`,{"op":"output","size":[12,6]},{"op":"clock","time":3,"rate":2}`)...)
	for i, want := range []float64{3, 3.5, 4, 4} {
		if i == 2 {
			s.apply(ops(t, `{"op":"clock","rate":0},{"op":"clear"}`)...)
		}
		f := s.frame(live.Request{Pixels: []adapter.Buffer{adapter.Color}})
		if f.Time != want || f.Width != 12 || f.Height != 6 || s.status().Width != 12 {
			t.Errorf("frame %d is %dx%d at %v s, want 12x6 at %v", f.Number, f.Width, f.Height, f.Time, want)
		}
		testkit.Must(t, s.Restart(t.Context()))
	}
}
