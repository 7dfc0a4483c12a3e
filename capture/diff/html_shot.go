package diff

import (
	"bytes"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/flip"
)

// shot is one frame's images as the page carries them: zlib streams of planes,
// which page/pixels.js unpacks. They are not PNGs, because a browser rounds a
// PNG's colours by their alpha, and because B costs little beside A.
type shot struct {
	Streams []shotStream `json:"streams"`
	// LeftOut names the buffers that did not fit.
	LeftOut []string `json:"left_out"`
	// Error says why the images could not be read.
	Error string `json:"error,omitzero"`

	packed []byte
}

// shotStream describes the next Bytes of a shot's packed pixels.
type shotStream struct {
	Bytes int `json:"bytes"`
	// Step is the side of the square of pixels that a stored one stands for.
	Step   int         `json:"step"`
	Planes []shotPlane `json:"planes"`
}

// shotPlane is one image. It is stored as the first byte of every pixel, then the
// second, and so on; each less the same byte of the plane before or of the pixel before.
type shotPlane struct {
	Buffer string `json:"buffer"`
	// Kind names the built-in buffer that it is drawn like.
	Kind     string   `json:"kind"`
	Side     string   `json:"side"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Channels []string `json:"channels"`
	// Sample is byte, short, half, float or uint; all are little-endian.
	Sample    string `json:"sample"`
	FromPlane bool   `json:"from_plane,omitzero"`
}

func (s *shot) join(more *shot) {
	for _, stream := range more.Streams {
		s.Streams = append(s.Streams, stream)
		for _, p := range stream.Planes {
			s.LeftOut = slices.DeleteFunc(s.LeftOut, func(name string) bool { return name == p.Buffer })
		}
	}
	s.packed = append(s.packed, more.packed...)
}

// imagePair is a buffer of A and of B. Either may be nil.
type imagePair struct {
	name   string
	buffer adapter.Buffer
	sides  [2]*capture.Image
}

const flipName = "flip"

// area returns the pixels in the larger side.
func (p imagePair) area() (most int) {
	for _, m := range p.sides {
		if m != nil {
			most = max(most, m.Width*m.Height)
		}
	}
	return most
}

func (p imagePair) hasFLIP() bool {
	return p.buffer == adapter.Color && sameSize(p.sides[0], p.sides[1])
}

// flip returns the FLIP error in steps of 1/255, as side B.
func (p imagePair) flip() imagePair {
	a, b := p.sides[0], p.sides[1]
	errs := flip.Compare(a.Width, a.Height, a.Pixels, b.Pixels).Errors
	m := &capture.Image{Width: a.Width, Height: a.Height, Pixels: make([]byte, len(errs))}
	for i, e := range errs {
		m.Pixels[i] = byte(math.Round(float64(min(e, 1)) * 255))
	}
	return imagePair{name: flipName, sides: [2]*capture.Image{1: m}}
}

// plane describes a side, and returns its pixels. The pixels are nil if there is no such side.
func (p imagePair) plane(side int) (shotPlane, []byte) {
	m, spec := p.sides[side], p.buffer.Spec()
	if m == nil {
		return shotPlane{}, nil
	}
	samples := [...]string{adapter.SampleByte: "byte", adapter.SampleHalf: "half", adapter.SampleFloat: "float", adapter.SampleUint: "uint"}
	plane := shotPlane{p.name, spec.Name, "AB"[side : side+1], m.Width, m.Height, spec.Channels, samples[spec.Sample], false}
	switch {
	case p.name == flipName:
		plane.Kind, plane.Channels = flipName, []string{flipName}
	case m.Floats != nil:
		plane.Channels, plane.Sample = m.Floats, "float"
	case slices.ContainsFunc(p.sides[:], func(m *capture.Image) bool { return m != nil && m.Low != nil }):
		plane.Sample = "short"
		low, wide := m.Low, make([]byte, 0, 2*len(m.Pixels))
		if low == nil {
			low = m.Pixels // times 257
		}
		for i, high := range m.Pixels {
			wide = append(wide, low[i], high)
		}
		return plane, wide
	}
	return plane, m.Pixels
}

// pack makes a shot of one stream, which has one pixel of each square of a side of step.
func pack(pairs []imagePair, step int) *shot {
	if len(pairs) == 0 {
		return new(shot)
	}
	var out bytes.Buffer
	z, stream := zlib.NewWriter(&out), shotStream{Step: step}
	for _, p := range pairs {
		var planes [2]shotPlane
		var pixels [2][]byte
		for side := range planes {
			planes[side], pixels[side] = p.plane(side)
		}
		aligned := sameSize(p.sides[0], p.sides[1]) && len(pixels[0]) == len(pixels[1])
		planes[1].FromPlane = aligned
		var before []byte
		for side, plane := range planes {
			if len(pixels[side]) == 0 {
				continue
			}
			kept, depth := pixels[side], len(pixels[side])/(plane.Width*plane.Height)
			if step > 1 {
				other := kept
				if aligned {
					other = pixels[1-side]
				}
				kept = reduce(kept, other, plane.Width, depth, step)
			}
			if !plane.FromPlane {
				before = append(make([]byte, depth, depth+len(kept)), kept...)
			}
			_, _ = z.Write(residual(kept, before, depth)) // a Buffer takes all
			before, stream.Planes = kept, append(stream.Planes, plane)
		}
	}
	_ = z.Close()
	stream.Bytes = out.Len()
	return &shot{Streams: []shotStream{stream}, packed: out.Bytes()}
}

// residual subtracts base from pixels of depth bytes each, and groups the bytes by their place in a pixel.
func residual(pixels, base []byte, depth int) []byte {
	out, n := make([]byte, len(pixels)), len(pixels)/depth
	for k := range depth {
		row := out[k*n:][:n]
		for i := range row {
			row[i] = pixels[i*depth+k] - base[i*depth+k]
		}
	}
	return out
}

// reduce keeps one pixel of each square: the first that is not as in other, so that no change is lost.
func reduce(pixels, other []byte, width, depth, step int) (kept []byte) {
	height := len(pixels) / depth / width
	for top := 0; top < height; top += step {
		for left := 0; left < width; left += step {
			pick := (top*width + left) * depth
			for i := range step * step {
				x, y := min(left+i%step, width-1), min(top+i/step, height-1)
				if at := (y*width + x) * depth; !bytes.Equal(pixels[at:][:depth], other[at:][:depth]) {
					pick = at
					break
				}
			}
			kept = append(kept, pixels[pick:][:depth]...)
		}
	}
	return kept
}
