package bench

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"rendercap/internal/words"
)

// Budget is a limit on one figure of the latency.
type Budget struct {
	Figure   string  `json:"figure" doc:"Of latency_ms: mean, max, or p and a percentile."`
	Limit    float64 `json:"limit_ms"`
	Measured float64 `json:"measured_ms"`
	Missed   bool    `json:"missed"`

	percentile float64 // 0 for the mean
}

// ParseBudget reads FIGURE=MS, such as p95=16.6.
func ParseBudget(text string) (Budget, error) {
	name, limit, _ := strings.Cut(text, "=")
	b := Budget{Figure: strings.TrimSpace(name)}
	var err error
	switch digits, isPercentile := strings.CutPrefix(b.Figure, "p"); b.Figure {
	case "mean":
	case "max":
		b.percentile = 100
	default:
		b.percentile, err = strconv.ParseFloat(digits, 64)
		if inRange := b.percentile > 0 && b.percentile <= 100; err != nil || !isPercentile || !inRange {
			return b, fmt.Errorf("--budget %q: want mean, max or a percentile up to p100, as in p95=16.6", text)
		}
	}
	b.Limit, err = strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(limit), "ms"), 64)
	if inRange := b.Limit > 0 && b.Limit < math.Inf(1); err != nil || !inRange {
		return b, fmt.Errorf("--budget %q: want a positive number of milliseconds, as in p95=16.6", text)
	}
	return b, nil
}

// Hold sets r.Budgets: the budgets, each with what the latency run measured.
func (r *Report) Hold(budgets []Budget) {
	for _, run := range r.runs {
		if run.name != runLatency {
			continue
		}
		times := sorted(run.samples, (*sample).latency)
		for _, b := range budgets {
			b.Measured = b.of(times)
			b.Missed = b.Measured > b.Limit
			r.Budgets = append(r.Budgets, b)
			if b.percentile < 100 && b.rank(len(times)) == len(times) {
				r.Warnings = append(r.Warnings, fmt.Sprintf("over %s, the budget's %s is the worst frame", words.Count(len(times), "frame"), b.Figure))
			}
		}
	}
}

// of returns the budget's figure of rising times, in milliseconds.
func (b Budget) of(times []time.Duration) float64 {
	if b.percentile == 0 {
		return percentiles(times).Mean
	}
	return millis(times[b.rank(len(times))-1])
}

// rank is the percentile's nearest rank, from 1.
func (b Budget) rank(frames int) int {
	const slack = 1e-9 // 99.9 is a little more in binary, and must not round up a rank
	return max(1, int(math.Ceil(b.percentile*float64(frames)/100-slack)))
}

func (b Budget) String() string {
	relation := "within"
	if b.Missed {
		relation = "over"
	}
	return fmt.Sprintf("latency %s is %.3f ms, %s its budget of %g ms", b.Figure, b.Measured, relation, b.Limit)
}
