package exr

import "image"

// strip is one channel of the chunk being decompressed, whose rows lie between
// those of the other channels.
type strip struct {
	channel
	size    image.Point
	samples []byte // from the channel's first row on
	pitch   int    // bytes from one row to the next
}

// strips divides d.samples among the channels.
func (d *decoder) strips(size image.Point) []strip {
	strips, at := make([]strip, len(d.channels)), 0
	for i, c := range d.channels {
		strips[i] = strip{c, size, d.samples[at:], size.X * d.pixelBytes}
		at += size.X * c.kind.Size()
	}
	return strips
}

func (s *strip) bytes() int { return s.size.X * s.size.Y * s.kind.Size() }

func (s *strip) row(y int) []byte { return s.samples[y*s.pitch:][:s.size.X*s.kind.Size()] }

// fill copies in rows that lie end to end, and returns what follows them.
func (s *strip) fill(src []byte) []byte {
	for y := range s.size.Y {
		src = src[copy(s.row(y), src):]
	}
	return src
}

// fillByBytes is fill for samples stored as all their low bytes, then all the next, and so on.
func (s *strip) fillByBytes(src []byte) []byte {
	step := s.kind.Size()
	for b := range step {
		for y := range s.size.Y {
			row := s.row(y)
			for x, v := range src[:s.size.X] {
				row[x*step+b] = v
			}
			src = src[s.size.X:]
		}
	}
	return src
}
