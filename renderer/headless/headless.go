// Package headless renders a run into a capture folder in one call, as the
// capture command does. To get pixels in memory, use a [renderer.Renderer].
package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/enginenative"
	"rendercap/capture/store"
	"rendercap/renderer"
	"rendercap/scene"
)

// Capture starts engine, draws frames with the deltas of src into dir, which
// must be new or empty, and stops the engine. Without o.Buffers it writes color
// and id, if the engine has them.
//
// A validation error, or a delta that does not do as its Expect declares, is an
// error too; the capture is then complete, and records it. Once ctx is done, the
// frames in flight are written and the capture is marked incomplete.
func Capture(ctx context.Context, dir string, engine adapter.Engine, o renderer.Options, src scene.Source, frames int) error {
	if frames < 1 || frames > store.MaxFrames {
		return fmt.Errorf("%d frames; want from 1 to %d", frames, store.MaxFrames)
	}
	info := engine.Describe()
	run, err := store.NewRun(info)
	if err = cmp.Or(err, store.Cause(ctx.Err())); err != nil {
		return err
	}
	o.Buffers = cmp.Or(o.Buffers, adapter.Buffers(adapter.Color, adapter.ID)&info.Buffers)
	exported := chosenFrames(o, frames)
	if o.ExportFrames != nil {
		o.ExportFrames = exported.Has
	}
	r, err := renderer.New(engine, o)
	if err != nil {
		return err
	}
	defer r.Close()
	run.Settings, run.Device = describe(r.Options(), frames, exported), r.Device()
	w, err := store.Create(dir, store.Options{Run: run})
	if err != nil {
		return err
	}
	var audit store.Audit
	runErr := store.Cause(r.Run(ctx, src, frames, store.Sinks{&audit, w}))
	shutdown, stopErr := r.Close()
	summary, closeErr := w.Close(store.End{Shutdown: shutdown, Err: cmp.Or(runErr, stopErr)})
	err = cmp.Or(runErr, stopErr, closeErr)
	if faults := audit.Faults(summary, dir); err == nil && faults != "" {
		return errors.New(faults)
	}
	return err
}

// chosenFrames lists those of a run that o.ExportFrames picks, if it is set.
func chosenFrames(o renderer.Options, frames int) (set enginenative.FrameSet) {
	if o.ExportFrames == nil {
		return nil
	}
	for frame := o.FirstFrame; frame < o.FirstFrame+frames; frame++ {
		switch last := len(set) - 1; {
		case !o.ExportFrames(frame):
		case last >= 0 && set[last][1] == frame-1:
			set[last][1] = frame
		default:
			set = append(set, [2]int{frame, frame})
		}
	}
	return set
}

// describe returns the settings of a run with complete options.
func describe(o renderer.Options, frames int, exported enginenative.FrameSet) capture.Settings {
	s := capture.Settings{
		Input: "program", Size: [2]int{o.Width, o.Height}, Frames: frames, FPS: o.FPS, Time: o.Start,
		AA: string(o.AA), Buffers: o.Buffers.Names(), Tonemap: o.Tonemap, Exposure: o.Exposure,
		Background: o.Background, Validation: o.Validation, GlyphSlots: o.GlyphSlots, Reference: o.Reference,
	}
	if o.Export && (o.ExportFrames == nil || len(exported) > 0) {
		s.Export, s.ExportFrames = enginenative.Name, exported.String()
	}
	if o.ReferenceScale > 1 {
		s.ReferenceScale = o.ReferenceScale
	}
	if o.Anisotropy > 1 {
		s.Anisotropy = &o.Anisotropy
	}
	if o.Skybox {
		s.Skybox = &o.Skybox
	}
	if o.Shadows {
		s.Shadows = &o.Shadows
	}
	return s
}
