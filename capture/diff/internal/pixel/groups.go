package pixel

import (
	"cmp"
	"encoding/binary"
	"image"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// groups sorts changed pixels by the objects that they show, and applies the limits.
type groups struct {
	in         Input
	idsA, idsB ids
	byIDs      map[[2]scene.ObjectID]*group
	// last spares the map a look-up for each pixel.
	last *group
	// beyond, unless nil, marks the pixels past the general threshold. Bands share it.
	beyond []bool
}

type group struct {
	Pair
	// owner is the object whose limit applies; 0 for the general limit.
	owner     scene.ObjectID
	threshold float64
}

// ids is the pixels of an id buffer; nil shows no objects.
type ids []byte

func (p ids) at(pixel int) scene.ObjectID {
	if p == nil {
		return 0
	}
	return scene.ObjectID(binary.LittleEndian.Uint32(p[4*pixel:]))
}

func newGroups(in Input) *groups {
	fitting := func(m *capture.Image) ids {
		if m == nil || m.Width != in.A.Width || m.Height != in.A.Height {
			return nil
		}
		return m.Pixels
	}
	return &groups{in: in, idsA: fitting(in.IDsA), idsB: fitting(in.IDsB), byIDs: map[[2]scene.ObjectID]*group{}}
}

// add counts the pixels from (left, y) onwards whose excess is not zero.
func (g *groups) add(left, y int, excess []float64) {
	first := y*g.in.A.Width + left
	for i := 0; i < len(excess); {
		if excess[i] == 0 {
			i++
			continue
		}
		a, b := g.idsA.at(first+i), g.idsB.at(first+i)
		to, start, end := g.find(a, b), i, i
		changed, beyond := 0, 0
		for ; i < len(excess) && g.idsA.at(first+i) == a && g.idsB.at(first+i) == b; i++ {
			if excess[i] != 0 {
				changed, end = changed+1, i+1
			}
			if excess[i] > to.threshold {
				beyond++
				if g.beyond != nil {
					g.beyond[first+i] = to.owner == 0
				}
			}
		}
		to.grow(changed, beyond, image.Rect(left+start, y, left+end, y+1))
	}
}

func (g *groups) merge(other *groups) {
	for _, from := range other.byIDs {
		g.find(from.A, from.B).grow(from.Changed, from.Beyond, from.Bounds)
	}
}

func (g *group) grow(changed, beyond int, bounds image.Rectangle) {
	g.Changed += changed
	g.Beyond += beyond
	g.Bounds = g.Bounds.Union(bounds)
}

func (g *groups) find(a, b scene.ObjectID) *group {
	if g.last != nil && g.last.A == a && g.last.B == b {
		return g.last
	}
	key := [2]scene.ObjectID{a, b}
	if g.last = g.byIDs[key]; g.last == nil {
		owner := g.owner(a, b)
		g.last = &group{Pair: Pair{A: a, B: b}, owner: owner, threshold: g.threshold(g.limit(owner))}
		g.byIDs[key] = g.last
	}
	return g.last
}

// owner returns the object whose limit applies where the sides show a and b, or 0.
func (g *groups) owner(a, b scene.ObjectID) scene.ObjectID {
	limitA, hasA := g.in.Objects[a]
	limitB, hasB := g.in.Objects[b]
	switch {
	case hasA && hasB:
		if cmp.Or(cmp.Compare(g.threshold(limitA), g.threshold(limitB)), cmp.Compare(limitA.Ratio, limitB.Ratio), cmp.Compare(a, b)) > 0 {
			return a
		}
		return b
	case hasA:
		return a
	case hasB:
		return b
	}
	return 0
}

func (g *groups) limit(owner scene.ObjectID) Limit {
	if owner == 0 {
		return g.in.Limit
	}
	return g.in.Objects[owner]
}

func (g *groups) threshold(l Limit) float64 {
	if g.in.Buffer.Spec().Tolerance == adapter.ToleranceColor {
		return float64(max(l.Color, 0))
	}
	// No two finite values are further apart than 2, and an infinite excess must stay beyond.
	return min(max(l.Float, 0), 2)
}

// areas counts, for each object, the pixels that show it on either side; for 0, all.
func (g *groups) areas() map[scene.ObjectID]int {
	total := g.in.A.Width * g.in.A.Height
	areas := map[scene.ObjectID]int{}
	for i := 0; i < total && (len(g.in.Objects) > 0 || g.in.Local); {
		a, b, start := g.idsA.at(i), g.idsB.at(i), i
		for i < total && g.idsA.at(i) == a && g.idsB.at(i) == b {
			i++
		}
		areas[a] += i - start
		if b != a {
			areas[b] += i - start
		}
	}
	areas[0] = total
	return areas
}

func (g *groups) stats() Stats {
	stats := Stats{Within: true}
	beyond := map[scene.ObjectID]int{}
	for _, group := range g.byIDs {
		stats.Pairs = append(stats.Pairs, group.Pair)
		stats.Changed += group.Changed
		stats.Beyond += group.Beyond
		beyond[group.owner] += group.Beyond
	}
	slices.SortFunc(stats.Pairs, byIDs)
	if stats.Beyond == 0 {
		return stats
	}
	areas := g.areas()
	for owner, n := range beyond {
		if float64(n)/float64(areas[owner]) > g.limit(owner).Ratio {
			stats.Within = false
		}
	}
	return stats
}
