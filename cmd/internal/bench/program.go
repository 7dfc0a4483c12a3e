package bench

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"rendercap/capture"
	"rendercap/internal/jsonx"
	"rendercap/internal/words"
)

// ProgramReport is what a benchmark of another Vulkan program found.
type ProgramReport struct {
	Format  int    `json:"bench_program"`
	Program string `json:"program"`
	Device  string `json:"device"`
	Frames  int    `json:"frames"`
	Warmup  int    `json:"warmup"`
	// CPU and Present sum up those of [capture.ProgramTimes].
	CPU      Times    `json:"cpu_ms"`
	Present  Times    `json:"present_ms"`
	Warnings []string `json:"warnings"`

	// presents are rising.
	presents []time.Duration
}

// newProgramReport sums up the times of one frame or more.
func newProgramReport(frames []capture.ProgramTimes) *ProgramReport {
	r := &ProgramReport{Format: formatVersion, Frames: len(frames)}
	var cpu []time.Duration
	for _, t := range frames {
		cpu = append(cpu, time.Duration(t.CPU*float64(time.Millisecond)))
		r.presents = append(r.presents, time.Duration(t.Present*float64(time.Millisecond)))
	}
	slices.Sort(cpu)
	slices.Sort(r.presents)
	r.CPU, r.Present = percentiles(cpu), percentiles(r.presents)
	if len(frames) < 100 {
		r.Warnings = append(r.Warnings, fewFrames)
	}
	return r
}

// WriteJSON writes the report as one JSON object.
func (r *ProgramReport) WriteJSON(w io.Writer) error { return jsonx.WriteReport(w, r) }

// WriteText writes the report for a terminal.
func (r *ProgramReport) WriteText(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s after %d to warm up\n%s\n", r.Program, words.Count(r.Frames, "frame"), r.Warmup, r.Device)
	timesHeading(&b, "Each frame, ms")
	r.CPU.row(&b, "CPU time, all threads")
	r.Present.row(&b, "between presents")
	b.WriteString("\nBetween presents, ms\n")
	histogram(&b, r.presents)
	notes(&b, r.Warnings)
	_, err := io.WriteString(w, b.String())
	return err
}
