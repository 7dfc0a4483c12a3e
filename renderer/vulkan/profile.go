package vulkan

import "rendercap/adapter"

// NewFloor returns an engine that draws meshes in one constant colour. Beside
// [New], it shows how much of a frame's time is not owed to shading.
func NewFloor() *Engine { return &Engine{floor: modeFloor} }

// stamp ends the timing of a step, unless that recorded nothing.
func (r *recorder) stamp(step string) {
	if r.stamps != nil && r.worked {
		r.frame.Passes = append(r.frame.Passes, adapter.PassTime{Name: step})
		r.commands.Stamp(r.stamps, len(r.frame.Passes))
	}
	r.worked = false
}

// readStamps gives the passes of a finished frame their times.
func (s *slot) readStamps() error {
	if s.stamps == nil {
		return nil
	}
	err := s.stamps.Fetch(len(s.frame.Passes) + 1)
	for i := range s.frame.Passes {
		s.frame.Passes[i].Took = s.stamps.Since(i + 1)
	}
	return err
}
