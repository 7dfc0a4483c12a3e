package diff

import (
	"fmt"

	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/capture/layout"
)

// readLogs compares what the runs ignored, and notes a finished capture whose
// delta log is gone, damaged or cut short.
func (c *comparison) readLogs() {
	whole := true
	for _, s := range []*source{c.a, c.b} {
		if s.reader == nil || !s.reader.Run.Complete || len(s.frames) == 0 {
			whole = false
			continue
		}
		if err := s.readLog(s.frames[len(s.frames)-1]); err != nil {
			c.report.Problems = append(c.report.Problems, fmt.Sprintf("the delta log of %s is damaged: %v", s.side, err))
			whole = false
		}
	}
	c.compareIgnored(whole)
}

// readLog reads the log, which must lead to the version of the scene that the last frame drew.
func (s *source) readLog(last int) error {
	var version uint64
	for d, err := range s.reader.Deltas() {
		if err != nil {
			return err
		}
		if d.Frame <= last {
			version = d.Version
			s.noteIgnored(d)
		}
	}
	r, _ := s.record(last) // the frame's comparison reports a fault
	if r == nil {
		return nil
	}
	if drawn := jsondiff.As[uint64](r.keys["scene_version"]); drawn != version {
		return fmt.Errorf("%s: it leads to version %d of the scene, but frame %d drew version %d", s.path(layout.DeltasPath), version, last, drawn)
	}
	return nil
}
