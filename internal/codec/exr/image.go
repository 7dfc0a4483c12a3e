package exr

import (
	"image"
	"math"

	"rendercap/internal/codec/half"
)

// Image is a window of a file. Pixels that the file does not store are zero.
type Image struct {
	Width, Height int
	// Window is what Planes hold. All three are in the file's pixel coordinates.
	Window, DataWindow, DisplayWindow image.Rectangle
	Planes                            []Plane // in the file's order, which is by name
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
