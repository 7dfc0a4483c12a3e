package bench

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// trace is a file of the Chrome trace-event format.
type trace struct {
	Events []event `json:"traceEvents"`
	Unit   string  `json:"displayTimeUnit"`
}

// event is a span (phase X), or the name of a process or a thread (phase M).
type event struct {
	Name    string `json:"name"`
	Phase   string `json:"ph"`
	Process int    `json:"pid"`
	Thread  int    `json:"tid"`
	// Start and Duration are whole microseconds, so that rounding cannot break nesting.
	Start    int64 `json:"ts"`
	Duration int64 `json:"dur,omitzero"`
	Args     args  `json:"args,omitzero"`
}

type args struct {
	Name  string `json:"name,omitzero"`
	Frame int    `json:"frame,omitzero"` // frame 0 is never timed
}

// WriteTrace writes the timed frames for Perfetto or chrome://tracing. Each run
// is a process, with a thread for each frame in flight and one for the device.
func (r *Report) WriteTrace(w io.Writer) error {
	t := trace{Unit: "ms"}
	for i, run := range r.runs {
		t.addRun(run, i+1, run.began.Sub(r.runs[0].began))
	}
	return json.MarshalWrite(w, &t)
}

// addRun adds a run that began at an offset from the trace's start.
func (t *trace) addRun(r *run, process int, offset time.Duration) {
	t.Events = append(t.Events, event{Name: "process_name", Phase: "M", Process: process, Args: args{Name: r.name}})
	newTrack := func(number int, name string) *track {
		// Viewers take a thread's id to be unique across processes.
		k := &track{trace: t, process: process, thread: 100*process + number, offset: offset}
		t.Events = append(t.Events, event{Name: "thread_name", Phase: "M", Process: process, Thread: k.thread, Args: args{Name: name}})
		return k
	}
	var lanes []*track
	var device *track
	for i := range r.samples {
		s := &r.samples[i]
		free := slices.IndexFunc(lanes, func(k *track) bool { return k.at <= s.asked })
		if free < 0 {
			free, lanes = len(lanes), append(lanes, newTrack(len(lanes), fmt.Sprint("frames ", len(lanes))))
		}
		lanes[free].addFrame(s, r.warmup+i)
		if len(s.passes) > 0 {
			if device == nil {
				device = newTrack(99, "device")
			}
			device.addPasses(s)
		}
	}
}

// track lays spans end to end on one thread.
type track struct {
	*trace
	process, thread int
	offset          time.Duration
	at              time.Duration // where the last span ended, since the run began
}

// span adds one, unless it rounds to nothing.
func (k *track) span(name string, from, to time.Duration, a args) {
	if start, end := (k.offset + from).Microseconds(), (k.offset + to).Microseconds(); end > start {
		k.Events = append(k.Events, event{name, "X", k.process, k.thread, start, end - start, a})
	}
}

// next adds a span after the last, cut short at limit.
func (k *track) next(name string, took, limit time.Duration) {
	from := k.at
	k.at = min(from+took, limit)
	k.span(name, from, k.at, args{})
}

func (k *track) addFrame(s *sample, frame int) {
	k.span("frame", s.asked, s.end, args{Frame: frame})
	k.at = s.asked
	k.next("read", s.read, s.done)
	k.next("log", s.log, s.done)
	for _, stage := range drawStages {
		k.next(stage.name, stage.of(s), s.done)
	}
	k.at = s.done
	for _, stage := range fileStages {
		k.next(stage.name, stage.of(s), s.end)
	}
	k.at = s.end
}

// addPasses ends a frame's passes where its pixels arrived, since the device has a clock of its own.
func (k *track) addPasses(s *sample) {
	start := s.done
	for _, p := range s.passes {
		start -= p.Took
	}
	k.at = max(start, s.asked)
	for _, p := range s.passes {
		k.next(p.Name, p.Took, s.done)
	}
}
