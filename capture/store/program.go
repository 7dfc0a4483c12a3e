package store

import (
	"sync"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// ProgramFrame is what another program presented, and how it made it.
type ProgramFrame struct {
	Frame, Width, Height int
	// Pixels are laid out as [adapter.Color] is.
	Pixels   []byte
	Program  *capture.Program
	Times    capture.ProgramTimes
	Messages []adapter.Message
}

var emptyScene = sync.OnceValue(func() scene.Hash { return scene.New().Hash() })

// ProgramFrame is [Writer.Frame] for a frame that has no scene of ours.
func (w *Writer) ProgramFrame(f ProgramFrame) error {
	s := &w.run.Settings
	res := &adapter.Result{Plan: new(adapter.Plan), Frame: &adapter.Frame{Messages: f.Messages}, SceneHash: emptyScene()}
	p := res.Plan
	p.Frame, p.Width, p.Height, p.Tonemap, p.Buffers = f.Frame, f.Width, f.Height, s.Tonemap, 1<<adapter.Color
	if s.FixedClock {
		p.Time = float64(s.Skip+f.Frame) / s.FPS
	}
	res.Frame.Pixels[adapter.Color] = f.Pixels
	r := describe(&w.run, res)
	r.Program, r.Diagnostics.Program, r.Diagnostics.DrawCalls = f.Program, &f.Times, len(f.Program.Commands)
	return w.frame(res, r)
}
