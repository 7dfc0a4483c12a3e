// Package runzip writes zlib streams for filtered pixels. The only matches it
// looks for are runs that repeat every four bytes; the rest is Huffman coded.
// Flat areas therefore cost about as much as comparing memory.
package runzip

import (
	"encoding/binary"
	"math/bits"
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
	marks    [pieceBytes/groupBytes + 16]byte // see [mark]; zeros follow the last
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

// scan splits p into spans, and sums it for Adler-32. A run is four or more
// words that each equal the one before.
func (z *Writer) scan(p []byte) {
	a, b := addSums(p[:min(period, len(p))], z.a, z.b)
	words := len(p)/period - 1
	if words >= 0 {
		clear(z.marks[words/8:][:16])
		a, b = mark(z.marks[:], p, a, b)
	}
	z.a, z.b = a%adlerBase, b%adlerBase

	// marksAt gives at least 57 marks, from word i on.
	marksAt := func(i int) uint64 { return binary.LittleEndian.Uint64(z.marks[i>>3:]) >> (i & 7) }
	start := 0
	for i := 0; i < words; {
		m := marksAt(i)
		m &= m >> 1
		if m &= m >> 2; m == 0 {
			i += 57 - 3
			continue
		}
		i += bits.TrailingZeros64(m)
		first := i
		for bits.TrailingZeros64(^marksAt(i)) >= 56 {
			i += 56
		}
		i += bits.TrailingZeros64(^marksAt(i))
		z.addSpan(p[start:(first+1)*period], (i-first)*period)
		start = (i + 1) * period
	}
	if start < len(p) {
		z.addSpan(p[start:], 0)
	}
}

func (z *Writer) addSpan(literals []byte, run int) {
	z.literals = append(z.literals, literals...)
	z.spans = append(z.spans, span{int32(len(literals)), int32(run)})
}
