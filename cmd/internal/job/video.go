package job

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/cmd/internal/video"
)

// checkVideo refuses a video that could not be made of a run with these buffers.
func (o Options) checkVideo(ctx context.Context, buffers adapter.BufferSet) error {
	if o.Video == "" {
		return nil
	}
	if !buffers.Has(adapter.Color) {
		return fmt.Errorf("--video needs the color buffer, but the run has %s", buffers)
	}
	if err := video.Check(ctx, o.Video); err != nil {
		return fmt.Errorf("--video: %w", err)
	}
	if o.keepsVideo() && !isComplete(o.Dir) {
		return fmt.Errorf("--video: %s exists, and cannot be of a capture that is not complete; remove it or name another", o.Video)
	}
	return nil
}

// keepsVideo reports whether the video's name is that of a file that may not be replaced.
func (o Options) keepsVideo() bool {
	info, err := os.Stat(o.Video)
	return err == nil && info.Size() > 0 && !o.Overwrite && !video.Kind.Holds(o.Video)
}

func isComplete(dir string) bool {
	r, err := capture.Open(dir)
	if err != nil {
		return false
	}
	defer r.Close()
	return r.Run.Complete
}

// makeVideo encodes the finished capture, if a video is wanted.
func (o Options) makeVideo(ctx context.Context) error {
	if o.Video == "" {
		return nil
	}
	if o.keepsVideo() {
		slog.Warn("the video " + o.Video + " exists, and is left as it is")
		return nil
	}
	err := video.Encode(ctx, o.Dir, o.Video)
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return adapter.Environmentf("cannot write %s: %w; the capture in %s is complete, and --resume makes the video of it", o.Video, err, o.Dir)
}
