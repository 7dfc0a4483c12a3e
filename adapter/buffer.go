package adapter

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"rendercap/internal/codec/half"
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
	// Albedo is half-float linear base colour, and an unused channel; 0 where there is no surface.
	Albedo
	// Position is float32 x, y, z in world space, in metres, and an unused channel; 0 where there is no surface.
	Position

	// BufferCount is one more than the last Buffer.
	BufferCount
)

var buffers = [BufferCount]BufferSpec{
	Color:    {"color", []string{"R", "G", "B", "A"}, SampleByte, FilePNG, ToleranceColor},
	HDR:      {"hdr", []string{"R", "G", "B", "A"}, SampleHalf, FileEXR, ToleranceFloat},
	Depth:    {"depth", []string{"Z"}, SampleFloat, FileEXR, ToleranceFloat},
	Normal:   {"normal", []string{"R", "G", "B"}, SampleHalf, FileEXR, ToleranceFloat},
	Motion:   {"motion", []string{"R", "G"}, SampleFloat, FileEXR, ToleranceFloat},
	ID:       {"id", []string{"id"}, SampleUint, FileEXR, ToleranceExact},
	Albedo:   {"albedo", []string{"R", "G", "B"}, SampleHalf, FileEXR, ToleranceFloat},
	Position: {"position", []string{"R", "G", "B"}, SampleFloat, FileEXR, ToleranceFloat},
}

// BufferSpec is a row of the table of buffers.
type BufferSpec struct {
	// Name stands in flags, records, file names and the live protocol.
	Name string
	// Channels names those that the buffer's file holds, in pixel order.
	Channels  []string
	Sample    Sample
	File      FileFormat
	Tolerance Tolerance
}

// Sample is the type of one channel of a pixel.
type Sample uint8

// The types of sample.
const (
	SampleByte  Sample = iota // 0 to 255 for 0 to 1
	SampleHalf                // float16
	SampleFloat               // float32
	SampleUint                // uint32
)

// Bytes returns the size of a sample.
func (s Sample) Bytes() int { return [...]int{1, 2, 4, 4}[s] }

// Value returns the sample with which data begins. A byte's is from 0 to 255.
func (s Sample) Value(data []byte) float64 {
	switch s {
	case SampleByte:
		return float64(data[0])
	case SampleHalf:
		return float64(half.ToFloat32(binary.LittleEndian.Uint16(data)))
	case SampleFloat:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	return float64(binary.LittleEndian.Uint32(data))
}

// FileFormat is the extension of a buffer's file, without the dot.
type FileFormat string

// The file formats. PNG holds four bytes to a pixel, and EXR any other samples.
const (
	FilePNG FileFormat = "png"
	FileEXR FileFormat = "exr"
)

// Tolerance says which of a comparison's thresholds a buffer is held to.
type Tolerance uint8

// The kinds of tolerance.
const (
	ToleranceColor Tolerance = iota // in 8-bit steps
	ToleranceFloat                  // relative to the larger value, or to 1
	ToleranceExact                  // a pixel is equal or not
)

// Spec returns the buffer's row. Its Channels must not be changed.
func (b Buffer) Spec() BufferSpec { return buffers[b] }

func (b Buffer) String() string { return buffers[b].Name }

// PixelSamples returns the samples in one pixel of a [Frame]. Three channels
// have an unused fourth, since devices do not draw to targets of three.
func (b Buffer) PixelSamples() int {
	if n := len(buffers[b].Channels); n != 3 {
		return n
	}
	return 4
}

// PixelBytes returns the size of one pixel of a [Frame].
func (b Buffer) PixelBytes() int { return b.PixelSamples() * buffers[b].Sample.Bytes() }

// BufferNamed returns the buffer of a name, and whether there is one.
func BufferNamed(name string) (Buffer, bool) {
	i := slices.Index(AllBuffers.Names(), name)
	return Buffer(max(i, 0)), i >= 0
}

// BufferSet is a set of buffers: bit n stands for Buffer n.
type BufferSet uint32

// AllBuffers is the set of every buffer.
const AllBuffers BufferSet = 1<<BufferCount - 1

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
	var s BufferSet
	for name := range strings.SplitSeq(text, ",") {
		b, ok := BufferNamed(strings.TrimSpace(name))
		if !ok {
			return 0, fmt.Errorf("unknown buffer %q; want any of %s", name, AllBuffers)
		}
		s |= Buffers(b)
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

// Names returns the buffers' names in order.
func (s BufferSet) Names() (names []string) {
	for b := range s.All() {
		names = append(names, b.String())
	}
	return names
}

// String returns the form that ParseBuffers reads.
func (s BufferSet) String() string { return cmp.Or(strings.Join(s.Names(), ","), "none") }
