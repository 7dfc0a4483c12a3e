// Package bench measures the latency and the throughput of the frame loop.
//
// Each figure comes from a run of its own. Every run starts a new engine and
// plays the input from its beginning, so all of them time the same frames.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/cmd/internal/bench/workload"
	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

const (
	// DefaultFrames is how many frames are timed if the input does not say.
	DefaultFrames = 200
	// DefaultWarmup lets each of the renderer's slots draw once.
	DefaultWarmup = 16
)

const fewFrames = "with fewer than 100 frames, p99 is the worst frame"

// Options say what to measure.
type Options struct {
	// Input is what to draw, unless Workload is set.
	Input    *job.Input
	Workload *workload.Workload
	// Settings are those given. Frames counts the frames that are timed.
	Settings job.Settings
	// Warmup is how many frames come before those.
	Warmup int
	// Floor shades every mesh with one constant colour.
	Floor bool
	// Detail adds the run that times the device's passes, encoding and writing.
	Detail bool
	// Dir, unless empty, gets a capture, and writing it is measured too.
	Dir       string
	Overwrite bool
	// Like, if not nil, is a baseline's setup. One that differs is refused before the first frame.
	Like *Setup
	// Ran, if not nil, is called after each run.
	Ran func()
}

// The runs.
const (
	runFiles      = "files"      // pipelined, and written
	runThroughput = "throughput" // pipelined
	runLatency    = "latency"    // a frame at a time
	runDetail     = "detail"     // a frame at a time, with timestamps, and written if there is a folder
)

// Runs names the runs that o asks for, in order.
func (o *Options) Runs() []string {
	runs := []string{runThroughput, runLatency}
	if o.Dir != "" {
		runs = append([]string{runFiles}, runs...)
	}
	if o.Detail {
		runs = append(runs, runDetail)
	}
	return runs
}

// Measure makes the runs, and sums them up.
func Measure(ctx context.Context, o Options) (*Report, error) {
	warnings, err := o.resolve()
	if err != nil {
		return nil, err
	}
	var runs []*run
	for i, name := range o.Runs() {
		if i > 0 {
			debug.FreeOSMemory() // or this run would pay to collect the last one's scene
		}
		r := &run{name: name}
		if err := r.measure(ctx, &o); errors.Is(err, context.Canceled) {
			return nil, store.ErrInterrupted
		} else if err != nil {
			return nil, err
		}
		runs = append(runs, r)
		if o.Ran != nil {
			o.Ran()
		}
	}
	return newReport(&o, runs, warnings), nil
}

// resolve settles the input and the number of frames, and returns warnings about those.
func (o *Options) resolve() (warnings []string, err error) {
	if w := o.Workload; w != nil {
		o.Input = job.Generated(w.Name, func(s job.Settings) scene.Source {
			return w.Source(float32(s.Size[0])/float32(s.Size[1]), *s.FPS)
		})
	}
	s := &o.Settings
	s.Validation = cmp.Or(s.Validation, new(adapter.ValidationOff))
	length, err := o.inputFrames()
	if err != nil {
		return nil, err
	}
	if s.Frames == nil && length > o.Warmup {
		s.Frames = new(length - o.Warmup)
	}
	s.Frames = cmp.Or(s.Frames, new(DefaultFrames))
	if o.Warmup < 1 || o.Warmup > store.MaxFrames-*s.Frames {
		return nil, fmt.Errorf("--warmup is %d; want at least 1, and with --frames at most %d", o.Warmup, store.MaxFrames)
	}
	if last := o.Warmup + *s.Frames - 1; length > 0 && last >= length {
		warnings = append(warnings, fmt.Sprintf("%s ends with frame %d, but frames %d to %d were timed", o.Input.Name, length-1, o.Warmup, last))
	}
	if *s.Frames < 100 {
		warnings = append(warnings, fewFrames)
	}
	return warnings, nil
}

// inputFrames returns the input's own length, or 0 if it has none.
func (o *Options) inputFrames() (int, error) {
	if o.Input.Header == nil {
		return 0, nil
	}
	own, err := o.Input.Header(job.Settings{AssetRoot: o.Settings.AssetRoot})
	return *cmp.Or(own.Frames, new(0)), err
}
