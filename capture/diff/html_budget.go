package diff

import (
	"cmp"
	"slices"
)

// imageBudget bounds a page's images: their size in it, and the time to make them.
type imageBudget struct {
	// bytes is of packed pixels, which base64 makes a third larger.
	bytes int
	// frames and pixels count what is read; flipPixels what gets a FLIP map too.
	frames, pixels, flipPixels int
}

var defaultImageBudget = imageBudget{bytes: 24 << 20, frames: 250, pixels: 64 << 20, flipPixels: 8 << 20}

// takeShots reads frames until the budget is spent, which the last may overrun.
// The cases take turns, those that differ first. The result is by case and frame number.
func takeShots(cases []Case, budget imageBudget) []map[int]*shot {
	type want struct {
		turn, index int
		frame       *Frame
	}
	var wants []want
	shots := make([]map[int]*shot, len(cases))
	for i, c := range cases {
		shots[i] = map[int]*shot{}
		if c.Report == nil {
			continue
		}
		for rank, at := range c.Report.framesByInterest() {
			turn := 2 * rank
			if c.Report.Verdict != Different {
				turn++
			}
			wants = append(wants, want{turn, i, &c.Report.Frames[at]})
		}
	}
	slices.SortStableFunc(wants, func(a, b want) int { return cmp.Compare(a.turn, b.turn) })

	for _, w := range wants {
		if budget.bytes <= 0 || budget.frames <= 0 || budget.pixels <= 0 {
			break
		}
		r := cases[w.index].Report
		withFLIP := r.FLIP != nil && budget.flipPixels > 0
		s := r.takeShot(w.frame.Frame, withFLIP)
		shots[w.index][w.frame.Frame] = s
		budget.bytes -= len(s.packed)
		budget.frames--
		budget.pixels -= s.area()
		if withFLIP {
			budget.flipPixels -= s.area()
		}
	}
	return shots
}

// framesByInterest orders the indices of Frames: the first divergent frame, the
// worst, the two ends, then midpoints, so that any prefix is spread evenly.
func (r *Report) framesByInterest() []int {
	n := len(r.Frames)
	if n == 0 {
		return nil
	}
	order, taken := make([]int, 0, n), make([]bool, n)
	take := func(i int) {
		if !taken[i] {
			order, taken[i] = append(order, i), true
		}
	}
	worst := 0
	for i, f := range r.Frames {
		if r.FirstDivergentFrame != nil && f.Frame == *r.FirstDivergentFrame {
			take(i)
		}
		if f.mostChanged() > r.Frames[worst].mostChanged() {
			worst = i
		}
	}
	take(worst)
	take(n - 1)
	take(0)
	for parts := 2; len(order) < n; parts *= 2 {
		for k := 1; k < parts; k += 2 {
			take(k * (n - 1) / parts)
		}
	}
	return order
}

// mostChanged returns the changed pixels of the buffer that has the most.
func (f Frame) mostChanged() int {
	most := 0
	for _, b := range f.Buffers {
		most = max(most, b.Changed)
	}
	return most
}
