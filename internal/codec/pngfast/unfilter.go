package pngfast

import "encoding/binary"

// The filters that a row may have.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// unfilter writes a row of RGBA from the filtered bytes in src, which has 3 or 4
// channels and a spare byte at its end. It reports whether it knows the filter.
// A pixel's channels are worked on together, in one integer.
func unfilter(filter byte, row, above, src []byte, channels int) bool {
	le := binary.LittleEndian
	// A pixel of three channels is read with a stray fourth, which this covers.
	var opaque uint32
	if channels == 3 {
		opaque = 0xff << 24
	}
	above = above[:len(row)]
	var left uint32
	switch filter {
	case filterNone:
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+channels {
			le.PutUint32(row[i:i+4], le.Uint32(src[j:j+4])|opaque)
		}
	case filterSub:
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+channels {
			left = add(left, le.Uint32(src[j:j+4]))
			le.PutUint32(row[i:i+4], left|opaque)
		}
	case filterUp:
		i, j := 0, 0
		for ; channels == 4 && i+8 <= len(row); i, j = i+8, j+8 {
			const high = 0x8080808080808080
			a, b := le.Uint64(above[i:i+8]), le.Uint64(src[i:i+8])
			le.PutUint64(row[i:i+8], (a&^high+b&^high)^(a^b)&high)
		}
		for ; i+4 <= len(row); i, j = i+4, j+channels {
			le.PutUint32(row[i:i+4], add(le.Uint32(above[i:i+4]), le.Uint32(src[j:j+4]))|opaque)
		}
	case filterAverage:
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+channels {
			up := le.Uint32(above[i : i+4])
			left = add(left&up+(left^up)>>1&0x7f7f7f7f, le.Uint32(src[j:j+4]))
			le.PutUint32(row[i:i+4], left|opaque)
		}
	case filterPaeth:
		var corner uint32
		for i, j := 0, 0; i+4 <= len(row); i, j = i+4, j+channels {
			up := le.Uint32(above[i : i+4])
			if up != corner { // else the prediction is left, as all over a flat area
				left = narrow(paeth(widen(left), widen(up), widen(corner)))
			}
			left, corner = add(left, le.Uint32(src[j:j+4])), up
			le.PutUint32(row[i:i+4], left|opaque)
		}
	default:
		return false
	}
	return true
}

// add sums each pair of bytes, without carries between them.
func add(a, b uint32) uint32 {
	const high = 0x80808080
	return (a&^high + b&^high) ^ (a^b)&high
}

// ones has a 1 in each of four lanes of 16 bits.
const ones = 0x0001000100010001

// widen gives each byte a lane, and narrow undoes it.
func widen(v uint32) uint64  { return (uint64(v) | uint64(v)<<24) & (0xff * ones) }
func narrow(v uint64) uint32 { return uint32(v | v>>24) }

// atLeast returns a mask of the low 15 bits of each lane where a >= b.
func atLeast(a, b uint64) uint64 {
	const sign = 0x8000 * ones
	m := (a | sign - b) & sign
	return m - m>>15
}

// paeth returns, in each lane, whichever of the three is nearest to left + up -
// corner. That is the larger of left and up while the corner lies below a third
// of the way between them, the smaller from two thirds, and else the corner.
func paeth(left, up, corner uint64) uint64 {
	swap := (left ^ up) & atLeast(left, up)
	low, high := left^swap, up^swap
	sum, triple := left+up, 3*corner
	return corner ^ (corner^high)&atLeast(sum+low, triple) ^ (corner^low)&atLeast(triple, sum+high)&^atLeast(sum+low, triple)
}
