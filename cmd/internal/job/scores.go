package job

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"rendercap/internal/words"
)

// Scores keeps each frame's error against its reference. The zero value is ready.
type Scores struct {
	mu       sync.Mutex
	rmse     map[int]float64 // by frame
	unscored int
}

// note is [renderer.Options.Score].
func (s *Scores) note(frame int, rmse float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case math.IsNaN(rmse):
		s.unscored++
	case s.rmse == nil:
		s.rmse = map[int]float64{frame: rmse}
	default:
		s.rmse[frame] = rmse
	}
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
