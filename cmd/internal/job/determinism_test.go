package job

import (
	"errors"
	"strings"
	"testing"

	"rendercap/adapter"
	"rendercap/scene"
)

// drifting draws black, until its frame comes.
type drifting struct {
	from   int
	frames []adapter.Frame
}

func (*drifting) Describe() adapter.Info {
	return adapter.Info{Name: "drifting", Interface: 1, Buffers: adapter.Buffers(adapter.Color)}
}

func (e *drifting) Start(c adapter.Config) (adapter.Device, error) {
	e.frames = make([]adapter.Frame, c.InFlight)
	return adapter.Device{}, nil
}

func (e *drifting) Submit(slot int, p *adapter.Plan) error {
	e.frames[slot].Pixels[adapter.Color] = []byte{byte(max(0, p.Frame+1-e.from)), 0, 0, 255}
	return nil
}

func (*drifting) Commit(*scene.Commit) error              { return nil }
func (e *drifting) Wait(slot int) (*adapter.Frame, error) { return &e.frames[slot], nil }
func (*drifting) Stop() ([]adapter.Message, error)        { return nil, nil }

func TestCaptureTwiceNamesTheFirstFrameThatDiffers(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	starts := []int{99, 2}
	engines["drifting"] = func() adapter.Engine {
		e := &drifting{from: starts[0]}
		starts = starts[1:]
		return e
	}
	defer delete(engines, "drifting")

	in := scenarioInput(t, `{"scenario": 1, "size": [1, 1], "frames": 5, "buffers": ["color"]}`)
	j, err := Start(in, Options{Settings: Settings{Adapter: new("drifting")}, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	_, err = j.CaptureTwice(t.Context(), nil)
	if !errors.As(err, new(*VerdictError)) || !strings.Contains(err.Error(), "frame 2 is the first that differs, in its pixels") {
		t.Errorf("got %v", err)
	}
}
