package vulkan

import (
	"rendercap/adapter"
	"rendercap/shaders"
)

// NewFloor returns an engine that draws meshes in one constant colour. Beside
// [New], it shows how much of a frame's time is not owed to shading.
func NewFloor() *Engine { return &Engine{floor: shaders.ModeFloor} }

// maxStamps bounds the passes of a frame that are timed.
const maxStamps = 64

// stamp ends the timing of a step.
func (r *recorder) stamp(step string) {
	if r.stamps != nil && len(r.result.Passes)+1 < maxStamps {
		r.result.Passes = append(r.result.Passes, adapter.PassTime{Name: step})
		r.commands.Stamp(r.stamps, len(r.result.Passes))
	}
}

// readStamps gives the passes of a finished frame their times.
func (s *slot) readStamps() error {
	if s.stamps == nil {
		return nil
	}
	err := s.stamps.Fetch(len(s.result.Passes) + 1)
	for i := range s.result.Passes {
		s.result.Passes[i].Took = s.stamps.Since(i + 1)
	}
	return err
}
