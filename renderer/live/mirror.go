package live

import (
	"fmt"

	"rendercap/internal/limit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// mirror is the client's copy of the renderer's scene and clock, which outlives
// any one renderer.
type mirror struct {
	scene    *scene.Scene
	animator scene.Animator
	start    float64 // the time of frame 0, in seconds
	fps      float64
	next     int  // the next frame's number
	unposed  bool // frames have been drawn since the clips last posed the scene
}

func (m *mirror) time(frame int) float64 { return m.start + float64(frame)/m.fps }

// reach notes that the frames before next have been drawn.
func (m *mirror) reach(next int) {
	if next > m.next {
		m.next, m.unposed = next, true
	}
}

// pose repeats what playing clips did in the last frame. That pose stays when a
// clip stops, so it is part of the state that a snapshot must carry.
func (m *mirror) pose() error {
	if !m.unposed {
		return nil
	}
	m.unposed = false
	delta, _ := m.animator.Pose(m.scene, m.time(m.next-1))
	if delta == nil {
		return nil
	}
	_, err := m.scene.Apply(delta)
	return err
}

// apply applies a delta ahead of the next frame.
func (m *mirror) apply(index int, ops []scene.Op) error {
	if err := m.pose(); err != nil {
		return err
	}
	_, err := m.scene.Apply(&scene.Delta{Index: index, Time: m.time(m.next), Ops: ops})
	return err
}

// snapshot returns the message that gives a renderer this scene.
func (m *mirror) snapshot() ([]byte, error) {
	if err := m.pose(); err != nil {
		return nil, err
	}
	ops, err := encodeOps(m.scene.Snapshot()[1:]) // the renderer supplies the Clear
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"type":"snapshot","ops":[%s]}`, ops), nil
}

// envelopeBytes is room for the keys that surround a message's ops.
const envelopeBytes = 64

// encodeOps returns the ops as JSON objects, separated by commas.
func encodeOps(ops []scene.Op) ([]byte, error) {
	list, err := scenario.EncodeOp(&scene.Group{Ops: ops})
	if err != nil {
		return nil, err
	}
	return list, limit.MessageBytes.Check(len(list) + envelopeBytes)
}
