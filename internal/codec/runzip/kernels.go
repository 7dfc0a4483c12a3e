package runzip

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The loops that touch every byte. Each hands the bulk of its work to a function
// ending in Fast, which does as much as the processor has instructions for, maybe
// nothing, and gives the same bits.

// groupBytes is how many bytes one byte of marks describes.
const groupBytes = 8 * period

// mark sets bit i of marks if word i+1 of p equals word i, where a word is period
// bytes. It adds all of p but the first word to the Adler-32 sums a and b.
func mark(marks, p []byte, a, b uint64) (uint64, uint64) {
	le := binary.LittleEndian
	done, sum, weighted := markFast(marks, p)
	a, b = a+sum, b+a*uint64(done)+weighted
	marks, p = marks[done/groupBytes:], p[done:]
	var bits byte
	for ; len(p) >= period+groupBytes; marks, p = marks[1:], p[groupBytes:] {
		// In a long run, a group is the one before it over again.
		if bits != 0xff || [groupBytes]byte(p) != [groupBytes]byte(p[period:]) {
			bits, sum, weighted = 0, 0, 0
			for i := 0; i < groupBytes; i += 8 {
				word := le.Uint64(p[period+i:])
				s, w := byteSums(word)
				sum, weighted = sum+s, weighted+8*sum+w
				word ^= le.Uint64(p[i:])
				bits = bits>>2 | isZero(uint32(word))<<6 | isZero(uint32(word>>32))<<7
			}
		}
		marks[0], a, b = bits, a+sum, b+a*groupBytes+weighted
	}
	marks[0] = 0
	for i := 0; i+2*period <= len(p); i += period {
		marks[0] |= isZero(le.Uint32(p[i:])^le.Uint32(p[i+period:])) << (i / period)
	}
	return addSums(p[period:], a, b)
}

// isZero returns 1 for 0, and else 0.
func isZero(v uint32) byte { return byte((uint64(v) - 1) >> 63) }

// addSums adds a few bytes to the Adler-32 sums.
func addSums(p []byte, a, b uint64) (uint64, uint64) {
	for _, c := range p {
		a += uint64(c)
		b += a
	}
	return a, b
}

// byteSums returns the sum of the bytes of word, and their sum weighted from
// 8 for the first down to 1 for the last.
func byteSums(word uint64) (sum, weighted uint64) {
	const lanes = 0x00ff00ff00ff00ff
	even, odd := word&lanes, word>>8&lanes
	return (even + odd) * 0x0001000100010001 >> 48, (even*0x0008000600040002 + odd*0x0007000500030001) >> 48
}

// Subtract sets dst[i] to a[i] - b[i] + bias, where bias is 0 or 128: the
// filter step of both PNG and OpenEXR. dst must not overlap a or b.
func Subtract(dst, a, b []byte, bias byte) {
	const piece = 512 // bytes; comparing is several times faster than subtracting by words
	a, b = a[:len(dst)], b[:len(dst)]
	for at := subtractFast(dst, a, b, bias); at < len(dst); at += piece {
		end := min(at+piece, len(dst))
		if at >= piece && bytes.Equal(a[at:end], a[at-piece:end-piece]) && bytes.Equal(b[at:end], b[at-piece:end-piece]) {
			copy(dst[at:end], dst[at-piece:])
		} else {
			subtractWords(dst[at:end], a[at:], b[at:], bias)
		}
	}
}

func subtractWords(dst, a, b []byte, bias byte) {
	const high = 0x8080808080808080
	flip := high ^ uint64(bias)*0x0101010101010101
	n := len(dst)
	dst, a, b = dst[:n:n], a[:n:n], b[:n:n]
	i := 0
	for ; i <= n-8; i += 8 {
		x, y := binary.LittleEndian.Uint64(a[i:i+8]), binary.LittleEndian.Uint64(b[i:i+8])
		binary.LittleEndian.PutUint64(dst[i:i+8], ((x|high)-(y&^high))^((x^y)&high)^flip)
	}
	for ; i < n; i++ {
		dst[i] = a[i] - b[i] + bias
	}
}

// putLiterals is put for each byte's code, four at a time.
func (w *bitWriter) putLiterals(p []byte, codes *[symbols]code) {
	w.buf = slices.Grow(w.buf, 2*len(p)+8)
	p = p[w.putLiteralsFast(p, codes):]
	at, buf := len(w.buf), w.buf[:cap(w.buf)]
	pending, count := w.pending, w.count
	for ; len(p) >= 4; p = p[4:] {
		c0, c1, c2, c3 := codes[p[0]], codes[p[1]], codes[p[2]], codes[p[3]]
		four := ((c3.bits()<<c2.size()|c2.bits())<<c1.size()|c1.bits())<<c0.size() | c0.bits()
		pending |= four << (count & 63)
		count += uint(c0+c1+c2+c3) & 63
		binary.LittleEndian.PutUint64(buf[at:at+8], pending)
		at += int(count >> 3)
		pending >>= count & 56
		count &= 7
	}
	w.buf, w.pending, w.count = buf[:at], pending, count
	for _, c := range p {
		w.put(codes[c].bits(), codes[c].size())
	}
}
