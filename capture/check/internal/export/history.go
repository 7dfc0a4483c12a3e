package export

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// misplacement is where history would hold a pixel's match if it were wrong: at
// the pixel's motion times scale, plus shift in pixels.
type misplacement struct {
	name  string
	scale float64
	shift mgl64.Vec2
	// there counts pixels that match only there, and here those that match only in place.
	there, here int
	// astray counts those that do not match in place, whether or not they do there.
	astray int
	// rows and columns are those that the pixels of there lie in. far is true if
	// one of them has no match within the pixel by which aliasing moves an edge.
	rows, columns map[int]bool
	far           bool
}

// aliased reports whether the votes may all be of an upright or level edge, or of
// the two of one box. Such an edge is rounded the same way along its whole length.
func (m *misplacement) aliased() bool { return !m.far && min(len(m.rows), len(m.columns)) <= 2 }

// pair is a buffer and its history.
type pair struct {
	name         string
	now, history *Image
	// offset, in pixels, takes a sample to the same point in the history.
	offset mgl64.Vec2
	// A pixel has detail if the values round it span more than floor plus 5%.
	floor float32
}

// Alignment asks whether each history buffer matches the present better in
// place than where a missing or backward reprojection would leave it. Pixels
// with detail vote. Aliasing and changes of light favour neither place, so only
// a landslide is a fault.
func (f *Frame) Alignment() (found Finding) {
	unjitter := mgl64.Vec2{-f.JitterX, -f.JitterY}
	rejitter := unjitter.Add(mgl64.Vec2{f.PreviousJitterX, f.PreviousJitterY})
	for _, p := range []pair{
		{"history_color", f.Color, f.HistoryColor, unjitter, 0.02},
		{"history_depth", f.Depth, f.HistoryDepth, rejitter, 0},
		{"history_normals", f.Normals, f.HistoryNormals, rejitter, 0.3},
	} {
		for _, m := range f.vote(p) {
			// After a long camera move few depths match anywhere, and those by chance.
			if m.there >= minVotes && m.there > 3*m.here && 4*m.there > m.astray && !m.aliased() {
				return Finding{Fault: fmt.Sprintf("%s %s: %d pixels say so, and %d say not", p.name, m.name, m.there, m.here)}
			}
			found.Sound = found.Sound || m.here >= minVotes && m.here > m.there
		}
	}
	return found
}

func (f *Frame) vote(p pair) []misplacement {
	places := []misplacement{{name: "is not reprojected", scale: 1}, {name: "is reprojected the wrong way", scale: 2}}
	if f.allStill() {
		for _, shift := range []mgl64.Vec2{{2, 0}, {-2, 0}, {0, 2}, {0, -2}} {
			places = append(places, misplacement{name: "is shifted", shift: shift})
		}
	}
	for i := range places {
		places[i].rows, places[i].columns = map[int]bool{}, map[int]bool{}
	}
	inside := func(at mgl64.Vec2) bool {
		return at[0] >= 0 && at[1] >= 0 && at[0] <= float64(f.width-1) && at[1] <= float64(f.height-1)
	}
	for y := range f.height {
		for x := range f.width {
			at, motion := mgl64.Vec2{float64(x), float64(y)}, f.motionAt(x, y)
			if !f.allStill() && motion.LenSqr() < 0.25 || !inside(at.Add(motion)) {
				continue
			}
			detail := p.detail(x, y)
			if detail == 0 {
				continue
			}
			here := p.miss(x, y, at) / detail
			for i := range places {
				m := &places[i]
				move := motion.Mul(m.scale).Add(m.shift)
				to := at.Add(move)
				// Other motion there means another surface, which may have hidden this one.
				if move.LenSqr() < 0.25 || !inside(to) || f.motionAt(int(to[0]+0.5), int(to[1]+0.5)).Sub(motion).Len() > 0.25+0.25*motion.Len() {
					continue
				}
				there := p.miss(x, y, to) / detail
				if there < 0.1 && here > 0.2 {
					m.there++
					m.rows[y], m.columns[x] = true, true
					m.far = m.far || p.missAround(x, y, at) > 0.2*detail
				}
				m.astray += count(here > 0.2)
				m.here += count(here < 0.1 && there > 0.2)
			}
		}
	}
	return places
}

// detail is the widest span of a channel round a pixel, or 0 if that is slight.
func (p *pair) detail(x, y int) (widest float32) {
	own, left, right, up, down := p.now.At(x, y), p.now.At(x-1, y), p.now.At(x+1, y), p.now.At(x, y-1), p.now.At(x, y+1)
	for c := range own {
		lo, hi := min(own[c], left[c], right[c], up[c], down[c]), max(own[c], left[c], right[c], up[c], down[c])
		if hi-lo > p.floor+0.05*max(hi, -lo) {
			widest = max(widest, hi-lo)
		}
	}
	return widest
}

// miss is how far a pixel lies outside the range of the history's four round at.
func (p *pair) miss(x, y int, at mgl64.Vec2) (worst float32) {
	at = at.Add(p.offset)
	hx, hy := int(math.Floor(at[0])), int(math.Floor(at[1]))
	a, b, c, d := p.history.At(hx, hy), p.history.At(hx+1, hy), p.history.At(hx, hy+1), p.history.At(hx+1, hy+1)
	for i, v := range p.now.At(x, y) {
		worst = max(worst, min(a[i], b[i], c[i], d[i])-v, v-max(a[i], b[i], c[i], d[i]))
	}
	return worst
}

// missAround is the least miss a pixel away from at.
func (p *pair) missAround(x, y int, at mgl64.Vec2) float32 {
	miss := func(dx, dy float64) float32 { return p.miss(x, y, at.Add(mgl64.Vec2{dx, dy})) }
	return min(miss(1, 0), miss(-1, 0), miss(0, 1), miss(0, -1))
}
