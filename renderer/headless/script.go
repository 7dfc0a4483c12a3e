package headless

import "rendercap/scene"

// Script returns a source for one run, which applies each list of ops as a
// delta before the frame that is its key.
func Script(ops map[int][]scene.Op) scene.Source { return &script{ops: ops} }

type script struct {
	ops map[int][]scene.Op
	// next is the first frame that has not had its delta, and deltas counts those given.
	next, deltas int
}

func (s *script) Next(frame int) (*scene.Delta, error) {
	ops, due := s.ops[frame]
	if !due || frame < s.next {
		return nil, nil
	}
	s.next, s.deltas = frame+1, s.deltas+1
	return &scene.Delta{Index: s.deltas - 1, Ops: ops}, nil
}
