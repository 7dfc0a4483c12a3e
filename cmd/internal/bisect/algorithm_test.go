package bisect

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rendercap/internal/testkit"
)

func TestAlignKeepsBothLists(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func() []*string {
		list := make([]*string, random.IntN(12))
		for i := range list {
			list[i] = new(string(rune('a' + random.IntN(6))))
		}
		return list
	}
	for range 500 {
		good, bad := words(), words()
		var gotGood, gotBad []*string
		for _, p := range align(good, bad, func(s *string) string { return *s }) {
			gotGood, gotBad = append(gotGood, p.good), append(gotBad, p.bad)
			if p.good != nil && p.bad != nil && *p.good != *p.bad {
				t.Fatalf("paired %s with %s", *p.good, *p.bad)
			}
		}
		absent := func(s *string) bool { return s == nil }
		if !slices.Equal(slices.DeleteFunc(gotGood, absent), good) || !slices.Equal(slices.DeleteFunc(gotBad, absent), bad) {
			t.Fatal("an item was lost, repeated or moved")
		}
	}
}

func TestMatchesLoseOnlyWhatMoved(t *testing.T) {
	got := matches([]string{"a", "b", "c", "d", "e"}, []string{"d", "a", "b", "x", "c", "e"})
	if want := []match{{0, 1}, {1, 2}, {2, 4}, {4, 5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMinimizeFindsTheNeededItems(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		items := random.Perm(4 + random.IntN(60))
		needed := 1 + random.IntN(4) // the items below this
		decoy := func(n int) bool { return n >= needed }
		got, err := minimize(items, func(subset []int) (bool, error) {
			return len(slices.DeleteFunc(slices.Clone(subset), decoy)) == needed, nil
		})
		testkit.Must(t, err)
		if want := slices.DeleteFunc(slices.Clone(items), decoy); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestMinimizeDropsAnEditWithItsUndoing(t *testing.T) {
	got, err := minimize([]int{0, 1, 2, 3}, func(s []int) (bool, error) {
		return slices.Contains(s, 0) && slices.Contains(s, 2) && slices.Contains(s, 1) == slices.Contains(s, 3), nil
	})
	testkit.Must(t, err)
	if !slices.Equal(got, []int{0, 2}) {
		t.Errorf("got %v, want [0 2]", got)
	}
}

func TestMinimizeIsLinearWhenAllIsNeeded(t *testing.T) {
	for _, c := range []struct{ items, needed, most int }{{160, 160, 330}, {1000, 1000, 2050}, {160, 80, 480}, {1000, 1, 22}} {
		tests := 0
		got, err := minimize(rand.New(rand.NewPCG(5, 6)).Perm(c.items), func(s []int) (bool, error) {
			tests++
			return len(slices.DeleteFunc(slices.Clone(s), func(n int) bool { return n >= c.needed })) == c.needed, nil
		})
		testkit.Must(t, err)
		if len(got) != c.needed || tests > c.most {
			t.Errorf("%+v: found %d in %d tests", c, len(got), tests)
		}
	}
}
