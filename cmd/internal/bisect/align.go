package bisect

import (
	"slices"

	"rendercap/internal/rise"
)

// pair is an item of GOOD and its counterpart in BAD. Either may be nil.
type pair[T any] struct{ good, bad *T }

// align pairs two lists so that both keep their order. It matches by the first
// key, then by the next within each gap, and so on. It takes O(n log n) time for
// each key, since one delta may hold a whole scene.
func align[T any](good, bad []*T, keys ...func(*T) string) []pair[T] {
	var pairs []pair[T]
	if len(keys) == 0 || len(good) == 0 || len(bad) == 0 {
		for _, g := range good {
			pairs = append(pairs, pair[T]{good: g})
		}
		for _, b := range bad {
			pairs = append(pairs, pair[T]{bad: b})
		}
		return pairs
	}
	var i, j int
	for _, m := range matches(mapped(good, keys[0]), mapped(bad, keys[0])) {
		pairs = append(pairs, align(good[i:m.a], bad[j:m.b], keys[1:]...)...)
		pairs = append(pairs, pair[T]{good[m.a], bad[m.b]})
		i, j = m.a+1, m.b+1
	}
	return append(pairs, align(good[i:], bad[j:], keys[1:]...)...)
}

func mapped[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}

type match struct{ a, b int }

// matches returns a common subsequence of a and b. It is the longest if no key
// repeats between their common start and their common end.
func matches(a, b []string) []match {
	var head, tail []match
	first, endA, endB := 0, len(a), len(b)
	for ; first < min(endA, endB) && a[first] == b[first]; first++ {
		head = append(head, match{first, first})
	}
	for ; first < min(endA, endB) && a[endA-1] == b[endB-1]; endA, endB = endA-1, endB-1 {
		tail = append(tail, match{endA - 1, endB - 1})
	}
	slices.Reverse(tail)

	places := map[string][]int{}
	for j := first; j < endB; j++ {
		places[b[j]] = append(places[b[j]], j)
	}
	var middle []match
	for i := first; i < endA; i++ {
		if free := places[a[i]]; len(free) > 0 {
			middle, places[a[i]] = append(middle, match{i, free[0]}), free[1:]
		}
	}
	return slices.Concat(head, rise.Longest(middle, func(m match) int { return m.b }), tail)
}
