package diff

import (
	"bytes"
	"cmp"
	"math"
	"slices"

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
	v, err := r.viewer()
	if err != nil {
		return &shot{Error: err.Error()}
	}
	defer v.close()
	a, b := v.images(frame)
	s := new(shot)
	s.addPair("colorA", "colorB", a.color, b.color)
	s.addPair("idA", "idB", a.id, b.id)
	if withFLIP && sameSize(a.color, b.color) {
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
	if !sameSize(a, b) {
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

// flipImage returns the FLIP error in steps of 1/255.
func flipImage(a, b *capture.Image) *capture.Image {
	errs := flip.Compare(a.Width, a.Height, a.Pixels, b.Pixels).Errors
	m := &capture.Image{Width: a.Width, Height: a.Height, Pixels: make([]byte, len(errs))}
	for i, e := range errs {
		m.Pixels[i] = byte(math.Round(float64(min(e, 1)) * 255))
	}
	return m
}

// imageBudget bounds a page's images: their size in it, and the time to make them.
type imageBudget struct {
	// bytes is of packed pixels, which base64 makes a third larger.
	bytes int
	// frames and pixels count what is read; flipPixels what gets a FLIP map too.
	frames, pixels, flipPixels int
}

var defaultImageBudget = imageBudget{bytes: 24 << 20, frames: 250, pixels: 64 << 20, flipPixels: 8 << 20}

// takeShots reads frames until the budget is spent, which the last may overrun.
// The cases take turns, those that differ first. The result is by case and frame number.
func takeShots(cases []Case, budget imageBudget) []map[int]*shot {
	type want struct {
		turn, index int
		frame       *Frame
	}
	var wants []want
	shots := make([]map[int]*shot, len(cases))
	for i, c := range cases {
		shots[i] = map[int]*shot{}
		if c.Report == nil {
			continue
		}
		for rank, at := range c.Report.framesByInterest() {
			turn := 2 * rank
			if c.Report.Verdict != Different {
				turn++
			}
			wants = append(wants, want{turn, i, &c.Report.Frames[at]})
		}
	}
	slices.SortStableFunc(wants, func(a, b want) int { return cmp.Compare(a.turn, b.turn) })

	for _, w := range wants {
		if budget.bytes <= 0 || budget.frames <= 0 || budget.pixels <= 0 {
			break
		}
		r := cases[w.index].Report
		withFLIP := r.FLIP != nil && budget.flipPixels > 0
		s := r.takeShot(w.frame.Frame, withFLIP)
		shots[w.index][w.frame.Frame] = s
		budget.bytes -= len(s.packed)
		budget.frames--
		budget.pixels -= s.area()
		if withFLIP {
			budget.flipPixels -= s.area()
		}
	}
	return shots
}

// framesByInterest orders the indices of Frames: the first divergent frame, the
// worst, the two ends, then midpoints, so that any prefix is spread evenly.
func (r *Report) framesByInterest() []int {
	n := len(r.Frames)
	if n == 0 {
		return nil
	}
	order, taken := make([]int, 0, n), make([]bool, n)
	take := func(i int) {
		if !taken[i] {
			order, taken[i] = append(order, i), true
		}
	}
	worst := 0
	for i, f := range r.Frames {
		if r.FirstDivergentFrame != nil && f.Frame == *r.FirstDivergentFrame {
			take(i)
		}
		if f.mostChanged() > r.Frames[worst].mostChanged() {
			worst = i
		}
	}
	take(worst)
	take(n - 1)
	take(0)
	for parts := 2; len(order) < n; parts *= 2 {
		for k := 1; k < parts; k += 2 {
			take(k * (n - 1) / parts)
		}
	}
	return order
}

// mostChanged returns the changed pixels of the buffer that has the most.
func (f Frame) mostChanged() int {
	most := 0
	for _, b := range f.Buffers {
		most = max(most, b.Changed)
	}
	return most
}
