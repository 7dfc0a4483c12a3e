package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/cmd/internal/program"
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

// MeasureProgram times a command's frames, and reads none back. Of o, it takes
// the warm-up and the number of frames. What the program prints goes to output.
func MeasureProgram(ctx context.Context, command []string, o Options, output io.Writer) (*ProgramReport, error) {
	if o.Warmup < 1 {
		return nil, fmt.Errorf("--warmup is %d; want at least 1", o.Warmup)
	}
	var times []capture.ProgramTimes
	var device string
	err := program.Run(ctx, program.Options{
		Command: command, Output: output, Skip: o.Warmup, Frames: *cmp.Or(o.Settings.Frames, new(DefaultFrames)),
		TimesOnly: true, Validation: adapter.ValidationOff,
	}, func(f *program.Frame) error {
		times, device = append(times, f.Times), f.Device.Name
		return nil
	})
	if err != nil {
		return nil, err
	}
	r := newProgramReport(times)
	r.Program, r.Device, r.Warmup = filepath.Base(command[0]), device, o.Warmup
	return r, nil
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
func (r *ProgramReport) WriteJSON(w io.Writer) error { return jsonx.WriteIndented(w, r) }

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
