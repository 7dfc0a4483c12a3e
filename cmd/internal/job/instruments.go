package job

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/renderer/vulkan"
	"rendercap/scene"
)

// Instruments change a job's engine for the sake of a measurement.
type Instruments struct {
	// Floor shades every mesh with one constant colour.
	Floor bool
	// Passes has the engine time its passes.
	Passes bool
}

// Start is [Start] on an engine with these instruments.
func (i Instruments) Start(in *Input, given Settings) (*Job, error) {
	return start(in, given, func(choice engineChoice) (adapter.Engine, error) {
		engine, err := choice.open()
		switch {
		case err != nil:
			return nil, err
		case i.Floor && choice.adapter != "vulkan":
			return nil, fmt.Errorf("--floor needs --adapter vulkan, not %s", choice.adapter)
		case i.Floor:
			engine = vulkan.NewFloor()
		}
		if i.Passes {
			engine = profiled{engine}
		}
		return engine, nil
	})
}

// profiled is an engine that always times its passes.
type profiled struct{ adapter.Engine }

func (p profiled) Start(c adapter.Config) (adapter.Device, error) {
	c.Profile = true
	return p.Engine.Start(c)
}

// Generated returns an input whose deltas a program makes. Like a scenario, it
// places its own camera.
func Generated(name string, source func(Settings) scene.Source) *Input {
	return &Input{Name: name, ownCamera: true, Load: func(s Settings) (Content, error) {
		if s.Camera != nil || s.Animation != nil {
			return Content{}, fmt.Errorf("--camera and --animation choose among a model's, and %s is not a model", name)
		}
		return Content{Source: source(s)}, nil
	}}
}

// Describe returns what a capture of the job would say of it before its first frame.
func (j *Job) Describe() capture.Run { return j.describe() }
