package bench

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/cmd/internal/job"
	"rendercap/internal/buildinfo"
	"rendercap/internal/jsonx"
	"rendercap/internal/words"
)

// formatVersion rises when a key of a Report changes its meaning.
const formatVersion = 1

// Report is what a benchmark found.
type Report struct {
	Format int `json:"bench" doc:"The version of this format."`

	FPS        float64 `json:"fps" doc:"Frames a second to memory, pipelined."`
	FPSToFiles float64 `json:"fps_to_files,omitzero" doc:"Frames a second to a capture, pipelined; only with -o."`
	Latency    Times   `json:"latency_ms" doc:"From a frame's first delta received to its pixels in hand, with one frame in flight."`
	Host       Times   `json:"host_ms" doc:"The sum of apply, plan, record and submit."`
	Stages     []Part  `json:"stages_ms" doc:"The stages of the latency in order, then encode and write if they were timed."`
	Passes     []Part  `json:"passes_ms" doc:"The device's time for each pass, readback included; empty if it was not timed."`

	FirstFrame  float64 `json:"first_frame_ms" doc:"From the start of loading to the first frame's pixels."`
	PeakRSS     int64   `json:"peak_rss_bytes" doc:"The process's peak resident memory by the end of the first run; 0 if unknown."`
	Allocations float64 `json:"allocations_per_frame" doc:"Objects put on the Go heap for each frame, pipelined, with nothing written."`

	Setup     Setup       `json:"setup"`
	Warnings  []string    `json:"warnings"`
	Jackknife []Replicate `json:"jackknife" doc:"The figures with each tenth of the frames left out in turn, for use as a baseline; empty for a short run."`
	Baseline  *Comparison `json:"baseline,omitzero" doc:"Only with --baseline."`
	Against   *Match      `json:"against,omitzero" doc:"Only with --against."`
	Budgets   []Budget    `json:"budgets,omitzero" doc:"Only with --budget."`

	runs []*run
}

// Part is the time of a stage or a pass.
type Part struct {
	Name string `json:"name"`
	Times
}

// Setup is what the figures depend on.
type Setup struct {
	Settings capture.Settings `json:"settings" doc:"As in a capture; frames counts those timed."`
	Scale    int              `json:"scale,omitzero" doc:"That of a built-in workload, which settings.input names."`
	Warmup   int              `json:"warmup"`
	Floor    bool             `json:"floor"`
	InFlight int              `json:"in_flight" doc:"Frames under way in a pipelined run."`
	Adapter  string           `json:"adapter"`
	Device   adapter.Device   `json:"device"`
	Software bool             `json:"software" doc:"The device is the CPU."`
	CPUs     int              `json:"cpus"`
	Version  string           `json:"tool_version"`
}

func newSetup(o *Options, about *capture.Run, inFlight int) Setup {
	s := Setup{
		Settings: about.Settings, Warmup: o.Warmup, Floor: o.Floor, InFlight: inFlight,
		Adapter: about.Adapter.Name, Device: about.Device, Software: about.Device.Type == "cpu",
		CPUs: runtime.GOMAXPROCS(0), Version: buildinfo.Version(),
	}
	if o.Workload != nil {
		s.Scale = o.Workload.Scale
	}
	return s
}

// Replicate holds the figures that have an interval, over all frames but one block.
type Replicate struct {
	FPS        float64 `json:"fps"`
	FPSToFiles float64 `json:"fps_to_files,omitzero"`
	LatencyP50 float64 `json:"latency_p50_ms"`
	LatencyP95 float64 `json:"latency_p95_ms"`
	HostP50    float64 `json:"host_p50_ms"`
}

func newReport(o *Options, runs []*run, warnings []string) *Report {
	first := runs[0]
	r := &Report{
		Format: formatVersion, runs: runs,
		FirstFrame: millis(first.firstFrame), PeakRSS: first.peakRSS,
		Warnings: warnings, Setup: first.setup,
	}
	if len(first.samples) >= blocks*smallestBlock {
		r.Jackknife = make([]Replicate, blocks)
	}
	for _, run := range runs {
		r.add(run)
	}
	return r
}

// add takes from a run the figures that it was made for.
func (r *Report) add(run *run) {
	switch run.name {
	case runFiles:
		r.FPSToFiles = run.fps()
		for i := range r.Jackknife {
			r.Jackknife[i].FPSToFiles = run.fpsWithout(i)
		}
	case runThroughput:
		r.FPS, r.Allocations = run.fps(), float64(run.allocations)/float64(len(run.samples))
		for i := range r.Jackknife {
			r.Jackknife[i].FPS = run.fpsWithout(i)
		}
	case runLatency:
		r.Latency, r.Host = summarize(run.samples, (*sample).latency), summarize(run.samples, (*sample).host)
		r.Stages = append(r.Stages, run.parts(drawStages)...)
		for i := range r.Jackknife {
			b, samples := &r.Jackknife[i], run.without(i)
			latency := summarize(samples, (*sample).latency)
			b.LatencyP50, b.LatencyP95, b.HostP50 = latency.P50, latency.P95, summarize(samples, (*sample).host).P50
		}
	case runDetail:
		r.Passes = run.parts(run.passes())
		if run.wrote {
			r.Stages = append(r.Stages, run.parts(fileStages)...)
		}
	}
}

func (r *run) parts(stages []stage) []Part {
	parts := make([]Part, len(stages))
	for i, s := range stages {
		parts[i] = Part{s.name, summarize(r.samples, s.of)}
	}
	return parts
}

// passes lists those that any frame had, in the order of a frame.
func (r *run) passes() []stage {
	var passes []stage
	for _, s := range r.samples {
		next := 0
		for _, p := range s.passes {
			at := slices.IndexFunc(passes, func(known stage) bool { return known.name == p.Name })
			if at < 0 {
				at, passes = next, slices.Insert(passes, next, stage{p.Name, func(s *sample) time.Duration { return s.pass(p.Name) }})
			}
			next = at + 1
		}
	}
	return passes
}

// Verdict returns a *job.VerdictError if the frames had a fault that would fail
// a capture, or if they are slower than the baseline, the other side or a budget allows.
func (r *Report) Verdict() error {
	var reasons []string
	var worst faults
	for _, run := range r.runs {
		worst = faults{max(worst.validationErrors, run.faults.validationErrors), max(worst.surprises, run.faults.surprises)}
	}
	if worst.validationErrors > 0 {
		reasons = append(reasons, "a run had "+words.Count(int(worst.validationErrors), "validation error"))
	}
	if worst.surprises > 0 {
		reasons = append(reasons, words.Count(int(worst.surprises), "delta")+" did not apply or fail as declared; check gives the cause")
	}
	if slower := r.Baseline.regressions(); slower != nil {
		reasons = append(reasons, fmt.Sprintf("worse than the baseline by more than %g%%: %s", r.Baseline.Threshold, strings.Join(slower, ", ")))
	}
	if r.Against != nil && r.Against.Verdict == regressed {
		reasons = append(reasons, r.Against.Summary())
	}
	for _, b := range r.Budgets {
		if b.Missed {
			reasons = append(reasons, b.String())
		}
	}
	if reasons == nil {
		return nil
	}
	return &job.VerdictError{Reason: strings.Join(reasons, "; ")}
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error { return jsonx.WriteIndented(w, r) }
