package job

import (
	"context"

	"rendercap/adapter"
	"rendercap/adapter/null"
	"rendercap/capture/store"
	"rendercap/renderer"
	"rendercap/scene"
)

// resume returns what a capture needs to continue the job. N notes the deltas
// that are replayed, since a complete capture is not run again.
func (j *Job) resume(ctx context.Context, n *notifier) *store.Resume {
	return &store.Resume{
		Replay: func(frames int, sink adapter.DeltaSink) error {
			return j.dryRun(ctx, frames, noting{sink, n})
		},
	}
}

// dryRun gives sink the deltas of the job's first frames. It loads the input
// again and draws nothing, so the job's own renderer stays at frame 0.
func (j *Job) dryRun(ctx context.Context, frames int, sink adapter.DeltaSink) error {
	content, err := j.Input.Load(j.Settings)
	defer content.close()
	if err != nil {
		return err
	}
	o := j.Settings.options()
	o.Buffers = 0
	loop, err := renderer.New(standIn{null.New(), j.Renderer.Info()}, o)
	if err != nil {
		return err
	}
	defer loop.Close()
	return loop.Skip(ctx, j.steer(content.Source, loop.Scene()), frames, sink)
}

// standIn is an engine that claims what another offers.
type standIn struct {
	adapter.Engine
	info adapter.Info
}

func (s standIn) Describe() adapter.Info { return s.info }

// noting is a sink that shows a notifier each delta.
type noting struct {
	sink adapter.DeltaSink
	n    *notifier
}

func (s noting) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	s.n.note(frame, d, rejected)
	return s.sink.Delta(frame, d, version, rejected)
}
