package check

import (
	"math"
	"slices"
	"strings"

	"rendercap/capture/check/internal/export"
)

// each requires something of every pixel of a buffer, and names the first at fault.
func (e *exported) each(t *tally, name string, m *export.Image, ok func(pixel []float32) bool) {
	if !e.has(t, m) {
		return
	}
	t.judged = true
	for i := range m.Width * m.Height {
		if pixel := m.Data[i*m.Channels:][:m.Channels]; !ok(pixel) {
			t.failf("%s: %s is %v at (%d, %d)", e.Label, name, pixel, i%m.Width, i/m.Width)
			return
		}
	}
}

func finiteSamples(samples []float32) bool {
	return !slices.ContainsFunc(samples, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
}

// says reports whether a normalization string has the words that turn on one of
// the consumer's checks.
func says(text *string, words string) bool { return text != nil && strings.Contains(*text, words) }

func colorInRange(e *exported, t *tally) {
	if text := e.manifest.Normalization.Color; says(text, "linear RGB") || says(text, "[0,1]") {
		e.each(t, "current_color", e.Color, func(c []float32) bool { return slices.Min(c) >= -0.01 && slices.Max(c) <= 1.01 })
	}
}

func colorIsFinite(e *exported, t *tally) {
	e.each(t, "current_color", e.Color, finiteSamples)
	e.each(t, "history_color", e.HistoryColor, finiteSamples)
	if e.Reference != nil {
		e.each(t, "the reference", e.Reference, finiteSamples)
	}
	if e.Variance != nil {
		e.each(t, "optional_variance", e.Variance, finiteSamples)
	}
}

func depthIsFinite(e *exported, t *tally) {
	e.each(t, "current_depth", e.Depth, finiteSamples)
	e.each(t, "history_depth", e.HistoryDepth, finiteSamples)
}

func motionInRange(e *exported, t *tally) {
	e.each(t, "motion_vectors", e.Motion, func(m []float32) bool {
		return max(m[0], -m[0]) <= float32(4*e.Motion.Width) && max(m[1], -m[1]) <= float32(4*e.Motion.Height)
	})
}

// normalsHaveLength asks no more, since the consumer normalises before it checks.
func normalsHaveLength(e *exported, t *tally) {
	if says(e.manifest.Normalization.Normals, "unit") {
		e.each(t, "current_normals", e.Normals, func(n []float32) bool {
			return finiteSamples(n) && n[0]*n[0]+n[1]*n[1]+n[2]*n[2] > 1e-12
		})
	}
}
