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
	times := sorted(samples, of)
	var sum time.Duration
	for _, t := range times {
		sum += t
	}
	rank := func(percent int) float64 { return millis(times[(len(times)*percent+99)/100-1]) }
	return Times{millis(sum / time.Duration(len(times))), rank(50), rank(95), rank(99), rank(100)}
}

// Neighbouring frames are slow together, so frames are not independent draws.
// Long stretches of a run nearly are, and a figure's uncertainty is taken from
// how it varies between those: the method of batch means.
const (
	batches     = 10
	student     = 2.262 // t for 95%, two-sided, with batches-1 degrees of freedom
	fewestBatch = 3     // frames
)

// batch returns the i-th of a run's consecutive stretches.
func batch[T any](frames []T, i int) []T {
	return frames[i*len(frames)/batches : (i+1)*len(frames)/batches]
}

// batchFPS returns the rate at which the i-th stretch of frames was finished.
func (r *run) batchFPS(i int) float64 {
	ends, from := sorted(r.samples, func(s *sample) time.Duration { return s.end }), r.start
	if i > 0 {
		from = slices.Max(batch(ends, i-1))
	}
	own := batch(ends, i)
	return float64(len(own)) / max(slices.Max(own)-from, 1).Seconds()
}

// margin returns the factor by which the ratio of two runs' figures is uncertain,
// at 95%, from that ratio in each batch. Pairing the batches, which drew the same
// frames, takes out what the scene itself varies by.
func margin(ratios [batches]float64) float64 {
	var mean, squares float64
	for _, r := range ratios {
		mean += math.Log(r) / batches
	}
	for _, r := range ratios {
		squares += (math.Log(r) - mean) * (math.Log(r) - mean)
	}
	return math.Exp(student * math.Sqrt(squares/(batches-1)/batches))
}
