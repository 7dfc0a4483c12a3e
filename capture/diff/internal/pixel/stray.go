package pixel

import (
	"image"
	"iter"
	"math"

	"rendercap/adapter"
)

// inspector judges the pixels beyond the general threshold by what lies around them.
type inspector struct {
	*meter
	groups    *groups
	frame     image.Rectangle
	threshold float64
}

// strays returns, in reading order, the pixels that no shift of an edge explains.
// Two drivers place an edge up to a pixel apart, so the value that one shows
// lies among those that the other shows nearby.
func (s *inspector) strays() (list []image.Point) {
	for i, beyond := range s.groups.beyond {
		if !beyond {
			continue
		}
		if p := image.Pt(i%s.frame.Dx(), i/s.frame.Dx()); !s.among(s.a, s.b, p) || !s.among(s.b, s.a, p) {
			list = append(list, p)
		}
	}
	return list
}

func (s *inspector) index(p image.Point) int { return p.Y*s.frame.Dx() + p.X }

// around yields a pixel and those that touch it.
func (s *inspector) around(p image.Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range 9 {
			if q := p.Add(image.Pt(i%3-1, i/3-1)); q.In(s.frame) && !yield(q) {
				return
			}
		}
	}
}

// among reports whether one image's pixel could be a mix of the other's around it.
func (s *inspector) among(one, other []byte, p image.Point) bool {
	if s.kind == adapter.ToleranceExact {
		for q := range s.around(p) {
			if ids(one).at(s.index(p)) == ids(other).at(s.index(q)) {
				return true
			}
		}
		return false
	}
	for axis := range s.axes() {
		v := s.value(one, p, axis)
		below, above := false, false
		for q := range s.around(p) {
			u := s.value(other, q, axis)
			near := s.near(u, v)
			below, above = below || near || u < v, above || near || u > v
		}
		if !below || !above {
			return false
		}
	}
	return true
}

// axes counts the measures of a pixel: its channels, and for colour three
// differences of them, without which magenta would lie between black and white.
func (s *inspector) axes() int {
	if s.kind == adapter.ToleranceColor {
		return s.channels + 3
	}
	return s.channels
}

func (s *inspector) value(pixels []byte, p image.Point, axis int) float64 {
	pixel, size := pixels[s.index(p)*s.stride:], s.stride/s.channels
	switch hue := axis - s.channels; {
	case s.kind != adapter.ToleranceColor:
		return sample(pixel[axis*size:], size)
	case hue >= 0:
		// Halved, since each of the two may be off by the threshold.
		return (float64(pixel[hue]) - float64(pixel[(hue+1)%3])) / 2
	}
	return float64(pixel[axis])
}

func (s *inspector) near(a, b float64) bool {
	d := math.Abs(a - b)
	if s.kind != adapter.ToleranceColor {
		d /= max(1, math.Abs(a), math.Abs(b))
	}
	return d <= s.threshold || equal(a, b)
}

// alike reports whether two pixels of one image are within the threshold.
func (s *inspector) alike(pixels []byte, p, q image.Point) bool {
	if s.kind == adapter.ToleranceExact {
		return ids(pixels).at(s.index(p)) == ids(pixels).at(s.index(q))
	}
	for c := range s.channels {
		if !s.near(s.value(pixels, p, c), s.value(pixels, q, c)) {
			return false
		}
	}
	return true
}

// flat reports whether the pixels around one are all like it.
func (s *inspector) flat(pixels []byte, p image.Point) bool {
	for q := range s.around(p) {
		if !s.alike(pixels, p, q) {
			return false
		}
	}
	return true
}

// sliver reports whether a stray may be a face seen edge-on, which one driver
// draws for its whole length and the other not at all. Such a face is one pixel
// wide, lies where two things meet, and has the hue of one of them.
func (s *inspector) sliver(p image.Point, stray map[image.Point]bool) bool {
	for _, across := range []image.Point{{1, 0}, {0, 1}} {
		before, after := p.Sub(across), p.Add(across)
		if !before.In(s.frame) || !after.In(s.frame) || stray[before] || stray[after] {
			continue
		}
		if along := image.Pt(across.Y, across.X); !stray[p.Sub(along)] && !stray[p.Add(along)] {
			continue
		}
		if !s.alike(s.a, before, after) && !s.alike(s.b, before, after) &&
			s.hueAmong(s.a, s.b, p, before, after) && s.hueAmong(s.b, s.a, p, before, after) {
			return true
		}
	}
	return false
}

// sameHue is the cosine of the widest angle between two colours of one hue, 16 degrees.
const sameHue = 0.96

// hueAmong reports whether one image's first pixel has the hue of any of the other's.
func (s *inspector) hueAmong(one, other []byte, pixels ...image.Point) bool {
	if s.kind != adapter.ToleranceColor && s.buffer != adapter.HDR || s.channels < 3 {
		return true
	}
	for _, q := range pixels {
		var uv, uu, vv float64
		for c := range 3 {
			// A little grey gives black a hue.
			u, v := s.value(one, pixels[0], c)+s.threshold, s.value(other, q, c)+s.threshold
			uv, uu, vv = uv+u*v, uu+u*u, vv+v*v
		}
		if uv >= sameHue*math.Sqrt(uu*vv) {
			return true
		}
	}
	return false
}
