// Package headless renders a run into a capture folder in one call, as the
// capture command does. To get pixels in memory, use a [renderer.Renderer].
package headless

import (
	"context"

	"rendercap/adapter"
	"rendercap/cmd/job"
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
	j, err := job.StartProgram(engine, o, src, frames)
	if err != nil {
		return err
	}
	_, err = j.Capture(ctx, job.CaptureOptions{Dir: dir})
	return err
}
