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

// want is a frame of a case, and its turn for images.
type want struct {
	turn  int
	album *album
	// frame has no Verdict if nothing in it differs.
	frame *Frame
	// chief is true of a case's first frame, which is worth more of the budget.
	chief bool
}

// takeShots reads frames until the budget is spent. The cases take turns, those
// that differ first, and a case has one identical frame for four that differ.
func takeShots(albums []*album, budget imageBudget) {
	var wants []want
	for _, a := range albums {
		if a.report == nil {
			continue
		}
		late := 1
		if a.report.Verdict == Different || a.alone {
			late = 0
		}
		for rank, at := range a.report.framesByInterest() {
			wants = append(wants, want{2*rank + late, a, &a.report.Frames[at], rank == 0})
		}
		lead := min(len(a.report.Frames), 4)
		for rank, at := range spread(len(a.same), a.lastGood()) {
			wants = append(wants, want{2*(4*rank+lead) + late, a, &Frame{Frame: a.same[at]}, rank+lead == 0})
		}
	}
	slices.SortStableFunc(wants, func(a, b want) int { return cmp.Compare(a.turn, b.turn) })

	// Buffers that do not differ take what the others leave.
	var taken []want
	pixels := budget.pixels
	for _, w := range wants {
		if budget.bytes <= 0 || len(taken) >= budget.frames || budget.pixels <= 0 {
			break
		}
		w.album.shots[w.frame.Frame] = new(shot)
		w.take(&budget, true)
		taken = append(taken, w)
	}
	budget.pixels = pixels
	for _, w := range taken {
		if s := w.album.shots[w.frame.Frame]; budget.bytes > 0 && budget.pixels > 0 && s != nil && len(s.LeftOut) > 0 {
			w.take(&budget, false)
		}
	}
}

// coarsestStep is the most that a chief frame's images are reduced, across and down.
const coarsestStep = 16

// take adds to a frame's shot either its main buffers, or the rest. The main ones
// are colour, ids and those that differ. Once one does not fit, the budget is spent.
func (w want) take(budget *imageBudget, main bool) {
	r, s := w.album.report, w.album.shots[w.frame.Frame]
	pairs, others, err := w.album.read(w.frame, main)
	if err != nil {
		s.Error = err.Error()
		return
	}
	area := 0
	for _, p := range pairs {
		area = max(area, p.area())
	}
	budget.pixels -= area
	if main {
		s.LeftOut = others
		if r.FLIP != nil && budget.flipPixels > 0 && w.frame.Verdict != "" && len(pairs) > 0 && pairs[0].hasFLIP() {
			pairs = append(pairs, pairs[0].flip())
			budget.flipPixels -= area
		}
	}
	for step := 1; ; step *= 2 {
		more := pack(pairs, step)
		if len(more.packed) <= budget.bytes {
			s.join(more)
			if budget.bytes -= len(more.packed); step > 1 {
				budget.bytes = 0
			}
			return
		}
		if !main || !w.chief || step == coarsestStep {
			if budget.bytes = 0; main {
				delete(w.album.shots, w.frame.Frame)
			}
			return
		}
	}
}

// framesByInterest orders the indices of Frames: the first divergent frame, the
// worst, the two ends, then midpoints, so that any prefix is spread evenly.
func (r *Report) framesByInterest() []int {
	first, worst := 0, 0
	for i, f := range r.Frames {
		if r.FirstDivergentFrame != nil && f.Frame == *r.FirstDivergentFrame {
			first = i
		}
		if f.mostChanged() > r.Frames[worst].mostChanged() {
			worst = i
		}
	}
	return spread(len(r.Frames), first, worst)
}

// spread orders the numbers below n: those given, the two ends, then midpoints.
func spread(n int, first ...int) []int {
	if n == 0 {
		return nil
	}
	order, taken := make([]int, 0, n), make([]bool, n)
	take := func(i int) {
		if !taken[i] {
			order, taken[i] = append(order, i), true
		}
	}
	for _, i := range append(first, n-1, 0) {
		take(i)
	}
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
