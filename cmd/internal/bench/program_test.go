package bench

import (
	"testing"

	"rendercap/capture"
)

func TestProgramPercentiles(t *testing.T) {
	var frames []capture.ProgramTimes
	for i := range 100 {
		frames = append(frames, capture.ProgramTimes{CPU: float64(100 - i), Present: float64(2 * (i*37%100 + 1))})
	}
	r := newProgramReport(frames)
	if r.CPU != (Times{50.5, 50, 95, 99, 100}) || r.Present != (Times{101, 100, 190, 198, 200}) {
		t.Errorf("got %+v and %+v", r.CPU, r.Present)
	}
}
