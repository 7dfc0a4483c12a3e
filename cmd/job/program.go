package job

import (
	"cmp"
	"fmt"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
	"rendercap/renderer"
	"rendercap/scene"
)

// StartProgram is [Start] for a Go program that brings its own engine, options
// and deltas. Without o.Buffers it takes the default ones that the engine has.
func StartProgram(engine adapter.Engine, o renderer.Options, src scene.Source, frames int) (*Job, error) {
	if frames < 1 || frames > MaxFrames {
		return nil, fmt.Errorf("%d frames; want from 1 to %d", frames, MaxFrames)
	}
	info, defaults := engine.Describe(), Defaults()
	modules, err := moduleHashes(info, nil)
	if err != nil {
		return nil, err
	}
	o.Buffers = cmp.Or(o.Buffers, *defaults.Buffers&info.Buffers)
	r, err := renderer.New(engine, o)
	if err != nil {
		return nil, err
	}
	o = r.Options()
	in := &Input{Name: "program"}
	s := Settings{
		Size: &Size{o.Width, o.Height}, Frames: &frames, FPS: &o.FPS, Time: &o.Start,
		Buffers: &o.Buffers, Tonemap: &o.Tonemap, Background: &o.Background, Exposure: &o.Exposure, AA: &o.AA,
		Validation: &o.Validation, Reference: &o.Reference, Mission: &in.Name,
	}
	if o.GlyphSlots != 0 {
		s.GlyphSlots = &o.GlyphSlots
	}
	if o.Export {
		s.Export = new(enginenative.Name)
	}
	return &Job{Settings: s.Over(defaults), Input: in, Content: Content{Source: src}, Renderer: r, Modules: modules}, nil
}
