package live

import (
	"fmt"

	"rendercap/internal/limit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

// mirror is the client's copy of the renderer's scene, clock and output, which outlives
// any one renderer.
type mirror struct {
	scene    *scene.Scene
	animator scene.Animator
	clock    scene.Clock
	retimed  bool            // the clock is no longer the one that a renderer starts with
	output   scene.SetOutput // what the deltas have set
	fps      float64
	next     int  // the next frame's number
	unposed  bool // frames have been drawn since the clips last posed the scene
}

// setClock follows an op ahead of a frame.
func (m *mirror) setClock(frame int, op scene.SetClock) {
	m.clock.Set(frame, op)
	m.retimed = m.retimed || op != scene.SetClock{}
}

// clockOp returns the op that gives a renderer this clock, ahead of the next frame.
func (m *mirror) clockOp() scene.SetClock {
	if !m.retimed {
		return scene.SetClock{}
	}
	return scene.SetClock{Time: new(m.clock.At(m.next)), Rate: new(m.clock.Rate())}
}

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
	delta, _ := m.animator.Pose(m.scene, m.clock.At(m.next-1))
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
	commit, err := m.scene.Apply(&scene.Delta{Index: index, Time: m.clock.At(m.next), Ops: ops})
	if err != nil {
		return err
	}
	m.setClock(m.next, commit.Clock)
	// The values are copied, since the caller may reuse its op.
	m.output.Merge(&commit.Output)
	return nil
}

// snapshot returns the message that gives a renderer this scene, its output and a clock.
func (m *mirror) snapshot(clock scene.SetClock) ([]byte, error) {
	if err := m.pose(); err != nil {
		return nil, err
	}
	list := m.scene.Snapshot()[1:] // the renderer supplies the Clear
	if clock != (scene.SetClock{}) {
		list = append(list, &clock)
	}
	if m.output != (scene.SetOutput{}) {
		list = append(list, &m.output)
	}
	ops, err := encodeOps(list)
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
