// Package runzip writes zlib streams for filtered pixels. The only matches it
// looks for are runs that repeat every four bytes; the rest is Huffman coded.
// Flat areas therefore cost about as much as comparing memory.
package runzip

import (
	"bytes"
	"encoding/binary"
)

const (
	period     = 4       // the distance of every match, in bytes
	pieceBytes = 1 << 18 // scanned at once; keeps the checksum's sums in range
	blockBytes = 1 << 17 // literals that end a block
	blockSpans = 1 << 14 // spans that end a block
	adlerBase  = 65521
)

// span is some literal bytes and the run after them.
type span struct{ literals, run int32 }

// Writer builds one stream at a time: Begin, any number of Add, End. It keeps
// its buffers between streams. The zero value is ready for Begin.
type Writer struct {
	out      bitWriter
	a, b     uint64 // the Adler-32 sums
	literals []byte // of the open block
	spans    []span
	code     huffman
}

// Begin starts a stream that will be appended to dst.
func (z *Writer) Begin(dst []byte) {
	z.out = bitWriter{buf: append(dst, 0x78, 0x01)}
	z.a, z.b = 1, 0
	z.literals, z.spans = z.literals[:0], z.spans[:0]
}

// Add compresses p, which it does not keep. Runs do not cross calls.
func (z *Writer) Add(p []byte) {
	for len(p) > 0 {
		n := min(len(p), pieceBytes)
		z.scan(p[:n])
		p = p[n:]
		if len(z.literals) >= blockBytes || len(z.spans) >= blockSpans {
			z.writeBlock(false)
		}
	}
}

// End returns Begin's dst with the whole stream appended.
func (z *Writer) End() []byte {
	z.writeBlock(true)
	z.out.put(0, 7) // completes the last byte
	return binary.BigEndian.AppendUint32(z.out.buf, uint32(z.b<<16|z.a))
}

// scan splits p into spans, eight bytes at a time, and sums it for Adler-32.
func (z *Writer) scan(p []byte) {
	a, b := z.a, z.b
	start, i := 0, 0
	for i+8 <= len(p) {
		word := binary.LittleEndian.Uint64(p[i:])
		sum, weighted := byteSums(word)
		b += 8*a + weighted
		a += sum
		i += 8
		if uint32(word) != uint32(word>>32) {
			continue
		}
		n := runLength(p[i-8:], word) - 8
		if n == 0 {
			continue
		}
		// The run starts with the second half of word.
		z.addSpan(p[start:i-period], n+period)
		words := uint64(n / 8)
		b += words*(8*a+weighted) + 4*sum*words*(words-1)
		a += words * sum
		i += n
		start = i
	}
	for _, c := range p[i:] {
		a += uint64(c)
		b += a
	}
	if start < len(p) {
		z.addSpan(p[start:], 0)
	}
	z.a, z.b = a%adlerBase, b%adlerBase
}

func (z *Writer) addSpan(literals []byte, run int) {
	z.literals = append(z.literals, literals...)
	z.spans = append(z.spans, span{int32(len(literals)), int32(run)})
}

// byteSums returns the sum of the bytes of word, and their sum weighted from
// 8 for the first down to 1 for the last.
func byteSums(word uint64) (sum, weighted uint64) {
	const lanes = 0x00ff00ff00ff00ff
	even, odd := word&lanes, word>>8&lanes
	return (even + odd) * 0x0001000100010001 >> 48, (even*0x0008000600040002 + odd*0x0007000500030001) >> 48
}

// runLength returns how many bytes at the start of p are copies of word, which
// p starts with.
func runLength(p []byte, word uint64) int {
	const stride = 256
	n := 8
	for n+8 <= len(p) && binary.LittleEndian.Uint64(p[n:]) == word {
		n += 8
		if n == 32 { // long enough to try vector compares
			for n+stride <= len(p) && bytes.Equal(p[n:n+stride], p[n-32:n-32+stride]) {
				n += stride
			}
		}
	}
	return n
}

// Subtract sets dst[i] to a[i] - b[i] + bias, where bias is 0 or 128: the
// filter step of both PNG and OpenEXR. dst must not overlap a or b.
func Subtract(dst, a, b []byte, bias byte) {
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
