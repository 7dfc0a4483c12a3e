package enginenative

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"rendercap/adapter"
	"rendercap/internal/codec/exr"
)

// Exportable refuses a result, which has a Temporal, if a buffer has the wrong
// size or a value that is not finite. The consumer would accept such a colour,
// and report a false regime.
func Exportable(res *adapter.Result) error {
	p := res.Plan
	var last *pixelSource
	for m := range Images(res.Reference != nil) {
		s := m.source
		if s == last {
			continue
		}
		last = s
		pixels := s.pixels(res)
		if want := p.Width * p.Height * s.stride(); len(pixels) != want {
			return adapter.Environmentf("frame %d: the engine gave %d bytes of %s; %dx%d takes %d",
				p.Frame, len(pixels), s.name, p.Width, p.Height, want)
		}
		if at := s.firstNonFinite(pixels); at >= 0 {
			pixel := at / s.stride()
			return fmt.Errorf("frame %d cannot be exported: pixel (%d, %d) of its %s is not finite",
				p.Frame, pixel%p.Width, pixel/p.Width, s.name)
		}
	}
	return nil
}

// firstNonFinite returns the offset of a byte of the first infinity or NaN, or
// -1. Adding one to an exponent of all ones carries into the sign's place.
func (s *pixelSource) firstNonFinite(pixels []byte) int {
	var exponents, ones, signs uint64 = 0x7f800000_7f800000, 0x00800000_00800000, 0x80000000_80000000
	if s.sample == exr.Half { // a word is a pixel, whose fourth channel is not exported
		exponents, ones, signs = 0x7c00_7c00_7c00, 0x0400_0400_0400, 0x8000_8000_8000
	}
	carries := func(p []byte) uint64 { return (binary.LittleEndian.Uint64(p)&exponents + ones) & signs }
	rest := pixels
	for len(rest) >= 32 && carries(rest)|carries(rest[8:])|carries(rest[16:])|carries(rest[24:]) == 0 {
		rest = rest[32:]
	}
	var tail [32]byte
	copy(tail[:], rest)
	for at := 0; at < len(tail); at += 8 {
		if c := carries(tail[at:]); c != 0 {
			return len(pixels) - len(rest) + at + bits.TrailingZeros64(c)/8
		}
	}
	return -1
}
