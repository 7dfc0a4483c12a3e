package export

import (
	"cmp"
	"math"
)

// The least ratios at which the consumer confirms a mixed regime.
const (
	GradientRatio = 1.5
	VarianceRatio = 1.3
)

// Regime compares the region of interest that the consumer derives with the
// whole frame. Each ratio is of the region's mean to the frame's, or 0.
type Regime struct {
	Pixels             int
	Gradient, Variance float64
}

// Margin is at least 1 if both ratios hold.
func (r Regime) Margin() float64 { return min(r.Gradient/GradientRatio, r.Variance/VarianceRatio) }

// Regime measures the frame's colour, which must be finite.
func (f *Frame) Regime() Regime {
	reference := cmp.Or(f.Reference, f.Color)
	grey := func(x, y int) float64 { c := f.Color.At(x, y); return float64(c[0]+c[1]+c[2]) / 3 }
	var whole, region Regime
	for y := range f.height {
		for x := range f.width {
			history, target := f.HistoryColor.At(x, y), reference.At(x, y)
			var blendError, variance float64
			for c, v := range f.Color.At(x, y) {
				blendError += math.Abs(float64(0.12*v+0.88*history[c]-target[c])) / 3
				change := float64(v - history[c])
				variance += change * change / 3
			}
			gradient := math.Hypot(grey(x+1, y)-grey(x, y), grey(x, y+1)-grey(x, y))
			whole.add(gradient, variance)
			// The floor keeps the blend's rounding from putting flat colour in the region.
			if blendError > 1e-6 && blendError > 0.15*contrast(reference, x, y) {
				region.add(gradient, variance)
			}
		}
	}
	ratio := func(part, all float64) float64 {
		if part == 0 {
			return 0
		}
		return part / all * float64(whole.Pixels) / float64(region.Pixels)
	}
	return Regime{region.Pixels, ratio(region.Gradient, whole.Gradient), ratio(region.Variance, whole.Variance)}
}

func (r *Regime) add(gradient, variance float64) {
	r.Pixels++
	r.Gradient += gradient
	r.Variance += variance
}

// contrast is the consumer's local contrast, from 0 to 1.
func contrast(m *Image, x, y int) (most float64) {
	luma := func(c []float32) float64 { return float64(0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2]) }
	own := luma(m.At(x, y))
	for i := range 9 {
		most = max(most, math.Abs(luma(m.At(x+i%3-1, y+i/3-1))-own))
	}
	return min(most/0.18, 1)
}
