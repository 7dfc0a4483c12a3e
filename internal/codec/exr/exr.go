// Package exr writes and reads OpenEXR images: one part, flat, with every
// channel at full resolution.
package exr

import (
	"encoding/binary"
	"fmt"
)

var le = binary.LittleEndian

const magic = "\x76\x2f\x31\x01"

// Type is how a channel stores a sample. The values are those of the format.
type Type uint32

// The sample types.
const (
	Uint  Type = iota // 32-bit unsigned integer
	Half              // 16-bit float
	Float             // 32-bit float
)

// Size returns the bytes in one sample.
func (t Type) Size() int {
	if t == Half {
		return 2
	}
	return 4
}

func (t Type) String() string {
	if t > Float {
		return fmt.Sprintf("type %d", uint32(t))
	}
	return [...]string{"uint", "half", "float"}[t]
}

type compression uint8

const (
	uncompressed compression = iota
	rle
	zips
	zip
	piz
	pxr24
)

func (c compression) String() string {
	names := [...]string{"none", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB", "HTJ2K256", "HTJ2K32"}
	if int(c) >= len(names) {
		return fmt.Sprintf("number %d", uint8(c))
	}
	return names[c]
}

// lines returns the scanlines in one chunk.
func (c compression) lines() int {
	return [...]int{uncompressed: 1, rle: 1, zips: 1, zip: 16, piz: 32, pxr24: 16}[c]
}

// unpredict undoes what RLE and ZIP do before they compress: the even bytes
// are put before the odd ones, and each is replaced by its difference from the
// one before, plus 128. It overwrites src.
func unpredict(dst, src []byte) {
	for i := 1; i < len(src); i++ {
		src[i] += src[i-1] - 128
	}
	even, odd := src[:len(src)/2], src[len(src)/2:] // samples are of even size
	for i := range even {
		dst[2*i], dst[2*i+1] = even[i], odd[i]
	}
}

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
