package program

// The costs of an alignment. Any two commands of one identity are cheaper
// paired than left out, and cheaper the more they have in common.
const (
	costSkip      = 5
	costPipeline  = 3
	costCounts    = 3
	costConstants = 2
)

// maxCells bounds the table of an alignment. Lists too long for it are searched
// in a band about the diagonal.
const maxCells = 1 << 24

// traits are a command's parts as numbers, equal where the parts are.
type traits struct{ label, class, pipeline, counts, constants int }

// cost returns the price of pairing two commands, and whether they may be paired.
func (t *traits) cost(u *traits) (n int, ok bool) {
	if t.pipeline != u.pipeline {
		n += costPipeline
	}
	if t.counts != u.counts {
		n += costCounts
	}
	if t.constants != u.constants {
		n += costConstants
	}
	return n, t.label == u.label && t.class == u.class
}

// align returns the cheapest pairs of places that keep the order of both lists, ascending.
func align(a, b []traits) [][2]int {
	var pairs [][2]int
	start, end := 0, 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		pairs = append(pairs, [2]int{start, start})
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	long, short, side := a[start:len(a)-end], b[start:len(b)-end], 0
	if len(long) < len(short) {
		long, short, side = short, long, 1
	}
	for _, p := range cheapest(long, short) {
		pairs = append(pairs, [2]int{start + p[side], start + p[1-side]})
	}
	for ; end > 0; end-- {
		pairs = append(pairs, [2]int{len(a) - end, len(b) - end})
	}
	return pairs
}

type step byte

const (
	pairBoth step = iota
	skipLong
	skipShort
)

// cheapest is align by dynamic programming. The cell (i, j) is the best way to finish from long[i] and short[j].
func cheapest(long, short []traits) (pairs [][2]int) {
	n, m := len(long), len(short)
	if m == 0 {
		return nil
	}
	width := min(m+1, max(16, maxCells/n))
	first := func(i int) int { return max(0, min(i*m/n-width/2, m+1-width)) }
	steps, row, next := make([]step, n*width), make([]int, width), make([]int, width)
	for k := range next {
		next[k] = (m - first(n) - k) * costSkip
	}
	at := func(costs []int, k int) int {
		if k < 0 || k >= width {
			return 1 << 30
		}
		return costs[k]
	}
	for i := n - 1; i >= 0; i-- {
		from, shift := first(i), first(i+1)-first(i)
		for k := width - 1; k >= 0; k-- {
			best, how := at(next, k-shift)+costSkip, skipLong
			if c := at(row, k+1) + costSkip; c < best {
				best, how = c, skipShort
			}
			if j := from + k; j < m {
				if c, ok := long[i].cost(&short[j]); ok && c+at(next, k+1-shift) <= best {
					best, how = c+at(next, k+1-shift), pairBoth
				}
			}
			row[k], steps[i*width+k] = best, how
		}
		row, next = next, row
	}
	for i, j := 0, 0; i < n && j < m; {
		switch steps[i*width+j-first(i)] {
		case pairBoth:
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case skipLong:
			i++
		case skipShort:
			j++
		}
	}
	return pairs
}
