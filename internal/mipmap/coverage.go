package mipmap

import (
	"math"
	"slices"
	"sort"
)

// This file finds the alpha at which a level shows as much as the first, after
// Castaño, "Computing Alpha Mipmaps" (2010), and moves it to the cutoff. Texels
// are worked out in integers, so that every machine gets the same ones.

const (
	// mostProbes bounds the points at which a level's coverage is measured. It is then right to about 0.3%.
	mostProbes = 1 << 14
	// A level of fewer texels is left out if it misses its coverage by more than mostMiss.
	fewestTexels, mostMiss = 16, 0.05
	// one is an 8-bit step of a filtered alpha.
	one = 1 << 16
	// The steps of the R2 sequence, as fractions of 2^32.
	r2X, r2Y = 3242174889, 2447445414
)

// keepCoverage mends the levels after the first, and returns those that are of use.
func (a Alpha) keepCoverage(levels []Level) []Level {
	cutoff := int(a.Least)*one - one/2
	want := coverage(a.probe(levels[0]), cutoff)
	if want == 0 || want == 1 {
		return levels
	}
	spans := spansOf(levels[0])
	for i := 1; i < len(levels); i++ {
		l := levels[i]
		spans = halveSpans(spans, levels[i-1].Width, levels[i-1].Height)
		means := slices.Clone(l.Pixels)
		edge, got := edgeFor(a.probe(l), want)
		if math.Abs(got-want) > 0.05*min(want, 1-want) {
			dither(l) // so many texels are equal that they pass all together, or not at all
			edge, got = edgeFor(a.probe(l), want)
		}
		if l.Width*l.Height < fewestTexels && (math.Abs(got-want) > mostMiss || got == 0) {
			return levels[:i]
		}
		// Alphas reach as far above the cutoff as below it. Otherwise a mix of two
		// levels would show what either shows, or only what both do.
		reach, spread := min(cutoff, 255*one-cutoff), 1
		for at := 3; at < len(l.Pixels); at += 4 {
			spread = max(spread, int(l.Pixels[at])*one-edge, edge-int(l.Pixels[at])*one)
		}
		var moved [256]byte
		for alpha := range moved {
			moved[alpha] = byte((cutoff + (alpha*one-edge)*reach/spread + one/2) / one)
		}
		for at := 3; at < len(l.Pixels); at += 4 {
			if l.Pixels[at] = moved[l.Pixels[at]]; spans[at/4].isRamp() {
				l.Pixels[at] = means[at]
			}
		}
	}
	return levels
}

// span is the least and the greatest alpha of the first level, under a texel of any.
type span struct{ low, high byte }

// isRamp reports whether the alphas are alike, and partly clear. Their mean then loses
// nothing, and mending it would move the cutoff's line far along the ramp.
func (s span) isRamp() bool { return s.low > 0 && s.high < 255 && s.high-s.low < 48 }

func spansOf(l Level) []span {
	spans := make([]span, l.Width*l.Height)
	for i := range spans {
		spans[i] = span{l.Pixels[4*i+3], l.Pixels[4*i+3]}
	}
	return spans
}

func halveSpans(spans []span, width, height int) []span {
	w, h := half(width), half(height)
	next := slices.Repeat([]span{{255, 0}}, w*h)
	for y := range height {
		row := next[min(y/2, h-1)*w:]
		for x, s := range spans[y*width:][:width] {
			to := &row[min(x/2, w-1)]
			*to = span{min(to.low, s.low), max(to.high, s.high)}
		}
	}
	return next
}

// coverage returns the share of sorted alphas that pass a cutoff.
func coverage(alphas []int, cutoff int) float64 {
	return 1 - float64(sort.SearchInts(alphas, cutoff))/float64(len(alphas))
}

// edgeFor returns the cutoff that brings sorted alphas nearest to a coverage, and
// what it covers. It lies half way between two of them.
func edgeFor(alphas []int, want float64) (edge int, got float64) {
	at := alphas[min(int((1-want)*float64(len(alphas))), len(alphas)-1)]
	first, after := sort.SearchInts(alphas, at), sort.SearchInts(alphas, at+1)
	below, above := at-one, at+one
	if first > 0 {
		below = alphas[first-1]
	}
	if after < len(alphas) {
		above = alphas[after]
	}
	more, less := coverage(alphas, at), coverage(alphas, at+1)
	if more-want < want-less {
		return (below + at + 1) / 2, more
	}
	return (at + above + 1) / 2, less
}

// probe returns the filtered alphas at points spread evenly over a level, sorted.
func (a Alpha) probe(l Level) []int {
	alphas := make([]int, min(mostProbes, 64*l.Width*l.Height))
	var u, v uint32
	for i := range alphas {
		u, v = u+r2X, v+r2Y
		x, y := int(uint64(u)*uint64(l.Width)>>24), int(uint64(v)*uint64(l.Height)>>24) // in 256ths of a texel
		if a.Nearest {
			x, y = x&^255, y&^255
		}
		row := func(y int) int {
			texels := l.Pixels[4*l.Width*(y%l.Height):]
			return int(texels[4*(x>>8)+3])*(256-x&255) + int(texels[4*((x>>8+1)%l.Width)+3])*(x&255)
		}
		alphas[i] = row(y>>8)*(256-y&255) + row(y>>8+1)*(y&255)
	}
	slices.Sort(alphas)
	return alphas
}

// dither lowers each alpha by up to a half, in an even pattern without a period.
func dither(l Level) {
	for i := range l.Width * l.Height {
		noise := (uint32(i%l.Width)*r2X + uint32(i/l.Width)*r2Y) >> 25
		l.Pixels[4*i+3] = byte((uint32(l.Pixels[4*i+3])*(256-noise) + 255) >> 8)
	}
}
