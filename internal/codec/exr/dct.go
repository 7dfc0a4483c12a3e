package exr

import (
	"image"
	"math"
	"sync"

	"rendercap/internal/codec/half"
)

// This file is the lossy scheme of DWA. Its products are converted to float32
// so that no compiler fuses them with a sum: a file must give the same samples,
// and a scene the same hash, on every processor.

// dctBlock is 8x8 coefficients or samples, row by row.
type dctBlock [64]float32

func dctBlocks(size image.Point) int { return ((size.X + 7) / 8) * ((size.Y + 7) / 8) }

// zigzag gives the place in a block of each stored coefficient, as in JPEG.
var zigzag = func() (order [64]int) {
	n := 0
	for diagonal := range 15 {
		for i := max(diagonal-7, 0); i <= min(diagonal, 7); i++ {
			if order[n] = 8*i + diagonal - i; diagonal%2 == 0 {
				order[n] = 8*(diagonal-i) + i
			}
			n++
		}
	}
	return order
}()

// toLinear maps halves from the scale that DWA quantises on: a power of 2.2 up
// to 1, and an exponential above. What is not finite becomes 0.
var toLinear = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for h := uint16(1); h < 0x7c00; h++ {
		v := float64(half.ToFloat32(h))
		linear := math.Pow(v, 2.2)
		if v > 1 {
			linear = math.Exp(2.2 * min(v-1, 10)) // far past the largest half
		}
		table[h] = half.FromFloat32(float32(linear))
		table[h|0x8000] = table[h] | 0x8000
	}
	return &table
})

// coefficients is what a chunk's lossy channels have yet to use, as halves.
type coefficients struct {
	ac []uint16 // block by block, and within that channel by channel
	dc []byte   // channel by channel
}

// decode fills one channel, or red, green and blue, which are stored as Y'CbCr.
func (c *coefficients) decode(group []strip) error {
	size := group[0].size
	count, across := dctBlocks(size), (size.X+7)/8
	var blocks [3]dctBlock
	for n := range count {
		for i := range group {
			if !c.readBlock(&blocks[i], le.Uint16(c.dc[2*(i*count+n):])) {
				return errDamaged
			}
		}
		if len(group) == 3 {
			toRGB(&blocks)
		}
		for i := range group {
			group[i].putBlock(&blocks[i], n%across*8, n/across*8, len(group) == 3 || !group[i].perceptual)
		}
	}
	c.dc = c.dc[2*len(group)*count:]
	return nil
}

// readBlock turns the next coefficients into samples, and reports whether there were enough.
func (c *coefficients) readBlock(b *dctBlock, dc uint16) bool {
	const zeros = 0xff00 // plus their number; alone, zeros to the end
	*b = dctBlock{half.ToFloat32(dc)}
	for i := 1; i < 64; {
		if len(c.ac) == 0 {
			return false
		}
		switch v := c.ac[0]; {
		case v == zeros:
			i = 64
		case v > zeros:
			i += int(v - zeros)
		default:
			b[zigzag[i]] = half.ToFloat32(v)
			i++
		}
		c.ac = c.ac[1:]
	}
	for row := range 8 {
		inverseDCT(b[8*row:], 1)
	}
	for column := range 8 {
		inverseDCT(b[column:], 8)
	}
	return true
}

// dctBasis holds the weight of each frequency in the first four samples of
// eight. The others mirror them, with odd frequencies negated.
var dctBasis = func() (basis [4][8]float32) {
	for x := range basis {
		basis[x][0] = math.Sqrt2 / 4
		for f := 1; f < 8; f++ {
			basis[x][f] = float32(math.Cos(float64((2*x+1)*f)*math.Pi/16) / 2)
		}
	}
	return basis
}()

// inverseDCT transforms eight values that lie step apart.
func inverseDCT(v []float32, step int) {
	var f [8]float32
	for i := range f {
		f[i] = v[i*step]
	}
	for x := range dctBasis {
		w := &dctBasis[x]
		even := float32(w[0]*f[0]) + float32(w[2]*f[2]) + float32(w[4]*f[4]) + float32(w[6]*f[6])
		odd := float32(w[1]*f[1]) + float32(w[3]*f[3]) + float32(w[5]*f[5]) + float32(w[7]*f[7])
		v[x*step], v[(7-x)*step] = even+odd, even-odd
	}
}

// toRGB converts from Y'CbCr by Rec. 709, with the format's rounded weights.
func toRGB(b *[3]dctBlock) {
	for i, y := range &b[0] {
		cb, cr := b[1][i], b[2][i]
		b[0][i] = y + float32(1.5747*cr)
		b[1][i] = y - float32(0.1873*cb) - float32(0.4682*cr)
		b[2][i] = y + float32(1.8556*cb)
	}
}

// putBlock stores the part of a block that is inside the chunk. Even a float
// channel has only the precision of a half.
func (s *strip) putBlock(b *dctBlock, left, top int, linearise bool) {
	linear := toLinear()
	for y := range min(8, s.size.Y-top) {
		row := s.row(top + y)
		for x := range min(8, s.size.X-left) {
			h := half.FromFloat32(b[8*y+x])
			if linearise {
				h = linear[h]
			}
			if s.kind == Half {
				le.PutUint16(row[2*(left+x):], h)
			} else {
				le.PutUint32(row[4*(left+x):], math.Float32bits(half.ToFloat32(h)))
			}
		}
	}
}
