package pixel

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/codec/half"
)

// meter reads the samples of two images and sums their differences.
type meter struct {
	buffer adapter.Buffer
	kind   adapter.Tolerance
	a, b   []byte
	// lowA and lowB are the low bytes of colour, if either side has 16 bits.
	lowA, lowB []byte
	// stride is the bytes in a pixel, and channels the samples.
	stride, channels int
	// unlike is set if the images do not have the same channels.
	unlike bool

	sum, squares, largest float64
}

func newMeter(in Input) *meter {
	m := &meter{buffer: in.Buffer, kind: in.Buffer.Spec().Tolerance, a: in.A.Pixels, b: in.B.Pixels}
	m.stride = len(m.a) / max(1, in.A.Width*in.A.Height)
	m.unlike = len(m.a) != len(m.b) || !slices.Equal(in.A.Floats, in.B.Floats)
	switch {
	case m.kind == adapter.ToleranceColor:
		m.channels = m.stride
		if in.A.Low != nil || in.B.Low != nil {
			m.lowA, m.lowB = lowBytes(in.A), lowBytes(in.B)
		}
	case in.A.Floats == nil:
		m.channels = m.stride / in.Buffer.Spec().Sample.Bytes()
	default:
		m.channels = m.stride / 4
	}
	return m
}

// lowBytes relies on an 8-bit value widening to 16 bits by repeating itself.
func lowBytes(m *capture.Image) []byte {
	if m.Low == nil {
		return m.Pixels
	}
	return m.Low
}

// same reports whether n pixels from the first are sure to be equal.
func (m *meter) same(first, n int) bool {
	from, to := first*m.stride, (first+n)*m.stride
	return !m.unlike && bytes.Equal(m.a[from:to], m.b[from:to]) &&
		(m.lowA == nil || bytes.Equal(m.lowA[from:to], m.lowB[from:to]))
}

// measure takes in len(excess) pixels from the first. Each pixel's excess is its
// largest difference in the unit of its threshold; it must come in as zero.
func (m *meter) measure(first int, excess []float64) {
	if m.kind == adapter.ToleranceColor && m.lowA == nil && !m.unlike {
		m.color(first*4, excess)
		return
	}
	for i := range excess {
		at := (first + i) * m.stride
		switch {
		case m.unlike:
			for range m.channels {
				excess[i] = m.incomparable()
			}
		case m.kind == adapter.ToleranceColor:
			excess[i] = m.deepColor(at)
		case m.kind == adapter.ToleranceFloat:
			excess[i] = m.floats(at)
		case [4]byte(m.a[at:]) != [4]byte(m.b[at:]):
			excess[i] = m.incomparable()
		}
	}
}

func (m *meter) add(difference float64) {
	m.sum += difference
	m.squares += difference * difference
	m.largest = max(m.largest, difference)
}

func (m *meter) merge(other *meter) {
	m.sum += other.sum
	m.squares += other.squares
	m.largest = max(m.largest, other.largest)
}

func (m *meter) incomparable() float64 {
	m.add(1)
	return math.Inf(1)
}

func (m *meter) color(at int, excess []float64) {
	var sum, squares, largest int
	for i := range excess {
		p, q := (*[4]byte)(m.a[at+4*i:]), (*[4]byte)(m.b[at+4*i:])
		r, g, b, a := distance(p[0], q[0]), distance(p[1], q[1]), distance(p[2], q[2]), distance(p[3], q[3])
		sum += r + g + b + a
		squares += r*r + g*g + b*b + a*a
		worst := max(r, g, b, a)
		largest = max(largest, worst)
		excess[i] = float64(worst)
	}
	m.sum += float64(sum) / 255
	m.squares += float64(squares) / (255 * 255)
	m.largest = max(m.largest, float64(largest)/255)
}

func distance(a, b byte) int {
	d := int(a) - int(b)
	return max(d, -d)
}

func (m *meter) deepColor(at int) (steps float64) {
	for i := at; i < at+4; i++ {
		d := math.Abs(float64((int(m.a[i])-int(m.b[i]))<<8 + int(m.lowA[i]) - int(m.lowB[i])))
		m.add(d / 0xffff)
		steps = max(steps, d/0x101)
	}
	return steps
}

func (m *meter) floats(at int) (relative float64) {
	size := m.stride / m.channels
	for i := at; i < at+m.stride; i += size {
		a, b := sample(m.a[i:], size), sample(m.b[i:], size)
		switch d := math.Abs(a - b); {
		case equal(a, b):
		case finite(d):
			m.add(d)
			relative = max(relative, d/max(1, math.Abs(a), math.Abs(b)))
		default:
			relative = m.incomparable()
		}
	}
	return relative
}

// peak returns the signal that PSNR is measured against.
func (m *meter) peak() float64 {
	peak := 1.0
	if m.kind == adapter.ToleranceColor || m.unlike {
		return peak
	}
	size := m.stride / m.channels
	for _, pixels := range [][]byte{m.a, m.b} {
		for i := 0; i < len(pixels); i += size {
			if v := math.Abs(sample(pixels[i:], size)); v > peak && finite(v) {
				peak = v
			}
		}
	}
	return peak
}

// sample reads a float of size bytes.
func sample(p []byte, size int) float64 {
	if size == 2 {
		return float64(half.ToFloat32(binary.LittleEndian.Uint16(p)))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(p)))
}

func equal(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func finite(magnitude float64) bool { return magnitude <= math.MaxFloat64 }
