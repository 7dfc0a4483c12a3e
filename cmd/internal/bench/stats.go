package bench

import (
	"math"
	"slices"
	"time"
)

// Times sums up one time over the frames, in milliseconds. A percentile is
// by nearest rank, so it is always some frame's time.
type Times struct {
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P95  float64 `json:"p95"`
	P99  float64 `json:"p99"`
	Max  float64 `json:"max"`
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// sorted returns one time of each sample, rising.
func sorted(samples []sample, of func(*sample) time.Duration) []time.Duration {
	times := make([]time.Duration, len(samples))
	for i := range samples {
		times[i] = of(&samples[i])
	}
	slices.Sort(times)
	return times
}

func summarize(samples []sample, of func(*sample) time.Duration) Times {
	return percentiles(sorted(samples, of))
}

// percentiles sums up rising times.
func percentiles(times []time.Duration) Times {
	var sum time.Duration
	for _, t := range times {
		sum += t
	}
	rank := func(percent int) float64 { return millis(times[(len(times)*percent+99)/100-1]) }
	return Times{millis(sum / time.Duration(len(times))), rank(50), rank(95), rank(99), rank(100)}
}

// Neighbouring frames are slow together, so frames are not independent draws.
// Long blocks of them nearly are. A figure's uncertainty comes from how it moves
// when each block is left out in turn: the block jackknife.
const (
	blocks        = 10
	student       = 2.262 // t for 95%, two-sided, with blocks-1 degrees of freedom
	smallestBlock = 3     // frames
)

// block returns the bounds of the i-th block of a run's frames.
func (r *run) block(i int) (from, to int) {
	return i * len(r.samples) / blocks, (i + 1) * len(r.samples) / blocks
}

// without returns the samples outside the i-th block.
func (r *run) without(i int) []sample {
	from, to := r.block(i)
	return slices.Concat(r.samples[:from], r.samples[to:])
}

// fpsWithout returns the rate at which frames were finished outside the i-th block.
func (r *run) fpsWithout(i int) float64 {
	from, to := r.block(i)
	ends := append([]time.Duration{r.start}, sorted(r.samples, func(s *sample) time.Duration { return s.end })...)
	return float64(len(r.samples)-(to-from)) / (r.elapsed - (ends[to] - ends[from])).Seconds()
}

// margin returns the factor by which the ratio of two runs' figures is uncertain,
// at 95%, from that ratio without each block. Both runs lose the same frames,
// which takes out what the scene itself varies by.
func margin(ratios [blocks]float64) float64 {
	var mean, squares float64
	for _, r := range ratios {
		mean += math.Log(r) / blocks
	}
	for _, r := range ratios {
		squares += (math.Log(r) - mean) * (math.Log(r) - mean)
	}
	return math.Exp(student * math.Sqrt(squares*(blocks-1)/blocks))
}
