package vulkan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBlockNeverOverlapsAndCoalesces(t *testing.T) {
	const size = 1 << 16
	random := rand.New(rand.NewPCG(1, 2))
	b := &block{size: size, free: []span{{0, size}}}
	var live []span
	for range 5000 {
		alignment := 1 << random.IntN(9)
		if s, ok := b.take(1+random.IntN(2000), alignment); ok {
			overlaps := slices.ContainsFunc(live, func(o span) bool { return s.offset < o.offset+o.size && o.offset < s.offset+s.size })
			if overlaps || s.offset%alignment != 0 || s.offset+s.size > size {
				t.Fatalf("took %v at alignment %d beside %v", s, alignment, live)
			}
			live = append(live, s)
		}
		if i := random.IntN(len(live) + 40); i < len(live) {
			b.give(live[i])
			live = slices.Delete(live, i, i+1)
		}
	}
	for _, s := range live {
		b.give(s)
	}
	if !slices.Equal(b.free, []span{{0, size}}) {
		t.Errorf("an empty block is split into %v", b.free)
	}
}
