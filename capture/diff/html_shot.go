package diff

import (
	"bytes"
	"math"

	"github.com/klauspost/compress/zlib"

	"rendercap/capture"
	"rendercap/capture/diff/internal/flip"
)

// shot is one frame's images as the page carries them: one zlib stream of
// planes, which page/pixels.js unpacks. They are not PNGs, because a browser
// rounds a PNG's colours by their alpha, and because B costs little beside A.
type shot struct {
	Planes []shotPlane `json:"planes"`
	// Error says why the images could not be read.
	Error string `json:"error,omitzero"`

	packed []byte
}

// shotPlane is one image of a shot. Each byte is stored less the same byte of
// the plane that Base names or, without one, of the pixel before.
type shotPlane struct {
	Name   string `json:"name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Depth is the bytes in a pixel.
	Depth int    `json:"depth"`
	Base  string `json:"base,omitzero"`
}

// area returns the pixels in the largest plane.
func (s *shot) area() int {
	most := 0
	for _, p := range s.Planes {
		most = max(most, p.Width*p.Height)
	}
	return most
}

func (r *Report) takeShot(frame int, withFLIP bool) *shot {
	a, b, err := r.images(frame)
	if err != nil {
		return &shot{Error: err.Error()}
	}
	s := new(shot)
	s.addPair("colorA", "colorB", a.color, b.color)
	s.addPair("idA", "idB", a.id, b.id)
	if withFLIP && equalExtent(a.color, b.color) {
		s.add("flip", flipImage(a.color, b.color), 1)
	}
	if len(s.Planes) == 0 {
		return s
	}
	var out bytes.Buffer
	z := zlib.NewWriter(&out)
	_, _ = z.Write(s.packed) // a Buffer takes all
	_ = z.Close()
	s.packed = out.Bytes()
	return s
}

func (s *shot) addPair(nameA, nameB string, a, b *capture.Image) {
	s.add(nameA, a, 4)
	if !equalExtent(a, b) {
		s.add(nameB, b, 4)
		return
	}
	s.Planes = append(s.Planes, shotPlane{nameB, b.Width, b.Height, 4, nameA})
	s.appendResidual(b.Pixels, a.Pixels)
}

func (s *shot) add(name string, m *capture.Image, depth int) {
	if m == nil {
		return
	}
	s.Planes = append(s.Planes, shotPlane{Name: name, Width: m.Width, Height: m.Height, Depth: depth})
	s.packed = append(s.packed, m.Pixels[:depth]...)
	s.appendResidual(m.Pixels[depth:], m.Pixels)
}

func (s *shot) appendResidual(pixels, base []byte) {
	s.packed = append(s.packed, pixels...)
	tail := s.packed[len(s.packed)-len(pixels):]
	for i := range tail {
		tail[i] -= base[i]
	}
}

func equalExtent(a, b *capture.Image) bool {
	return a != nil && b != nil && a.Width == b.Width && a.Height == b.Height
}

// flipImage returns the FLIP error in steps of 1/255.
func flipImage(a, b *capture.Image) *capture.Image {
	errs := flip.Compare(a.Width, a.Height, a.Pixels, b.Pixels).Errors
	m := &capture.Image{Width: a.Width, Height: a.Height, Pixels: make([]byte, len(errs))}
	for i, e := range errs {
		m.Pixels[i] = byte(math.Round(float64(min(e, 1)) * 255))
	}
	return m
}
