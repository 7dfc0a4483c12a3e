package renderer

import (
	"testing"
	"time"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// slotLog is an engine that offers every buffer, and notes what it is given.
type slotLog struct {
	*null.Engine
	slots   []int
	buffers []adapter.BufferSet
}

func (*slotLog) Describe() adapter.Info {
	return adapter.Info{Interface: 1, Buffers: 1<<adapter.BufferCount - 1}
}

func (e *slotLog) Submit(slot int, p *adapter.Plan) error {
	e.slots, e.buffers = append(e.slots, slot), append(e.buffers, p.Buffers)
	return nil
}

// Wait takes long enough for every slot to be wanted.
func (e *slotLog) Wait(slot int) (*adapter.Frame, error) {
	time.Sleep(time.Millisecond)
	return e.Engine.Wait(slot)
}

func TestFramesThatGrowUseFewerSlots(t *testing.T) {
	engine := &slotLog{Engine: null.New()}
	r, err := New(engine, Options{Output: adapter.Output{Width: 1, Height: 1, Buffers: engine.Describe().Buffers}})
	testkit.Must(t, err)
	defer r.Close()
	// One frame of 4096x4096 fills the budget. Skip spares the test its pixels.
	sizes := map[int][2]int{10: {4096, 4096}, 20: {1, 1}}
	src := &script{delta: func(frame int) (*scene.Delta, error) {
		if size, ok := sizes[frame]; ok {
			return &scene.Delta{Ops: []scene.Op{&scene.SetOutput{Size: &size}}}, nil
		}
		return nil, nil
	}}
	testkit.Must(t, r.Skip(t.Context(), src, 60, nil))
	used := map[int]bool{}
	for frame, slot := range engine.slots {
		if frame >= 10 && frame < 20 && slot != 0 || engine.buffers[frame] != 0 {
			t.Errorf("frame %d went to slot %d with the buffers %v", frame, slot, engine.buffers[frame])
		}
		if frame >= 20 {
			used[slot] = true
		}
	}
	if len(used) != r.Options().InFlight {
		t.Errorf("small frames use %d of %d slots again", len(used), r.Options().InFlight)
	}
}
