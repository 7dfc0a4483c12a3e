package store

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// maxDerivedOps is the most ops that the log keeps of an applied derived delta.
// A larger one, such as a skeleton's pose, would dwarf the rest of the log.
const maxDerivedOps = 16

// appendLogLine appends a delta's line, with its line end.
func appendLogLine(line []byte, frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) ([]byte, error) {
	s := spool{text: line}
	err := s.logLine(frame, d, version, rejected)
	return s.text, err
}

func (s *spool) logLine(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	entry := capture.Delta{
		Frame: frame, Index: d.Index, Derived: d.Derived, Base: d.Base, Expect: d.Expect,
		Status: capture.Applied, Version: version, OpCount: len(d.Ops),
	}
	if rejected != nil {
		entry.Status, entry.Rejection = capture.Rejected, new(rejection(rejected))
	}
	head, err := json.Marshal(&entry, layout.Encoding)
	if err != nil {
		return fmt.Errorf("cannot log delta %d: %w", d.Index, err)
	}
	if d.Derived && rejected == nil && len(d.Ops) > maxDerivedOps {
		s.text = append(s.text, head...)
	} else if err := s.withOps(head, d.Ops); err != nil {
		return fmt.Errorf("cannot log delta %d: %w", d.Index, err)
	}
	s.text = append(s.text, '\n')
	return nil
}

// withOps adds the JSON object head, with "ops" as its last key.
func (s *spool) withOps(head []byte, ops []scene.Op) (err error) {
	s.text = append(append(s.text, head[:len(head)-1]...), `,"ops":[`...)
	for i, op := range ops {
		if i > 0 {
			s.text = append(s.text, ',')
		}
		if g, ok := op.(*scene.Group); ok && g != nil {
			err = s.group(g)
		} else {
			s.text, err = scenario.AppendByDigest(s.text, op)
		}
		if err != nil {
			return fmt.Errorf("op %d: %w", i, err)
		}
		s.spill()
	}
	s.text = append(s.text, "]}"...)
	return nil
}

func (s *spool) group(g *scene.Group) error {
	head, err := json.Marshal(&loggedGroup{g.Kind(), g.ID, layout.WithoutPaths(g.File)}, layout.Encoding)
	if err != nil {
		return err
	}
	return s.withOps(head, g.Ops)
}

type loggedGroup struct {
	Kind string         `json:"op"`
	ID   scene.ObjectID `json:"id,omitzero"`
	File string         `json:"file,omitzero"`
}
