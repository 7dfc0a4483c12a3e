package bench

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"rendercap/internal/words"
)

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	r.Setup.describe(&b)

	fmt.Fprintf(&b, "\nThroughput   %.1f frames/s to memory", r.FPS)
	if r.FPSToFiles > 0 {
		fmt.Fprintf(&b, ", %.1f to files", r.FPSToFiles)
	}
	fmt.Fprintf(&b, " (%d in flight)\nFirst frame  %.0f ms\n", r.Setup.InFlight, r.FirstFrame)
	if r.PeakRSS > 0 {
		fmt.Fprintf(&b, "Peak memory  %.0f MB\n", float64(r.PeakRSS)/1e6)
	}
	fmt.Fprintf(&b, "Allocations  %.1f a frame\n", r.Allocations)

	r.table(&b)
	for _, run := range r.runs {
		if run.name == runLatency {
			b.WriteString("\nLatency, ms\n")
			histogram(&b, sorted(run.samples, (*sample).latency))
		}
	}
	if r.Baseline != nil {
		r.Baseline.describe(&b)
	}
	if r.Against != nil {
		r.Against.describe(&b)
	}
	if len(r.Budgets) > 0 {
		b.WriteString("\n")
	}
	for _, budget := range r.Budgets {
		fmt.Fprintf(&b, "The %s.\n", budget)
	}
	notes(&b, r.Warnings)
	_, err := io.WriteString(w, b.String())
	return err
}

func notes(b *strings.Builder, warnings []string) {
	if len(warnings) > 0 {
		fmt.Fprintf(b, "\nNote: %s.\n", strings.Join(warnings, ".\nNote: "))
	}
}

func (s *Setup) describe(b *strings.Builder) {
	set := &s.Settings
	b.WriteString(set.Input)
	if s.Scale > 0 {
		fmt.Fprintf(b, " at scale %d", s.Scale)
	}
	if s.Floor {
		b.WriteString(" in a constant colour")
	}
	validation := "off"
	if s.Device.Validating {
		validation = "on"
	}
	fmt.Fprintf(b, ": %s after %d to warm up\n%dx%d, buffers %s, aa %s, validation %s\n%s: %s\n",
		words.Count(set.Frames, "frame"), s.Warmup, set.Size[0], set.Size[1],
		cmp.Or(strings.Join(set.Buffers, ","), "none"), set.AA, validation, s.Adapter, s.Device.Name)
	if s.Software {
		fmt.Fprintf(b, "This is a software driver on %s; a GPU's figures will differ.\n", words.Count(s.CPUs, "CPU"))
	}
}

func timesHeading(b *strings.Builder, title string) {
	fmt.Fprintf(b, "\n%-23s %9s %9s %9s %9s %9s\n", title, "mean", "p50", "p95", "p99", "worst")
}

func (t Times) row(b *strings.Builder, name string) {
	fmt.Fprintf(b, "%-23s %9.3f %9.3f %9.3f %9.3f %9.3f\n", name, t.Mean, t.P50, t.P95, t.P99, t.Max)
}

func (r *Report) table(b *strings.Builder) {
	rows := func(title string, parts []Part) {
		for i, p := range parts {
			if i == 0 {
				b.WriteString(title)
			}
			p.row(b, "  "+p.Name)
		}
	}
	timesHeading(b, "One frame in flight, ms")
	r.Latency.row(b, "delta to pixels")
	rows("", r.Stages[:len(drawStages)])
	r.Host.row(b, "host, apply to submit")
	rows("device\n", r.Passes)
	rows("files\n", r.Stages[len(drawStages):])
}

// histogram draws rising times. Its bins widen by a constant ratio, so that one
// slow frame does not squeeze the rest into a single bar.
func histogram(b *strings.Builder, times []time.Duration) {
	const mostBins, width = 12, 44
	low, high := millis(max(times[0], 1)), millis(max(times[len(times)-1], 1))
	counts := make([]int, min(mostBins, len(times)))
	if low == high {
		counts = counts[:1]
	}
	edge := func(i int) float64 { return low * math.Pow(high/low, float64(i)/float64(len(counts))) }
	bin, most := 0, 0
	for _, t := range times {
		for bin+1 < len(counts) && millis(t) >= edge(bin+1) {
			bin++
		}
		counts[bin]++
		most = max(most, counts[bin])
	}
	for i, n := range counts {
		line := fmt.Sprintf("%9.3f - %-9.3f %6d %s", edge(i), edge(i+1), n, strings.Repeat("#", (n*width+most-1)/most))
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

func (c *Comparison) describe(b *strings.Builder) {
	const columns = "%-16s %10s %10s %8s %19s  %s"
	fmt.Fprintf(b, "\n"+columns+"\n", "Baseline", "before", "now", "change", "95% interval", fmt.Sprintf("at %g%%", c.Threshold))
	for _, change := range c.Changes {
		name, unit, interval := change.Figure, 1.0, "-"
		if name == "peak_rss_bytes" {
			name, unit = "peak memory, MB", 1e6
		}
		if i := change.Interval; i != nil {
			interval = fmt.Sprintf("%+.1f%% to %+.1f%%", i[0], i[1])
		}
		line := fmt.Sprintf(columns, name, fmt.Sprintf("%.3f", change.Baseline/unit), fmt.Sprintf("%.3f", change.Current/unit),
			fmt.Sprintf("%+.1f%%", change.Percent), interval, strings.TrimSuffix(change.Verdict, "_threshold"))
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	b.WriteString("An interval covers the noise within the two runs, but not a load that lasted through one.\n")
	if len(c.Differences) > 0 {
		b.WriteString("\nThe baseline is not like for like:\n")
	}
	for _, d := range c.Differences {
		fmt.Fprintf(b, "  %s\n", d)
	}
}

func (m *Match) describe(b *strings.Builder) {
	const columns = "%-16s %10s %10s %8s %19s  %s\n"
	fmt.Fprintf(b, "\nAgainst %s: %d rounds each, of %s\n", m.Other, m.Rounds, words.Count(m.Frames, "frame"))
	fmt.Fprintf(b, columns, "", "other", "this", "time", "99% interval", fmt.Sprintf("at %g%%", m.Threshold))
	for _, s := range m.Slowdowns {
		fmt.Fprintf(b, columns, s.Figure, fmt.Sprintf("%.3f", s.Other), fmt.Sprintf("%.3f", s.Current), fmt.Sprintf("%+.1f%%", s.Percent),
			fmt.Sprintf("%+.1f%% to %+.1f%%", s.Interval[0], s.Interval[1]), strings.TrimSuffix(s.Verdict, "_threshold"))
	}
	for _, d := range m.Differences {
		fmt.Fprintf(b, "  %s is %s there, and %s here\n", d.Key, cmp.Or(d.Baseline, "absent"), cmp.Or(d.Current, "absent"))
	}
	fmt.Fprintf(b, "Result: %s.\n", m.Summary())
}
