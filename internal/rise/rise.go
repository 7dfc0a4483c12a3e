// Package rise finds the items that two lists have in the same order.
package rise

import (
	"slices"
	"sort"
)

// Longest returns a longest subsequence of list in which place rises, in
// O(n log n) time. No two items may have the same place.
func Longest[T any](list []T, place func(T) int) []T {
	var ends []int // ends[n] is the lowest last item of a rise of n+1
	before := make([]int, len(list))
	for i, item := range list {
		n := sort.Search(len(ends), func(n int) bool { return place(list[ends[n]]) > place(item) })
		if before[i] = -1; n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	if len(ends) == 0 {
		return nil
	}
	found := make([]T, 0, len(ends))
	for i := ends[len(ends)-1]; i >= 0; i = before[i] {
		found = append(found, list[i])
	}
	slices.Reverse(found)
	return found
}
