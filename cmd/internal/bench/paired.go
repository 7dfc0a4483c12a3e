package bench

import (
	"math"
	"slices"
)

// pairedTail is the chance that a true shift lies beyond one end of its
// interval. It is small because several figures are each judged several times.
const pairedTail = 0.005

// shift estimates the centre of paired differences, and its 99% interval, from
// the means of every two of them (Hodges and Lehmann, with Wilcoxon's ranks). It
// assumes no bell curve, and a few rounds that a burst of load hit barely move
// it. It needs [MinRounds] differences.
func shift(differences []float64) (centre, low, high float64) {
	var means []float64
	for i, a := range differences {
		for _, b := range differences[i:] {
			means = append(means, (a+b)/2)
		}
	}
	slices.Sort(means)
	last, out := len(means)-1, criticalRankSum(len(differences))
	return median(means), means[out], means[last-out]
}

// criticalRankSum returns the largest sum that the ranks 1 to n, each counted on
// the toss of a coin, stay at or under with a chance of at most pairedTail.
func criticalRankSum(n int) int {
	ways := make([]float64, n*(n+1)/2+1)
	ways[0] = 1
	for rank := 1; rank <= n; rank++ {
		for sum := len(ways) - 1; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	sum := 0
	for left := math.Ldexp(pairedTail, n); ways[sum] <= left; sum++ {
		left -= ways[sum]
	}
	return sum - 1
}

// median takes rising values.
func median(values []float64) float64 {
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
