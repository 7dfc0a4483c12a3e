package job

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"rendercap/adapter"
	"rendercap/internal/words"
	"rendercap/scene"
)

// Scores is a sink that keeps each frame's error against its reference. The zero value is ready.
type Scores struct {
	mu       sync.Mutex
	rmse     map[int]float64 // by frame
	unscored int
}

// Delta implements [adapter.Sink].
func (*Scores) Delta(int, *scene.Delta, uint64, *adapter.Rejected) error { return nil }

// Frame implements [adapter.Sink].
func (s *Scores) Frame(r *adapter.Result) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case r.Reference == nil:
	case r.Reference.RMSE == nil:
		s.unscored++
	case s.rmse == nil:
		s.rmse = map[int]float64{r.Plan.Frame: *r.Reference.RMSE}
	default:
		s.rmse[r.Plan.Frame] = *r.Reference.RMSE
	}
	return nil
}

// Text has a line for each frame and a summary, once the run has ended. It is empty if no frame had a reference.
func (s *Scores) Text() string {
	var text strings.Builder
	measures := func(rmse float64) string { return fmt.Sprintf("RMSE %.6f, PSNR %.2f dB", rmse, -20*math.Log10(rmse)) }
	frames := slices.Sorted(maps.Keys(s.rmse))
	worst, squares := 0, 0.0
	for i, frame := range frames {
		rmse := s.rmse[frame]
		fmt.Fprintf(&text, "frame %d: %s\n", frame, measures(rmse))
		if squares += rmse * rmse; i == 0 || rmse > s.rmse[worst] {
			worst = frame
		}
	}
	if n := len(frames); n > 0 {
		fmt.Fprintf(&text, "error against the reference over %s: %s; worst at frame %d\n", words.Count(n, "frame"), measures(math.Sqrt(squares/float64(n))), worst)
	}
	if s.unscored > 0 {
		fmt.Fprintf(&text, "no error measured for %s, where post shaders or front layers hide the result of TAA\n", words.Count(s.unscored, "frame"))
	}
	return text.String()
}
