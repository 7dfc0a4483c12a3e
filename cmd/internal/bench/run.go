package bench

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"runtime/pprof"
	"time"

	"rendercap/capture/store"
	"rendercap/cmd/internal/job"
	"rendercap/internal/platform"
	"rendercap/scene"
)

// run is one pass over the input, and what it measured.
type run struct {
	name    string
	setup   Setup
	wrote   bool
	samples []sample // of the timed frames
	warmup  int

	// began is when loading began. The samples' times, firstFrame and start count from it.
	began      time.Time
	firstFrame time.Duration
	// start and elapsed bound the timed frames.
	start, elapsed time.Duration
	allocations    uint64 // within those bounds
	peakRSS        int64  // bytes: the process's, by the end of the run
	faults         faults
}

// measure makes the run.
func (r *run) measure(ctx context.Context, o *Options) error {
	r.began, r.warmup = platform.Now(), o.Warmup
	j, err := job.Start(o.Input, job.Options{Settings: o.Settings, Floor: o.Floor, Profile: r.name == runDetail})
	if err != nil {
		return err
	}
	about := j.Describe()
	r.setup = newSetup(o, &about, j.Renderer.Options().InFlight)
	if o.Like != nil {
		err = r.setup.like(*o.Like)
	}
	rec := &recorder{source: j.Source, epoch: r.began, samples: make([]sample, o.Warmup+*o.Settings.Frames)}
	r.wrote = o.Dir != "" && (r.name == runFiles || r.name == runDetail)
	if r.wrote && err == nil {
		described := about
		described.Settings.Frames = len(rec.samples)
		// The detail run replaces what the files run wrote.
		rec.files, err = store.Create(o.Dir, store.Options{Run: described, Overwrite: o.Overwrite || r.name == runDetail, Timed: rec.written})
	}
	if err == nil {
		err = r.play(ctx, j, rec)
	}
	r.peakRSS = platform.PeakResident()
	shutdown, stopErr := j.Stop()
	err = cmp.Or(err, stopErr)
	if rec.files != nil {
		_, closeErr := rec.files.Close(store.End{Shutdown: shutdown, Warnings: j.Warnings, Err: err})
		err = cmp.Or(err, closeErr)
	}
	rec.count(about.Device.Startup)
	rec.count(shutdown)
	r.faults = faults{rec.validationErrors.Load(), rec.surprises}
	return err
}

// play draws the warm-up, and then the timed frames.
func (r *run) play(ctx context.Context, j *job.Run, rec *recorder) (err error) {
	draw := func(frames int) error { return j.Renderer.Run(ctx, rec, frames, rec) }
	if r.name == runLatency || r.name == runDetail {
		j.Renderer.Watch(rec)
		draw = func(frames int) (err error) {
			for i := 0; i < frames && err == nil; i++ {
				err = drawOne(ctx, j, rec)
			}
			return err
		}
	}
	// The first frame goes alone, so that no other delays it.
	if err := draw(1); err != nil {
		return err
	}
	if err := draw(r.warmup - 1); err != nil {
		return err
	}
	r.firstFrame, r.samples = rec.samples[0].done, rec.samples[r.warmup:]

	runtime.GC() // loading's garbage is not the frames'
	pprof.Do(ctx, pprof.Labels("run", r.name), func(context.Context) {
		before := allocations()
		r.start = rec.now()
		err = draw(len(r.samples))
		r.elapsed = rec.now() - r.start
		r.allocations = allocations() - before
	})
	return err
}

// drawOne applies the next frame's deltas and waits for its pixels, as a live run does.
func drawOne(ctx context.Context, j *job.Run, rec *recorder) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for {
		d, err := rec.Next(j.Renderer.NextFrame())
		if err != nil {
			return err
		}
		if d == nil {
			break
		}
		if err := j.Renderer.Apply(d); err != nil && !errors.As(err, new(*scene.Rejection)) {
			return err
		}
	}
	result, err := j.Renderer.Draw()
	if err != nil {
		return err
	}
	return rec.Frame(result)
}

func (r *run) fps() float64 { return float64(len(r.samples)) / r.elapsed.Seconds() }

// faults are what would fail a capture of the same frames.
type faults struct{ validationErrors, surprises int64 }

// allocations counts the objects that Go has put on the heap so far.
func allocations() uint64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.Mallocs
}
