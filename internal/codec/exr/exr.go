// Package exr writes and reads OpenEXR images that are flat, with every channel
// at full resolution. It reads files of several parts, and every compression
// but HTJ2K.
package exr

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"rendercap/internal/codec/half"
)

var le = binary.LittleEndian

// Magic begins every OpenEXR file.
const Magic = "\x76\x2f\x31\x01"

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
	b44
	b44a
	dwaa
	dwab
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
	return [...]int{uncompressed: 1, rle: 1, zips: 1, zip: 16, piz: 32, pxr24: 16, b44: 32, b44a: 32, dwaa: 32, dwab: 256}[c]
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

// Image is a window of a file. Pixels that the file does not store are zero.
type Image struct {
	Width, Height int
	Compression   string // of the first part read, such as ZIP or DWAA
	// Window is what Planes hold. All three are in the file's pixel coordinates.
	Window, DataWindow, DisplayWindow image.Rectangle
	Planes                            []Plane // in the file's order: by part, then by name
}

// Plane is one channel of an Image.
type Plane struct {
	Name string
	Type Type
	Data []byte // Width*Height little-endian samples, top row first
}

// Plane returns the named channel, or nil if there is none.
func (m *Image) Plane(name string) *Plane {
	for i := range m.Planes {
		if m.Planes[i].Name == name {
			return &m.Planes[i]
		}
	}
	return nil
}

// Names lists the channels.
func (m *Image) Names() []string {
	names := make([]string, len(m.Planes))
	for i, p := range m.Planes {
		names[i] = p.Name
	}
	return names
}

// Float32s returns a copy of the samples. Only a Uint past 2^24 is rounded.
func (p *Plane) Float32s() []float32 {
	out := make([]float32, len(p.Data)/p.Type.Size())
	for i := range out {
		switch p.Type {
		case Half:
			out[i] = half.ToFloat32(le.Uint16(p.Data[2*i:]))
		case Float:
			out[i] = math.Float32frombits(le.Uint32(p.Data[4*i:]))
		case Uint:
			out[i] = float32(le.Uint32(p.Data[4*i:]))
		}
	}
	return out
}

// Uint32s returns a copy of the samples. Floats convert as in OpenEXR: toward
// zero, clamped to the range, with NaN as 0.
func (p *Plane) Uint32s() []uint32 {
	out := make([]uint32, len(p.Data)/p.Type.Size())
	if p.Type == Uint {
		for i := range out {
			out[i] = le.Uint32(p.Data[4*i:])
		}
		return out
	}
	for i, f := range p.Float32s() {
		if f > 0 {
			out[i] = uint32(min(float64(f), math.MaxUint32))
		}
	}
	return out
}
