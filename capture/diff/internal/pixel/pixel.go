// Package pixel measures how two images differ, and in which objects.
package pixel

import (
	"cmp"
	"image"
	"math"
	"sync"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// Limit says how far images may differ. The zero value is exact.
type Limit struct {
	// Color is the threshold of a colour channel, in 8-bit steps.
	Color int
	// Float is the threshold of a float channel, relative to the larger value
	// or to 1. Ratio is the share of the pixels that may lie beyond a threshold.
	Float, Ratio float64
}

// Input is two images of one buffer and size.
type Input struct {
	Buffer adapter.Buffer
	A, B   *capture.Image
	// IDsA and IDsB are each side's id buffer. One that is nil, or of another size, shows no objects.
	IDsA, IDsB *capture.Image
	Limit      Limit
	// Objects replaces Limit where either side shows an object, and its Ratio is
	// a share of those pixels. Where two meet, a pixel goes to the looser.
	Objects map[scene.ObjectID]Limit
	// Local keeps Limit's Ratio from excusing a [Fault].
	Local bool
	// Reach is how far an object's colour may lie from its ids along either axis, in pixels.
	Reach int
}

// Stats is the difference of two images. All its numbers are finite.
//
// Two NaNs are equal, as are two zeros and two infinities of one sign. Any
// other change to or from such a value, and any change of id, is beyond every
// threshold and counts as a difference of 1.
type Stats struct {
	// Changed counts the pixels that differ at all, and Beyond those past their threshold.
	Changed, Beyond int
	// Mean and Max are of the absolute difference of a channel, alpha included.
	// Colour is in units of full scale. PSNR is in decibels, against full scale
	// or a larger float in either image; it is 0 for ids and for equal images.
	Mean, Max, PSNR float64
	// Within reports whether every Ratio is kept, and there is no fault.
	Within bool
	// Faults has the worst first. They are looked for only if every Ratio is kept.
	Faults []Fault
	// Pairs is sorted by A, then B.
	Pairs []Pair
	// Edges is nil unless the input has a Reach and both id buffers.
	Edges *Edges
}

// Pair counts the changed pixels where one side shows object A and the other B.
type Pair struct {
	A, B            scene.ObjectID
	Changed, Beyond int
	Bounds          image.Rectangle
}

func byIDs(p, q Pair) int { return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B)) }

// span is how many pixels are passed over at once if their bytes are equal. [Edges] keeps one in a word.
const span = 64

// bandRows is the height of a goroutine's share. It is fixed, so that the sums
// round alike on every machine.
const bandRows = 128

// Compare measures the difference.
func Compare(in Input) Stats {
	width, height := in.A.Width, in.A.Height
	m, groups := newMeter(in), newGroups(in)
	if in.Local {
		groups.beyond = make([]bool, width*height)
	}
	var edges *Edges
	if in.Reach > 0 && groups.idsA != nil && groups.idsB != nil {
		edges = &Edges{reach: in.Reach, rows: make([]edgeRow, height)}
	}
	bands := make([]band, (height+bandRows-1)/bandRows)
	var wg sync.WaitGroup
	for i := range bands {
		bands[i] = band{newMeter(in), newGroups(in), edges}
		bands[i].groups.beyond = groups.beyond
		wg.Go(func() { bands[i].scan(width, i*bandRows, min(height, (i+1)*bandRows)) })
	}
	wg.Wait()
	for _, b := range bands {
		m.merge(b.meter)
		groups.merge(b.groups)
	}
	stats := groups.stats()
	if stats.Changed == 0 {
		return stats
	}
	stats.Edges = edges
	if in.Local && stats.Within && stats.Beyond > 0 {
		stats.Faults = faults(m, groups)
		stats.Within = stats.Faults == nil
	}
	samples := float64(width * height * m.channels)
	stats.Mean, stats.Max = m.sum/samples, m.largest
	if in.Buffer.Spec().Tolerance != adapter.ToleranceExact {
		stats.PSNR = 20*math.Log10(m.peak()) - 10*math.Log10(m.squares/samples)
	}
	return stats
}

// band measures some rows.
type band struct {
	meter  *meter
	groups *groups
	// edges may be nil. Bands share it.
	edges *Edges
}

func (b band) scan(width, top, bottom int) {
	for y := top; y < bottom; y++ {
		if b.edges != nil {
			b.edges.rows[y].trace(b.groups, y*width, width)
		}
		if b.meter.same(y*width, width) {
			continue
		}
		for left := 0; left < width; left += span {
			n := min(span, width-left)
			if b.meter.same(y*width+left, n) {
				continue
			}
			var excess [span]float64
			b.meter.measure(y*width+left, excess[:n])
			b.groups.add(left, y, excess[:n])
			if b.edges != nil {
				b.edges.rows[y].mark(left, width, excess[:n])
			}
		}
	}
}
