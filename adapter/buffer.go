package adapter

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Buffer names one image of a frame. Pixels are little-endian and tightly
// packed, top row first.
type Buffer uint8

// The buffers.
const (
	// Color is 8-bit sRGB RGBA with straight alpha.
	Color Buffer = iota
	// HDR is half-float RGBA: linear, before the tone curve, premultiplied.
	HDR
	// Depth is float32 metres along the view axis; 0 where there is no surface.
	Depth
	// Normal is half-float x, y, z and an unused channel: unit length in view
	// space (x right, y up, z towards the camera); 0 where there is no surface.
	Normal
	// Motion is float32 x, y: pixels from the current to the previous frame,
	// x right, y down, free of jitter.
	Motion
	// ID is the uint32 object id; 0 where there is no object.
	ID

	// BufferCount is one more than the last Buffer.
	BufferCount
)

var buffers = [BufferCount]struct {
	name  string
	bytes int
}{{"color", 4}, {"hdr", 8}, {"depth", 4}, {"normal", 8}, {"motion", 8}, {"id", 4}}

func (b Buffer) String() string { return buffers[b].name }

// PixelBytes returns the size of one pixel.
func (b Buffer) PixelBytes() int { return buffers[b].bytes }

// BufferSet is a set of buffers: bit n stands for Buffer n.
type BufferSet uint32

// Buffers returns the set of its arguments.
func Buffers(list ...Buffer) BufferSet {
	var s BufferSet
	for _, b := range list {
		s |= 1 << b
	}
	return s
}

// ParseBuffers reads a list of names, such as "color,id", or "none".
func ParseBuffers(text string) (BufferSet, error) {
	if text == "none" {
		return 0, nil
	}
	all := Buffers(Color, HDR, Depth, Normal, Motion, ID)
	known := slices.Collect(all.All())
	var s BufferSet
	for name := range strings.SplitSeq(text, ",") {
		i := slices.IndexFunc(known, func(b Buffer) bool { return b.String() == strings.TrimSpace(name) })
		if i < 0 {
			return 0, fmt.Errorf("unknown buffer %q; want any of %s", name, all)
		}
		s |= Buffers(known[i])
	}
	return s, nil
}

// Has reports whether b is in the set.
func (s BufferSet) Has(b Buffer) bool { return s&(1<<b) != 0 }

// All yields the buffers in order.
func (s BufferSet) All() iter.Seq[Buffer] {
	return func(yield func(Buffer) bool) {
		for b := range BufferCount {
			if s.Has(b) && !yield(b) {
				return
			}
		}
	}
}

// String returns the form that ParseBuffers reads.
func (s BufferSet) String() string {
	if s == 0 {
		return "none"
	}
	var names []string
	for b := range s.All() {
		names = append(names, b.String())
	}
	return strings.Join(names, ",")
}
