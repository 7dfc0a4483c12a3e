package rise

import (
	"slices"
	"testing"
)

func TestLongest(t *testing.T) {
	for _, c := range []struct{ list, want []int }{
		{nil, nil},
		{[]int{0, 1, 2}, []int{0, 1, 2}},
		{[]int{2, 1, 0}, []int{0}},
		{[]int{4, 0, 1, 5, 2, 3}, []int{0, 1, 2, 3}},
		{[]int{1, 2, 3, 0}, []int{1, 2, 3}},
	} {
		if got := Longest(c.list, func(v int) int { return v }); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.list, got, c.want)
		}
	}
}
