package bench

import (
	"slices"
	"sync/atomic"
	"time"

	"rendercap/adapter"
	"rendercap/capture/store"
	"rendercap/internal/platform"
	"rendercap/scene"
)

// sample is the times of one frame.
type sample struct {
	// Since the run began: when the frame's first delta was asked for, when its
	// pixels were in hand, and when it was finished with.
	asked, done, end time.Duration
	// read is what the input took to give the deltas, and log what the capture took
	// to record them. Neither is part of the latency.
	read, log                         time.Duration
	apply, plan, record, submit, wait time.Duration
	encode, write                     time.Duration
	passes                            []adapter.PassTime
}

func (s *sample) latency() time.Duration { return s.done - s.asked - s.read - s.log }
func (s *sample) host() time.Duration    { return s.apply + s.plan + s.record + s.submit }

// pass returns the device's time for a pass, which is 0 if the frame had none.
func (s *sample) pass(name string) (took time.Duration) {
	for _, p := range s.passes {
		if p.Name == name {
			took += p.Took
		}
	}
	return took
}

// stage is a part of a frame that the host times.
type stage struct {
	name string
	of   func(*sample) time.Duration
}

// The stages of the latency, and those that follow it when frames are written.
var (
	drawStages = []stage{
		{"apply", func(s *sample) time.Duration { return s.apply }},
		{"plan", func(s *sample) time.Duration { return s.plan }},
		{"record", func(s *sample) time.Duration { return s.record }},
		{"submit", func(s *sample) time.Duration { return s.submit }},
		{"wait", func(s *sample) time.Duration { return s.wait }},
	}
	fileStages = []stage{
		{"encode", func(s *sample) time.Duration { return s.encode }},
		{"write", func(s *sample) time.Duration { return s.write }},
	}
)

// recorder stands on both sides of the renderer, as its source and its sink, and
// fills a sample for each frame. Unless passes are timed, it allocates nothing.
type recorder struct {
	source  scene.Source
	files   *store.Writer // nil if nothing is written
	epoch   time.Time
	samples []sample // by frame; only the goroutine that has the frame touches one

	validationErrors atomic.Int64
	surprises        int64 // deltas that did not do as they declared
}

func (r *recorder) now() time.Duration { return platform.Since(r.epoch) }

func (r *recorder) Next(frame int) (*scene.Delta, error) {
	s, began := &r.samples[frame], r.now()
	if s.asked == 0 {
		s.asked = began
	}
	d, err := r.source.Next(frame)
	s.read += r.now() - began
	return d, err
}

func (r *recorder) Delta(frame int, d *scene.Delta, version uint64, rejected *adapter.Rejected) error {
	if rejected != nil && !rejected.Expected || rejected == nil && d.Expect != "" {
		r.surprises++
	}
	if r.files == nil {
		return nil
	}
	began := r.now()
	err := r.files.Delta(frame, d, version, rejected)
	r.samples[frame].log += r.now() - began
	return err
}

func (r *recorder) Frame(result *adapter.Result) (err error) {
	s, t, frame := &r.samples[result.Plan.Frame], result.Timings, result.Frame
	s.done = r.now()
	s.apply, s.plan, s.record, s.submit, s.wait = t.Apply, t.Plan, frame.Recording, t.Submit-frame.Recording, t.Wait
	s.passes = slices.Clone(frame.Passes)
	r.count(frame.Messages)
	if r.files != nil {
		err = r.files.Frame(result)
	}
	s.end = r.now()
	return err
}

func (r *recorder) written(frame int, encode, write time.Duration) {
	r.samples[frame].encode, r.samples[frame].write = encode, write
}

func (r *recorder) count(messages []adapter.Message) {
	for _, m := range messages {
		if m.Severity == adapter.SeverityError {
			r.validationErrors.Add(1)
		}
	}
}
