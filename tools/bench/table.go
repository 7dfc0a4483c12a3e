package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// table collects the figures of all rounds.
type table struct {
	about string
	setup *setup // of the last run, if any
	rows  []*row
	notes []string
}

type row struct {
	*measure
	subject string
	// Each of ratios is of two figures from one round.
	ours, others, ratios []float64
}

// add records a round's figure, and the one that it stands against unless that is 0.
func (t *table) add(m *measure, subject string, ours, other float64) {
	i := slices.IndexFunc(t.rows, func(r *row) bool { return r.measure == m && r.subject == subject })
	if i < 0 {
		i, t.rows = len(t.rows), append(t.rows, &row{measure: m, subject: subject})
	}
	r := t.rows[i]
	r.ours = append(r.ours, ours)
	if other > 0 {
		r.others, r.ratios = append(r.others, other), append(r.ratios, ours/other)
	}
}

// note adds a remark under the table, once.
func (t *table) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

func (t *table) markdown() string {
	var lines []string
	if s := t.setup; s != nil {
		device := s.Device.Name
		if s.Software {
			device += ", a software driver"
		}
		lines = append(lines, fmt.Sprintf("%s; CPUs: %d; %s.", device, s.CPUs, t.about))
	}
	lines = append(lines, "Figures are medians. A ratio is the median of those within a round, with the least and the greatest.", "",
		"| Measure | Scene | rendercap | Other | Ratio |", "|---|---|--:|--:|---|")
	for _, m := range measures {
		name := m.name
		if m.against != "" {
			name += ", against " + m.against
		}
		for _, r := range t.rows {
			if r.measure == m {
				lines, name = append(lines, "| "+name+" | "+strings.Join(r.cells(), " | ")+" |"), ""
			}
		}
	}
	if len(t.notes) > 0 {
		lines = append(lines, "", "- "+strings.Join(t.notes, "\n- "))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (r *row) cells() []string {
	var other, ratio string
	if len(r.ratios) > 0 {
		other, ratio = figure(median(r.others)), figure(median(r.ratios))
	}
	if len(r.ratios) > 1 {
		ratio += fmt.Sprintf(" (%s to %s)", figure(slices.Min(r.ratios)), figure(slices.Max(r.ratios)))
	}
	return []string{r.subject, figure(median(r.ours)), other, ratio}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// figure gives three significant digits, or more before the point, but at most three after it.
func figure(v float64) string {
	if v == 0 {
		return "0"
	}
	return strconv.FormatFloat(v, 'f', min(max(2-int(math.Floor(math.Log10(v))), 0), 3), 64)
}

// measure is a kind of row: a figure of rendercap's, and what it stands against, if anything.
type measure struct{ name, against string }

var (
	toFiles         = &measure{name: "Frames a second to PNG files", against: "pygfx"}
	toMemory        = &measure{name: "Frames a second to memory", against: "pygfx"}
	firstPNG        = &measure{name: "Seconds to the first PNG", against: "f3d with Xvfb's start"}
	firstPNGAlone   = &measure{name: "Seconds to the first PNG", against: "f3d alone"}
	memory          = &measure{name: "Peak MB", against: "pygfx"}
	scaling         = &measure{name: "Host ms a frame, 100,000 moving", against: "10,000"}
	allocations     = &measure{name: "Go allocations a frame"}
	tail            = &measure{name: "Latency p99, ms", against: "p50"}
	floor           = &measure{name: "Frames a second to memory", against: "the floor"}
	validation      = &measure{name: "Frames a second to memory, validation on", against: "off"}
	buffersToMemory = &measure{name: "Frames a second to memory, `color,id`", against: "`color`"}
	buffersToFiles  = &measure{name: "Frames a second to files, `color,id`", against: "`color`"}

	// measures gives the table's order.
	measures = []*measure{
		toFiles, toMemory, firstPNG, firstPNGAlone, memory, scaling, allocations, tail, floor, validation, buffersToMemory, buffersToFiles,
	}
)
